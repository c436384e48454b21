"""Intervals for the leaderboard, whose app knows nothing of analyses."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django import template

from nerboard.analysis.current import find_analysis
from nerboard.analysis.mean_intervals import current_intervals
from nerboard.results.boards import Board
from nerboard.results.overall_boards import OverallBoard

register = template.Library()


class Intervals(NamedTuple):
    """Both are empty while the intervals are hidden or not yet computed."""

    texts: dict[int, str]
    unavailable: str = ""
    """Why the board has none."""


@register.simple_tag
def intervals_of(board: Board, is_changing: bool) -> Intervals:
    """The intervals by score id, under the board's metric."""
    if not board.access.can_view_analysis:
        return Intervals({})
    state = find_analysis(board, ["intervals"], queue=not is_changing)
    finding = state.ready.get("intervals", {})
    pairs = zip(state.score_ids, finding.get("metrics", {}).get(board.metric, []), strict=False)
    return Intervals(_as_texts(pairs), finding.get("unavailable", {}).get(board.metric, ""))


@register.simple_tag
def mean_intervals_of(board: OverallBoard, is_changing: bool) -> Intervals:
    """The intervals of the means, by the position of the row."""
    [found] = current_intervals([board], queue=not is_changing and not board.rescoring)
    return Intervals(_as_texts(found.by_row.items()), found.unavailable)


def _as_texts(intervals: Iterable[tuple[int, Sequence[float] | None]]) -> dict[int, str]:
    return {key: f"{ends[0]:.2f}–{ends[1]:.2f}" for key, ends in intervals if ends}
