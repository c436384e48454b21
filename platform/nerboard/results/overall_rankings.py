"""An overall board in one phase, with all tracks and unfiltered. A revision stores it as it is."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from nerboard.competitions.models import Evaluation, Phase
from nerboard.results.entries import Entry, Role
from nerscore import rank_by_mean, rank_by_points, score_name, value_of


class Column(NamedTuple):
    """A subtask, with the versions and the metric that its figures rest on."""

    subtask_id: int
    slug: str
    name: str
    metric: str
    score_name: str
    gold_version: int
    scorer_version: str

    @classmethod
    def of(cls, evaluation: Evaluation) -> "Column":
        subtask, metric = evaluation.subtask, evaluation.scheme.metric(evaluation.ranking_metric)
        assert evaluation.gold is not None
        versions = evaluation.gold.version, evaluation.scorer_version
        return cls(subtask.pk, subtask.slug, subtask.name, metric.name, score_name(metric), *versions)


class OverallEntry(NamedTuple):
    """A team or a paper in one track. Each list has an element for each column; `points` only by points."""

    track_id: int
    role: str
    name: str
    team_id: int | None
    alias_seed: str
    url: str
    rank: int | None
    value: float | None
    figures: Sequence[float | None]
    points: Sequence[float | None]
    run_ids: Sequence[int | None]
    score_ids: Sequence[int | None]

    def as_entry(self, method: str) -> Entry:
        """An entry whose only metric is named after the method, and has the value as its figure."""
        metrics = {} if self.value is None else {method: {"f1": self.value}}
        return Entry(self.track_id, self.role, self.name, metrics, self.team_id, self.alias_seed)


class OverallRanking(NamedTuple):
    slug: str
    name: str
    points: Sequence[float]
    """What each rank earns. Empty if it ranks by mean."""
    columns: Sequence[Column] = ()
    left_out: Sequence[str] = ()
    """The names of its subtasks that the phase does not use."""
    entries: Sequence[OverallEntry] = ()
    """Best first within each track."""

    @property
    def method(self) -> str:
        return "points" if self.points else "mean"

    @property
    def rule(self) -> tuple[list[float], list[int]]:
        """What it makes of the subtasks' rankings: its points, and the ids of those that count."""
        return list(self.points), [column.subtask_id for column in self.columns]

    @property
    def as_entries(self) -> tuple[list[Entry], str]:
        """The ranking in the form that `rank_changes.find_moves` compares."""
        return [entry.as_entry(self.method) for entry in self.entries], self.method

    def dump(self) -> dict[str, Any]:
        tables = {name: [each._asdict() for each in getattr(self, name)] for name in ("columns", "entries")}
        return self._asdict() | tables

    @classmethod
    def load(cls, stored: Mapping[str, Any]) -> "OverallRanking":
        return cls(**stored)._replace(
            columns=[Column(**each) for each in stored["columns"]],
            entries=[OverallEntry(**each) for each in stored["entries"]],
        )


def empty_rankings(phase: Phase) -> list[OverallRanking]:
    """The overall boards that have a subtask with gold in the phase, without entries. One query."""
    members: dict[tuple[str, str, tuple[float, ...]], set[int]] = defaultdict(set)
    for slug, name, points, subtask_id in phase.task.overalls.values_list(
        "slug", "name", "points", "subtasks"
    ):
        members[slug, name, tuple(points)].add(subtask_id)
    rankings = []
    for (slug, name, points), subtask_ids in members.items():
        evaluations = [each for each in phase.evaluation_list if each.subtask_id in subtask_ids]
        if columns := [Column.of(each) for each in evaluations if each.gold_id]:
            left_out = [each.subtask.name for each in evaluations if not each.gold_id]
            rankings.append(OverallRanking(slug, name, list(points), columns, left_out))
    return rankings


def fill_ranking(ranking: OverallRanking, entries: Mapping[int, Sequence[Entry]]) -> OverallRanking:
    """The ranking with the teams of these entries, which are by subtask id."""
    by_track: dict[int, dict[int | str, dict[int, Entry]]] = defaultdict(lambda: defaultdict(dict))
    for position, column in enumerate(ranking.columns):
        for entry in entries[column.subtask_id]:
            # A paper has no team, so its name joins its figures.
            own = by_track[entry.track_id][entry.team_id or entry.name]
            if position not in own or value_of(entry.metrics, column.metric) is not None:
                own[position] = entry
    tracks = (list(by_track[track_id].values()) for track_id in sorted(by_track))
    return ranking._replace(entries=[entry for teams in tracks for entry in _rank_track(ranking, teams)])


def _rank_track(ranking: OverallRanking, teams: list[dict[int, Entry]]) -> Iterator[OverallEntry]:
    """Each team has its entries by the position of their column."""
    # Ties keep this order. That of names or of registration could give an alias away.
    teams.sort(key=lambda own: (-len(own), min(entry.run_id or 0 for entry in own.values())))
    cells = [[own.get(position) for position in range(len(ranking.columns))] for own in teams]
    firsts = [next(iter(own.values())) for own in teams]
    metrics = [column.metric for column in ranking.columns]
    figures = {
        team: [
            value_of(cell.metrics, metric) if cell else None
            for cell, metric in zip(own, metrics, strict=True)
        ]
        for team, own in enumerate(cells)
    }
    unranked = {team for team, first in enumerate(firsts) if first.role != Role.PARTICIPANT}
    rows = (
        rank_by_points(figures, ranking.points, unranked)
        if ranking.points
        else rank_by_mean(figures, unranked)
    )
    for row in rows:
        first, own = firsts[row.team], cells[row.team]
        yield OverallEntry(
            first.track_id,
            first.role,
            first.name,
            first.team_id,
            first.alias_seed,
            first.url,
            row.rank,
            row.value,
            row.figures,
            list(row.points),
            run_ids=[cell.run_id if cell else None for cell in own],
            score_ids=[cell.score_id if cell else None for cell in own],
        )
