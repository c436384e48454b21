"""What the pages and files of a phase's live boards show. A revision stores the same."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import nerscore
from nerboard.competitions.datasets import offered_datasets
from nerboard.competitions.models import Dataset, Evaluation, Gold, Phase, Subtask
from nerboard.competitions.models.data import corpora
from nerboard.results.entries import Entry, Role, live_entries
from nerboard.results.models import Revision, TrainingCopy
from nerboard.results.overall_rankings import empty_rankings, fill_ranking
from nerboard.results.selection import figure_column, standing_scores

# The fields of `Revision` and `RevisionPart` that copy a property below, with their names for readers.
PHASE_CONTENTS = {
    "names": "the names of the task, phase or tracks",
    "descriptions": "system descriptions",
}
PART_CONTENTS = {
    "spreads": "the spread among a team's runs",
    "splits": "the statistics of the data",
    "training": "the training data",
}
DESCRIPTION_FIELDS = ("system_name", "institution", "paper_url", "code_url", "methods", "features")


@dataclass(frozen=True)
class LivePhase:
    """Some subtasks of a phase as they are now, unfiltered. Each query fetches for all of them at once."""

    phase: Phase
    evaluations: Sequence[Evaluation]

    @property
    def parts(self) -> "list[LivePart]":
        return [LivePart(self, each) for each in self.evaluations]

    @cached_property
    def entries(self) -> dict[int, list[Entry]]:
        return live_entries(self.phase, self.evaluations)

    @cached_property
    def names(self) -> dict[str, Any]:
        """The names of the task, of the phase and, by id, of the tracks and of subtasks if it has several."""
        phase, task = self.phase, self.phase.task
        tracks = {str(track.pk): track.name for track in task.tracks.all()}
        names = {"task": task.title, "phase": phase.name, "tracks": tracks}
        if task.has_subtasks:
            names["subtasks"] = {
                str(each.subtask_id): each.subtask.name for each in phase.evaluations_with_gold
            }
        return names

    @cached_property
    def descriptions(self) -> dict[str, dict[str, Any]]:
        """By team id, the system descriptions of the teams on the boards."""
        team_ids = {entry.team_id or 0 for entries in self.entries.values() for entry in entries}
        return {
            str(team.pk): {name: getattr(team, name) for name in DESCRIPTION_FIELDS}
            for team in self.phase.task.teams.filter(pk__in=team_ids)
            if team.is_described
        }

    @property
    def overall(self) -> list[dict[str, Any]]:
        """The overall boards, each an `OverallRanking` as JSON. It needs all subtasks that the phase uses."""
        return [fill_ranking(each, self.entries).dump() for each in empty_rankings(self.phase)]

    @cached_property
    def figures(self) -> dict[tuple[int | None, int, int | None], list[float]]:
        """By the ids of gold, track and team, the ranking figures of all runs that may count."""
        metrics = {each.gold_id: each.scheme.metric(each.ranking_metric) for each in self.evaluations}
        columns = sorted({(metric.name, metric.figure) for metric in metrics.values()})
        places = {gold_id: columns.index((metric.name, metric.figure)) for gold_id, metric in metrics.items()}
        figures = defaultdict(list)
        for gold_id, track_id, team_id, *values in standing_scores(self.evaluations).values_list(
            "gold", "run__track", "run__team", *(figure_column(*each) for each in columns)
        ):
            if (value := values[places[gold_id]]) is not None:
                figures[gold_id, track_id, team_id].append(value)
        return figures

    @cached_property
    def datasets(self) -> dict[tuple[int, str], Dataset]:
        """By subtask id and kind. A file that is held back is left out: it repeats hidden gold."""
        offered = offered_datasets(self.phase.task).filter(
            subtask__in=[each.subtask_id for each in self.evaluations], kind__in=Dataset.LABELLED
        )
        return {(each.subtask_id, each.kind): each for each in offered}


@dataclass(frozen=True)
class LivePart:
    """One subtask of a `LivePhase`, for all tracks. It stands in for a `RevisionPart` on a live board."""

    whole: LivePhase
    evaluation: Evaluation

    @property
    def subtask(self) -> Subtask:
        return self.evaluation.subtask

    @property
    def gold(self) -> Gold | None:
        return self.evaluation.gold

    @property
    def gold_id(self) -> int | None:
        return self.evaluation.gold_id

    @property
    def scorer_version(self) -> str:
        return self.evaluation.scorer_version

    @property
    def scheme(self) -> nerscore.Scheme:
        return self.evaluation.scheme

    @property
    def ranking_metric(self) -> str:
        return self.evaluation.ranking_metric

    @property
    def entries(self) -> list[Entry]:
        return self.whole.entries[self.subtask.pk]

    @property
    def names(self) -> dict[str, Any]:
        return self.whole.names

    @property
    def descriptions(self) -> dict[str, dict[str, Any]]:
        return self.whole.descriptions

    @cached_property
    def spreads(self) -> dict[str, list[float]]:
        """By the id of a counting run, the ranking figures of all its team's runs in the track, in order."""
        return {
            str(entry.run_id): sorted(self.whole.figures[self.gold_id, entry.track_id, entry.team_id])
            for entry in self.entries
            if entry.role not in (Role.BASELINE, Role.REFERENCE)
        }

    @property
    def splits(self) -> list[list[Any]]:
        """The title and the statistics of the training and development data that teams get."""
        found = (self.whole.datasets.get((self.subtask.pk, kind)) for kind in Dataset.LABELLED)
        return [[each.kind.title(), each.statistics] for each in found if each]

    @property
    def training(self) -> list[str]:
        """Names for `training_corpus`."""
        found = self.whole.datasets.get((self.subtask.pk, Dataset.Kind.TRAIN))
        return [found.arrays] if found else []


def training_corpus(name: str) -> nerscore.Corpus:
    """The training data of this name: the copy that a revision keeps, or else the task's own."""
    return corpora.get(name, lambda: _load_training_corpus(name))


def _load_training_corpus(name: str) -> nerscore.Corpus:
    if copy := TrainingCopy.objects.filter(name=name).first():
        return nerscore.Corpus.from_bytes(bytes(copy.arrays))
    return Dataset.objects.get(arrays=name).corpus()


def keep_training_data(revision: Revision) -> None:
    for name in (name for part in revision.part_list for name in part.training):
        if not TrainingCopy.objects.filter(name=name).exists():
            fields = {"task": revision.phase.task, "arrays": training_corpus(name).to_bytes()}
            TrainingCopy.objects.get_or_create(name=name, defaults=fields)
