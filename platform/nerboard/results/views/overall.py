"""The leaderboard and the changes of an overall board."""

from django.http import HttpRequest, HttpResponse

from nerboard.competitions.views.guards import page
from nerboard.results.exports import FORMATS
from nerboard.results.overall_boards import OverallBoard, rankings_of
from nerboard.results.rank_changes import overall_moves
from nerboard.results.views.switches import switches
from nerboard.runs.rescoring import flagged_runs


def overall_leaderboard(request: HttpRequest, board: OverallBoard) -> HttpResponse:
    access, evaluations = board.phase_access, board.live_evaluations
    is_pending, flagged = False, 0
    if evaluations and access.can_view_ranking:
        runs = board.phase.runs.filter(track=board.track, subtask__in=[each.subtask for each in evaluations])
        is_pending = runs.pending().exists()
        if corrected := [each for each in evaluations if each.gold and each.gold.version > 1]:
            flagged = flagged_runs(corrected).filter(track=board.track).count()
    return page(
        request,
        access.viewer,
        "results/overall.html",
        **switches(board),
        formats=FORMATS.values(),
        is_pending=is_pending,
        flagged=flagged,
        what_changed=_what_changed(board),
    )


def overall_changes(request: HttpRequest, board: OverallBoard) -> HttpResponse:
    heading, earlier = _what_changed(board), None
    if heading and board.revision:
        before = board.phase.revisions.filter(number__lt=board.revision.number).last()
        earlier = next(iter(rankings_of(board.phase, before, board.ranking.slug)), None)
    return page(
        request,
        board.phase_access.viewer,
        "results/overall_changes.html",
        **switches(board),
        heading=heading,
        earlier=earlier,
        moves=overall_moves(board.phase_access, board.track, earlier, board.ranking) if heading else [],
    )


def _what_changed(board: OverallBoard) -> str:
    if board.revision and board.revision.number > 1 and board.phase_access.can_view_ranking:
        return f"Changes since revision {board.revision.number - 1}"
    return ""
