"""Which run counts for each team and track."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import FloatField, QuerySet
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

import nerscore
from nerboard.competitions.models import Phase, Task, Team
from nerboard.runs.models import Run, Score


class CountingRun(NamedTuple):
    track_id: int
    team_id: int
    run_id: int
    run_name: str
    score_id: int
    metrics: Any
    received_at: str


def standing_scores(phase: Phase, gold_id: int | None = None, scorer_version: str = "") -> QuerySet[Score]:
    """The scores that may count, by default at the versions of the live board."""
    return Score.objects.filter(
        run__in=Run.objects.standing().filter(phase=phase),
        gold_id=gold_id or phase.gold_id or 0,
        scorer_version=scorer_version or phase.scorer_version,
        headline__isnull=False,
    )


def live_counting_runs(phase: Phase) -> Sequence[CountingRun]:
    return remembered(phase, standing_scores)


def remembered(
    phase: Phase, select: Callable[..., QuerySet[Score]], *arguments: Hashable
) -> Sequence[CountingRun]:
    """The counting runs among `select(phase, *arguments)`, worked out once for each state of the phase.

    A phase's runs and scores change only together with its stamp.
    """
    return _counting_runs(
        phase, select, arguments, (phase.stamp, phase.gold_id, phase.counting, phase.task.ranking_metric)
    )


@lru_cache(maxsize=32)
def _counting_runs(
    phase: Phase, select: Callable[..., QuerySet[Score]], arguments: tuple[Hashable, ...], state: Hashable
) -> Sequence[CountingRun]:
    scores = select(phase, *arguments)
    merit = _merit(phase.task) if phase.counting == Phase.Counting.BEST else []
    by_team = defaultdict(list)
    oldest_first = scores.order_by("run_id")
    for row in oldest_first.values_list("run__track_id", "run__team_id", "pk", "run__chosen", *merit):
        by_team[row[:2]].append(row[2:])
    # A retrained baseline replaces the earlier one. Keeping the best would be tuning on the test set.
    baselines = set(phase.task.teams.filter(kind=Team.Kind.BASELINE).values_list("pk", flat=True))
    counting = [
        _counting(runs, Phase.Counting.LAST if team_id in baselines else phase.counting)
        for (_, team_id), runs in by_team.items()
    ]
    fields = ["run__track_id", "run__team_id", "run_id", "run__name", "pk", "headline", "run__received_at"]
    rows = Score.objects.filter(pk__in=counting).order_by("run_id").values_list(*fields)
    return tuple(CountingRun._make([*row[:-1], row[-1].isoformat()]) for row in rows)


def _merit(task: Task) -> list[Cast]:
    """The figures that make a run the best."""
    metrics = nerscore.deciding_metrics(task.scheme, task.ranking_metric)
    keys = [f"headline__{metric.name}__{metric.figure}" for metric in metrics]
    return [Cast(KT(key), FloatField()) for key in keys]


def _counting(runs: list[tuple[Any, ...]], rule: str) -> int:
    """`runs` are (score id, chosen, *merit), oldest first. Among equally good runs the first counts."""
    if rule == Phase.Counting.BEST:
        return int(nerscore.best_run(runs, lambda run: run[2:])[0])
    chosen = [run for run in runs if run[1]] if rule == Phase.Counting.CHOSEN else []
    return int((chosen or runs)[-1][0])
