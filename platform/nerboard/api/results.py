from typing import Any

from django.http import FileResponse, HttpRequest, StreamingHttpResponse
from ninja import Field, Query, Router, Schema

from nerboard.api import schemas
from nerboard.api.callers import signed_in_user, task_viewer
from nerboard.results.boards import Board
from nerboard.results.exports.archive import send_archive
from nerboard.results.exports.overall import serialize_overall
from nerboard.results.exports.participants import send_participants
from nerboard.results.exports.results import send_results
from nerboard.results.overall_boards import find_any_board
from nerboard.results.serializers import serialize_board

router = Router(tags=["Leaderboards and exports"])


class Which(Schema):
    phase: str = Field("", description="By default the latest phase to have opened.")
    subtask: str = Field("", description="By default the first that the phase uses.")
    overall: str = Field("", description="An overall board, instead of a subtask's.")
    track: str = Field("", description="By default the first.")
    metric: str = Field("", description="By default the ranking metric.")
    revision: str = Field("", description="By default the latest published one, or else the live board.")


@router.get("/tasks/{slug}/leaderboard", response=schemas.Leaderboard | schemas.OverallLeaderboard)
def get_leaderboard(request: HttpRequest, slug: str, which: Query[Which]) -> dict[str, Any]:
    board = find_any_board(task_viewer(request, slug), **which.model_dump())
    return serialize_board(board) if isinstance(board, Board) else serialize_overall(board)


@router.get("/tasks/{slug}/exports/results.{extension}")
def export_results(request: HttpRequest, slug: str, extension: str, which: Query[Which]) -> FileResponse:
    """The leaderboard as `csv`, `json`, `xlsx` or `tex`."""
    board = find_any_board(task_viewer(request, slug), **which.model_dump())
    return send_results(board, extension, for_script=True)


@router.get("/tasks/{slug}/exports/participants.{extension}")
def export_participants(request: HttpRequest, slug: str, extension: str) -> FileResponse:
    """For organizers, as `csv`, `json` or `xlsx`. **Holds email addresses.**"""
    signed_in_user(request)
    return send_participants(task_viewer(request, slug), extension, for_script=True)


@router.get("/tasks/{slug}/exports/runs.zip")
def export_runs(request: HttpRequest, slug: str) -> StreamingHttpResponse:
    """For organizers: every run, with a manifest. **A run may hold gold columns.**"""
    signed_in_user(request)
    return send_archive(task_viewer(request, slug))
