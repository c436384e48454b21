"""Ranks, ties, the run that counts for a team, and overall rankings, for the scorer and the site alike.

All of it works on plain figures. None stands for a figure that a run lacks.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from math import fsum
from typing import Any, Generic, NamedTuple, TypeVar

from nerscore.metrics.metric import Metric
from nerscore.schemes.scheme import Scheme

# Equal fractions can differ in a float's last bit, and must still tie.
_DECIMALS = 10

Item = TypeVar("Item")
Team = TypeVar("Team", bound=Hashable)


class OverallRow(NamedTuple, Generic[Team]):
    """A team on an overall board. `figures` and `points` have an element for each subtask."""

    rank: int | None
    team: Team
    value: float | None
    figures: Sequence[float | None]
    # Empty in a ranking by mean.
    points: Sequence[float | None] = ()


def value_of(metrics: Mapping[str, Mapping[str, Any]] | None, metric: str) -> float | None:
    """The figure that a metric ranks by, from the `metrics` of `nerscore score --json`."""
    figures = (metrics or {}).get(metric, {})
    value: float | None = figures.get("f1", figures.get("accuracy"))
    return value


def rank_by(
    items: Iterable[Item], value: Callable[[Item], float | None], competes: Callable[[Item], bool]
) -> list[tuple[int | None, Item]]:
    """Each item with its rank, best first. Ties share a rank, keep their order, and skip the next ranks.

    An item that does not compete stands in its place without a rank. Those without a value come last.
    """
    valued = sorted(((value(item), item) for item in items), key=lambda pair: -_comparable(pair[0]))
    ranking: list[tuple[int | None, Item]] = []
    ranks: dict[float, int] = {}
    rivals = 0
    for figure, item in valued:
        if figure is not None and competes(item):
            rivals += 1
            ranking.append((ranks.setdefault(_comparable(figure), rivals), item))
        else:
            ranking.append((None, item))
    return ranking


def deciding_metrics(scheme: Scheme, ranking_metric: str) -> list[Metric]:
    """The metrics that choose a team's best run. A flat run lacks CNEC's structured ones, so one follows."""
    metric = scheme.metric(ranking_metric)
    if metric.takes_flat_runs:
        return [metric]
    return [metric, next(each for each in scheme.metrics if each.takes_flat_runs)]


def best_run(runs: Iterable[Item], figures: Callable[[Item], Iterable[float | None]]) -> Item:
    """The first of the best runs. `figures` gives a run's value under each of the `deciding_metrics`."""
    return max(runs, key=lambda run: [_comparable(figure) for figure in figures(run)])


def rank_by_mean(
    figures: Mapping[Team, Sequence[float | None]], unranked: Collection[Team] = ()
) -> list[OverallRow[Team]]:
    """The teams by the mean of their figure in each subtask. One that lacks a figure has no value or rank."""
    rows = []
    for team, own in figures.items():
        present = [figure for figure in own if figure is not None]
        mean = fsum(present) / len(own) if present and len(present) == len(own) else None
        rows.append(OverallRow(None, team, mean, own))
    return _with_ranks(rows, unranked)


def rank_by_points(
    figures: Mapping[Team, Sequence[float | None]], points: Sequence[float], unranked: Collection[Team] = ()
) -> list[OverallRow[Team]]:
    """The teams by the sum of the `points` that their rank in each subtask earns, from rank 1 on.

    Tied teams earn the same, and a rank beyond the list earns 0. A team without any rank has no value.
    """
    earned: dict[Team, list[float | None]] = {team: [] for team in figures}
    points_of_rank = dict(enumerate(points, 1))
    for column in zip(*figures.values(), strict=True):
        in_subtask = dict(zip(figures, column, strict=True))
        for rank, team in rank_by(figures, in_subtask.get, lambda team: team not in unranked):
            earned[team].append(None if rank is None else points_of_rank.get(rank, 0))
    rows = []
    for team, own in earned.items():
        present = [each for each in own if each is not None]
        rows.append(OverallRow(None, team, sum(present) if present else None, figures[team], own))
    return _with_ranks(rows, unranked)


def _with_ranks(rows: list[OverallRow[Team]], unranked: Collection[Team]) -> list[OverallRow[Team]]:
    ranking = rank_by(rows, lambda row: row.value, lambda row: row.team not in unranked)
    return [row._replace(rank=rank) for rank, row in ranking]


def _comparable(value: float | None) -> float:
    return float("-inf") if value is None else round(value, _DECIMALS)
