"""What a bundle holds, and the keys of its task.toml. docs/bundles.md describes them."""

from dataclasses import dataclass, field

from nerboard.competitions.models import Dataset, Overall, Phase, Subtask, Task, Track
from nerboard.competitions.uploads import Incoming
from nerboard.errors import NotAllowed
from nerboard.results.models import Reference

SETTINGS_FILE = "task.toml"
AOE = "AoE"

# These keys are the models' own fields, and are read and written as they are.
TASK_FIELDS = ("slug", "title", "summary", "organized_by", "contact", "registration", "synthetic")
TRACK_FIELDS = ("slug", "name", "description")
PHASE_RULES = (
    "visibility",
    "anonymous",
    "detail",
    "counting",
    "daily_quota",
    "total_quota",
    "hourly_attempts",
)
SUBTASK_FIELDS = ("slug", "name", "language")

TEXTS = ("description", "rules", "terms")
LISTS = ("methods", "features")
DATASET_KEYS = {
    "train": Dataset.Kind.TRAIN,
    "dev": Dataset.Kind.DEV,
    "gazetteers": Dataset.Kind.GAZETTEER,
    "other": Dataset.Kind.OTHER,
}


class BadBundle(NotAllowed):
    """A bundle that cannot be imported, with every mistake in it."""

    def __init__(self, mistakes: list[str]) -> None:
        super().__init__("\n".join(["Nothing was imported.", *mistakes]))
        self.mistakes = mistakes


@dataclass(frozen=True)
class BundledGold:
    phase: Phase
    file: Incoming
    text_columns: list[int]


@dataclass
class BundledSubtask:
    subtask: Subtask
    states_language: bool
    datasets: list[tuple[str, Incoming]] = field(default_factory=list)
    """Each with its kind."""
    golds: list[BundledGold] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)


@dataclass(frozen=True)
class Bundle:
    """A task that is checked whole, as rows that are not saved yet."""

    task: Task
    tracks: list[Track]
    phases: list[Phase]
    subtasks: list[BundledSubtask]
    overalls: list[tuple[Overall, list[Subtask]]]
