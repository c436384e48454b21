"""Which run counts for each subtask, track and team.

A process remembers each board under its evaluation's stamp. Once that has changed, it lists every standing
run afresh, but compares and loads figures only for the teams whose list differs. A score never changes, so
the same list always gives the same counting run.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import FloatField, Q, QuerySet
from django.db.models.fields.json import KeyTextTransform, KeyTransform
from django.db.models.functions import Cast

import nerscore
from nerboard.competitions.models import Evaluation, Phase, Team
from nerboard.runs.models import Run, Score, Versions


class CountingRun(NamedTuple):
    track_id: int
    team_id: int
    run_id: int
    run_name: str
    score_id: int
    metrics: Any
    received_at: str


class Candidates(NamedTuple):
    """Which scores compete in a subtask, and the figures that make one the best."""

    gold_id: int | None
    gold_file: str
    """Unlike an id, it is unique in any database."""
    scorer_version: str
    metrics: tuple[nerscore.Metric, ...]
    stamp: str
    also_on: int | None = None
    """Another gold's id, to take only the runs that were scored on that too."""

    @classmethod
    def of(cls, evaluation: Evaluation) -> "Candidates":
        metrics = nerscore.deciding_metrics(evaluation.scheme, evaluation.ranking_metric)
        file = evaluation.gold.file if evaluation.gold else ""
        return cls(evaluation.gold_id, file, evaluation.scorer_version, tuple(metrics), evaluation.stamp)


# The ids of a gold, a track and a team.
TeamPlace = tuple[int | None, int, int]
# The score ids of a team's standing runs in one place, oldest first. Where teams choose, the choice is last.
Entrants = tuple[int, ...]


class Selection(NamedTuple):
    """A board as it was last worked out."""

    stamp: str
    runs: Sequence[CountingRun]
    winners: Mapping[tuple[TeamPlace, Entrants], CountingRun]

    @classmethod
    def of(cls, stamp: str, winners: Mapping[tuple[TeamPlace, Entrants], CountingRun]) -> "Selection":
        return cls(stamp, sorted(winners.values(), key=attrgetter("run_id")), winners)


MOST_BOARDS_REMEMBERED = 500
# By the candidates without their stamp, and the phase's rule.
_remembered: dict[tuple[Candidates, str], Selection] = {}


def standing_scores(boards: Iterable[Versions]) -> QuerySet[Score]:
    """The scores that may count on these boards."""
    return Score.objects.at(boards).filter(Run.standing_as("run__"), headline__isnull=False)


def figure_column(name: str, figure: str) -> Cast:
    """A metric's figure in a query. In a lookup, a metric named "exact" would be an operator."""
    return Cast(KeyTextTransform(figure, KeyTransform(name, "headline")), FloatField())


def counting_runs(
    phase: Phase, candidates: Iterable[Candidates]
) -> Mapping[int | None, Sequence[CountingRun]]:
    """The runs that count, by gold id and oldest first, in at most four queries."""
    keys = {each: (each._replace(stamp=""), phase.counting) for each in candidates}
    known = {each: found for each, key in keys.items() if (found := _remembered.get(key))}
    if outdated := [each for each in keys if each not in known or known[each].stamp != each.stamp]:
        selected = _select(phase, outdated, [known[each] for each in outdated if each in known])
        if len(_remembered) > MOST_BOARDS_REMEMBERED:
            _remembered.clear()
        for each in outdated:
            known[each] = _remembered[keys[each]] = selected[each]
    return {each.gold_id: selection.runs for each, selection in known.items()}


def _select(phase: Phase, boards: list[Candidates], earlier: list[Selection]) -> dict[Candidates, Selection]:
    entrants = _entrants(phase, boards)
    winners = {key: run for each in earlier for key, run in each.winners.items()}
    if changed := {place: runs for place, runs in entrants.items() if (place, runs) not in winners}:
        winners |= {(place, changed[place]): run for place, run in _winners(phase, boards, changed).items()}
    by_gold: dict[int | None, dict[tuple[TeamPlace, Entrants], CountingRun]] = defaultdict(dict)
    for key in entrants.items():
        if run := winners.get(key):
            by_gold[key[0][0]][key] = run
    return {each: Selection.of(each.stamp, by_gold[each.gold_id]) for each in boards}


def _entrants(phase: Phase, boards: list[Candidates]) -> dict[TeamPlace, Entrants]:
    scores = standing_scores(boards)
    if also_on := [each.also_on for each in boards if each.also_on]:
        scores = scores.filter(run__in=Score.objects.filter(gold__in=also_on).values("run"))
    order = ["gold_id", "scorer_version", "run_id"]  # as in the index
    if phase.counting == Phase.Counting.CHOSEN:
        scores = scores.alias(is_choice=Q(run__chosen=True) & ~Q(run__team__kind=Team.Kind.BASELINE))
        order.insert(0, "is_choice")
    found = defaultdict(list)
    for row in scores.order_by(*order).values_list("gold", "run__track", "run__team", "pk"):
        found[row[:3]].append(row[3])
    return {place: tuple(runs) for place, runs in found.items()}


def _winners(
    phase: Phase, boards: list[Candidates], places: dict[TeamPlace, Entrants]
) -> dict[TeamPlace, CountingRun]:
    counting = {place: runs[-1] for place, runs in places.items()}
    if phase.counting == Phase.Counting.BEST:
        # A retrained baseline replaces the earlier one. Keeping the best would be tuning on the test set.
        baselines = set(phase.task.teams.filter(kind=Team.Kind.BASELINE).values_list("pk", flat=True))
        merits = _merits(boards, places)
        counting |= {
            place: nerscore.best_run(runs, lambda pk: merits.get(pk, []))
            for place, runs in places.items()
            if place[2] not in baselines
        }
    place_of = {pk: place for place, pk in counting.items()}
    fields = ["run_id", "run__name", "headline", "run__received_at"]
    rows = Score.objects.filter(pk__in=place_of).values_list("pk", *fields)
    return {
        place_of[pk]: CountingRun(*place_of[pk][1:], run_id, name, pk, headline, received_at.isoformat())
        for pk, run_id, name, headline, received_at in rows
    }


def _merits(boards: list[Candidates], places: Iterable[TeamPlace]) -> dict[int, list[float | None]]:
    """By score id, the figures that decide which of these teams' runs is best."""
    figures = sorted({(metric.name, metric.figure) for each in boards for metric in each.metrics})
    own = {each.gold_id: [figures.index((m.name, m.figure)) for m in each.metrics] for each in boards}
    scores = Score.objects.at(boards).filter(
        headline__isnull=False, run__team__in={team_id for *_, team_id in places}
    )
    rows = scores.values_list("pk", "gold", *(figure_column(*each) for each in figures))
    return {pk: [values[index] for index in own[gold_id]] for pk, gold_id, *values in rows}
