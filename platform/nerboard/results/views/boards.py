from django.db.models import prefetch_related_objects
from django.http import FileResponse, HttpRequest, HttpResponse

from nerboard.competitions.access import Viewer
from nerboard.competitions.views.guards import page, task_view
from nerboard.results import rank_changes
from nerboard.results.boards import Board
from nerboard.results.exports import FORMATS
from nerboard.results.exports.results import send_results
from nerboard.results.overall_boards import (
    ANY_BOARD_CHOICES,
    OverallBoard,
    find_any_board,
    overall_names,
    rankings_of,
)
from nerboard.results.views.overall import overall_changes, overall_leaderboard
from nerboard.results.views.switches import switches
from nerboard.runs.rescoring import flagged_runs
from nerscore import score_name


def _requested_board(request: HttpRequest, viewer: Viewer) -> Board | OverallBoard:
    return find_any_board(viewer, **{name: request.GET.get(name, "") for name in ANY_BOARD_CHOICES})


def _opening_board(request: HttpRequest, viewer: Viewer) -> Board | OverallBoard:
    """Unless the address chooses, the first overall board: a task that has one is won there."""
    board = _requested_board(request, viewer)
    if any(request.GET.get(name) for name in ("overall", "subtask", "metric")):
        return board
    if first := next(iter(overall_names(board.phase, board.revision)), ""):
        for ranking in rankings_of(board.phase, board.revision, first):
            return OverallBoard(board.phase_access, ranking, board.track, board.revision)
    return board


@task_view
def leaderboard(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    prefetch_related_objects([viewer.task], "phases")
    if not viewer.task.phases.all():
        return page(request, viewer, "results/leaderboard.html")
    board = _opening_board(request, viewer)
    if isinstance(board, OverallBoard):
        return overall_leaderboard(request, board)
    changed = rank_changes.what_changed(board)
    metric, evaluation = board.scheme.metric(board.metric), board.phase.evaluation_of(board.subtask.pk)
    parts = ["precision", "recall"] if not metric.is_accuracy else []
    others = [each for each in board.metrics if each != metric]
    columns = [
        (metric.name, ""),
        *((metric.name, part) for part in parts),
        *((each.name, "") for each in others),
    ]
    return page(
        request,
        viewer,
        "results/leaderboard.html",
        **switches(board),
        metric=metric,
        heads=[(part.title(), metric.title) for part in parts]
        + [(score_name(each), each.description) for each in others],
        lines=list(zip(board.rows, *(board.column(*column) for column in columns), strict=True)),
        medians=[board.median(*column) for column in columns],
        formats=FORMATS.values(),
        flagged=flagged_runs([evaluation]).count() if changed and not board.revision else 0,
        what_changed=changed,
        is_rescoring=board.revision is None and evaluation.is_rescoring,
        is_pending=board.revision is None
        and board.phase_access.can_view_ranking
        and evaluation.runs.pending().exists(),
    )


@task_view
def changes(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    board = _opening_board(request, viewer)
    if isinstance(board, OverallBoard):
        return overall_changes(request, board)
    heading = rank_changes.what_changed(board)
    moves = rank_changes.latest_moves(board) if heading else []
    previous = rank_changes.previous_contents(board)
    return page(
        request,
        viewer,
        "results/changes.html",
        **switches(board),
        heading=heading,
        moves=moves,
        earlier_metric=previous.ranking_metric if previous else "",
    )


@task_view
def export(request: HttpRequest, viewer: Viewer, extension: str) -> FileResponse:
    return send_results(_requested_board(request, viewer), extension)
