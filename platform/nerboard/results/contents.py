"""What a board's pages and files show besides its rows."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import nerscore
from nerboard.competitions.datasets import offered_datasets
from nerboard.competitions.models import Dataset, Gold, Phase
from nerboard.results.counting import standing_scores
from nerboard.results.entries import Entry, Role, live_entries
from nerboard.results.models import Revision, TrainingCopy

# The fields of `Revision` that copy the property of the same name below, with their names for readers.
STORED_CONTENTS = {
    "names": "the names of the task, phase or tracks",
    "spreads": "the spread among a team's runs",
    "descriptions": "system descriptions",
    "splits": "the statistics of the data",
    "training": "the training data",
}
DESCRIPTION_FIELDS = ("system_name", "institution", "paper_url", "code_url", "methods", "features")


@dataclass(frozen=True)
class LiveContents:
    """A phase as it is now, for all tracks and unfiltered. It stands in for a `Revision` on a live board."""

    phase: Phase

    @property
    def gold(self) -> Gold | None:
        return self.phase.gold

    @property
    def scorer_version(self) -> str:
        return self.phase.scorer_version

    @property
    def ranking_metric(self) -> str:
        return self.phase.task.ranking_metric

    @cached_property
    def entries(self) -> list[Entry]:
        return live_entries(self.phase)

    @cached_property
    def names(self) -> dict[str, Any]:
        """The names of the task, of the phase and, by id, of the tracks."""
        tracks = {str(track.pk): track.name for track in self.phase.task.tracks.all()}
        return {"task": self.phase.task.title, "phase": self.phase.name, "tracks": tracks}

    @cached_property
    def spreads(self) -> dict[str, list[float]]:
        """By the id of a counting run, the ranking figures of all its team's runs in the track, in order."""
        metric = self.phase.task.metrics[self.ranking_metric]
        figure = f"headline__{metric.name}__{metric.figure}"
        figures = defaultdict(list)
        for track_id, team_id, value in standing_scores(self.phase).values_list(
            "run__track", "run__team", figure
        ):
            if value is not None:
                figures[track_id, team_id].append(float(value))
        return {
            str(entry.run_id): sorted(figures[entry.track_id, entry.team_id])
            for entry in self.entries
            if entry.role not in (Role.BASELINE, Role.REFERENCE)
        }

    @cached_property
    def descriptions(self) -> dict[str, dict[str, Any]]:
        """By team id, the system descriptions of the teams on the board."""
        teams = self.phase.task.teams.filter(pk__in=[entry.team_id or 0 for entry in self.entries])
        return {
            str(team.pk): {name: getattr(team, name) for name in DESCRIPTION_FIELDS}
            for team in teams
            if team.is_described
        }

    @cached_property
    def splits(self) -> list[list[Any]]:
        """The title and the statistics of the training and development data that teams get."""
        offered: dict[str, Any] = dict(offered_datasets(self.phase.task).values_list("kind", "statistics"))
        return [[kind.title(), offered[kind]] for kind in Dataset.LABELLED if kind in offered]

    @cached_property
    def training(self) -> list[str]:
        """Names for `training_corpus`. A file that is held back is left out: it repeats hidden gold."""
        offered = offered_datasets(self.phase.task).filter(kind=Dataset.Kind.TRAIN)
        return list(offered.values_list("arrays", flat=True))


@lru_cache(maxsize=2)
def training_corpus(name: str) -> nerscore.Corpus:
    """The training data of this name: the copy that a revision keeps, or else the task's own."""
    if copy := TrainingCopy.objects.filter(name=name).first():
        return nerscore.Corpus.from_bytes(bytes(copy.arrays))
    return Dataset.objects.get(arrays=name).corpus()


def keep_training_data(revision: Revision) -> None:
    for name in revision.training:
        arrays = training_corpus(name).to_bytes()
        TrainingCopy.objects.get_or_create(
            name=name, defaults={"task": revision.phase.task, "arrays": arrays}
        )
