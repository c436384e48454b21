from typing import Any

from django.db.models import prefetch_related_objects
from django.http import FileResponse, HttpRequest, HttpResponse

from nerboard.competitions.access import Viewer
from nerboard.competitions.views.guards import page, task_view
from nerboard.results import rank_changes
from nerboard.results.boards import BOARD_CHOICES, Board, find_board
from nerboard.results.exports import FORMATS
from nerboard.results.exports.results import send_results
from nerboard.runs.rescoring import flagged_runs


def requested_board(request: HttpRequest, viewer: Viewer) -> Board:
    names = {name: request.GET.get(name, "") for name in BOARD_CHOICES}
    return find_board(viewer, **names)


def switches(board: Board) -> dict[str, Any]:
    """The context of `results/_switches.html` and `results/_hidden.html`."""
    revisions = board.phase.revisions.only("phase", "number", "label") if board.phase.published_at else []
    return {
        "board": board,
        "phases": list(board.task.phases.all()),
        "subtasks": [
            each.subtask
            for each in board.phase.evaluation_list
            if each.gold_id or each.subtask == board.subtask
        ],
        "tracks": list(board.task.tracks.all()),
        "revisions": list(revisions),
    }


@task_view
def leaderboard(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    prefetch_related_objects([viewer.task], "phases")
    if not viewer.task.phases.all():
        return page(request, viewer, "results/leaderboard.html")
    board = requested_board(request, viewer)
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
        + [(each.title, each.description) for each in others],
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
    board = requested_board(request, viewer)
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
    return send_results(requested_board(request, viewer), extension)
