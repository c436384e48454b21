"""Intervals for the leaderboard, whose app knows nothing of analyses."""

from django import template

from nerboard.analysis.current import current
from nerboard.results.boards import Board

register = template.Library()


@register.simple_tag
def intervals_of(board: Board, is_changing: bool) -> dict[int, str]:
    """By score, under the board's metric. Empty while they are hidden or not yet computed."""
    if not board.access.can_view_analysis:
        return {}
    state = current(board, ["intervals"], queue=not is_changing)
    intervals = state.ready.get("intervals", {}).get("metrics", {}).get(board.metric, [])
    pairs = zip(state.score_ids, intervals, strict=False)
    return {score_id: f"{ends[0]:.2f}–{ends[1]:.2f}" for score_id, ends in pairs if ends}
