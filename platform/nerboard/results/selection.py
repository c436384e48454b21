"""Which run counts for each subtask, track and team."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import FloatField, QuerySet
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
    scorer_version: str
    metrics: tuple[nerscore.Metric, ...]
    stamp: str
    also_on: int | None = None
    """Another gold's id, to take only the runs that were scored on that too."""

    @classmethod
    def of(cls, evaluation: Evaluation) -> "Candidates":
        metrics = nerscore.deciding_metrics(evaluation.scheme, evaluation.ranking_metric)
        return cls(evaluation.gold_id, evaluation.scorer_version, tuple(metrics), evaluation.stamp)


MOST_BOARDS_REMEMBERED = 500
# For each board, its stamp and counting rule when it was last worked out, and its counting runs then.
_remembered: dict[Candidates, tuple[Hashable, Sequence[CountingRun]]] = {}


def standing_scores(boards: Iterable[Versions]) -> QuerySet[Score]:
    """The scores that may count on these boards."""
    return Score.objects.at(boards).filter(Run.standing_as("run__"), headline__isnull=False)


def figure_column(name: str, figure: str) -> Cast:
    """A metric's figure in a query. In a lookup, a metric named "exact" would be an operator."""
    return Cast(KeyTextTransform(figure, KeyTransform(name, "headline")), FloatField())


def counting_runs(
    phase: Phase, candidates: Iterable[Candidates]
) -> Mapping[int | None, Sequence[CountingRun]]:
    """By gold id, in three queries. A new run has only its own subtask worked out again."""
    found, outdated = {}, []
    for each in candidates:
        state, runs = _remembered.get(each._replace(stamp=""), (None, ()))
        if state == (each.stamp, phase.counting):
            found[each.gold_id] = runs
        else:
            outdated.append(each)
    if outdated:
        found |= _select(phase, outdated)
        if len(_remembered) > MOST_BOARDS_REMEMBERED:
            _remembered.clear()
        for each in outdated:
            _remembered[each._replace(stamp="")] = (each.stamp, phase.counting), found[each.gold_id]
    return found


def _select(phase: Phase, candidates: list[Candidates]) -> Mapping[int | None, Sequence[CountingRun]]:
    scores = standing_scores(candidates)
    if also_on := [each.also_on for each in candidates if each.also_on]:
        scores = scores.filter(run__in=Score.objects.filter(gold__in=also_on).values("run"))
    by_merit = phase.counting == Phase.Counting.BEST
    merits = {each.gold_id: [(m.name, m.figure) for m in each.metrics if by_merit] for each in candidates}
    figures = sorted({figure for merit in merits.values() for figure in merit})
    places = {gold_id: [figures.index(figure) for figure in merit] for gold_id, merit in merits.items()}
    columns: list[Any] = [
        "gold",
        "run__track",
        "run__team",
        "pk",
        "run__chosen",
        *(figure_column(*f) for f in figures),
    ]
    by_team = defaultdict(list)
    for gold_id, track_id, team_id, pk, chosen, *values in scores.order_by("run_id").values_list(*columns):
        by_team[gold_id, track_id, team_id].append((pk, chosen, *(values[i] for i in places[gold_id])))
    # A retrained baseline replaces the earlier one. Keeping the best would be tuning on the test set.
    baselines = set(phase.task.teams.filter(kind=Team.Kind.BASELINE).values_list("pk", flat=True))
    counting = [
        _counting(runs, Phase.Counting.LAST if team_id in baselines else phase.counting)
        for (*_, team_id), runs in by_team.items()
    ]
    fields = ["run__track_id", "run__team_id", "run_id", "run__name", "pk", "headline", "run__received_at"]
    found: dict[int | None, list[CountingRun]] = {each.gold_id: [] for each in candidates}
    for gold_id, *row in (
        Score.objects.filter(pk__in=counting).order_by("run_id").values_list("gold", *fields)
    ):
        found[gold_id].append(CountingRun._make([*row[:-1], row[-1].isoformat()]))
    return found


def _counting(runs: list[tuple[Any, ...]], rule: str) -> int:
    """`runs` are (score id, chosen, *merit), oldest first. Among equally good runs the first counts."""
    if rule == Phase.Counting.BEST:
        return int(nerscore.best_run(runs, lambda run: run[2:])[0])
    chosen = [run for run in runs if run[1]] if rule == Phase.Counting.CHOSEN else []
    return int((chosen or runs)[-1][0])
