from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest
from ninja import File, Form, Router, UploadedFile
from ninja.errors import HttpError

from nerboard.api import schemas
from nerboard.api.callers import caller, signed_in_user, task_viewer
from nerboard.api.waiting import wait_for_scores
from nerboard.competitions.access import Viewer
from nerboard.competitions.models import Team
from nerboard.pages.arrival import arrived_at
from nerboard.results.boards import find_named
from nerboard.results.reports import report_on, reports_on
from nerboard.results.serializers import serialize_run
from nerboard.runs import standing
from nerboard.runs.forms import RunForm
from nerboard.runs.models import Run
from nerboard.runs.submission import open_phases
from nerboard.runs.views import send_run

router = Router(tags=["Runs"])

RUNS_PER_PAGE = 100


def _team(viewer: Viewer) -> Team:
    if viewer.team is None:
        raise PermissionDenied(
            "The token's owner is in no team of this task. Register or join one on the site."
        )
    return viewer.team


def _find(request: HttpRequest, run_id: int) -> tuple[Viewer, Run]:
    run = Run.objects.select_related("task", "team", "phase", "track").filter(pk=run_id).first()
    viewer = run and Viewer.of(caller(request), run.task)
    if not run or not viewer or not viewer.sees_task:
        raise Http404
    return viewer, run


def _document(viewer: Viewer, run: Run) -> dict[str, Any]:
    return serialize_run(report_on(viewer, run))


@router.post("/tasks/{slug}/runs", response={201: schemas.Run | schemas.Batch})
def submit_run(
    request: HttpRequest,
    slug: str,
    file: File[UploadedFile],
    name: Form[str] = "",
    phase: Form[str] = "",
    subtask: Form[str] = "",
    track: Form[str] = "",
    encoding: Form[str] = "",
    column: Form[str] = "",
    wait: bool = False,
) -> dict[str, Any]:
    """Submit a run. Name the phase and the track unless there is only one to choose from.

    In a task with several subtasks, name the subtask too, or name the file after it. A zip with a file or
    folder named after each subtask makes one run for each, or none, and is answered with `{"runs": [...]}`.

    With `wait=true` the answer waits up to 30 seconds for the score.
    """
    user, viewer = signed_in_user(request), task_viewer(request, slug)
    team, phases = _team(viewer), list(viewer.task.phases.all())
    # Where no phase is open, the latest one explains why.
    latest = [each for each in phases if each.opens_at <= arrived_at()][-1:] or phases[:1]
    choices = {"phase": phase, "subtask": subtask, "track": track, "encoding": encoding, "column": column}
    form = RunForm(
        {"name": name} | {key: value or request.GET.get(key, "") for key, value in choices.items()},
        {"file": file},
        task=viewer.task,
        phases=phases,
        sender=team,
        likely=open_phases(team) or latest,
    )
    if not form.is_valid():
        raise HttpError(422, " ".join(f"{field}: {errors[0]}" for field, errors in form.errors.items()))
    runs = form.accept(team, user)
    runs = wait_for_scores(runs) if wait else runs
    if form.is_batch:
        return {"runs": [serialize_run(report) for report in reports_on(viewer, runs, in_detail=True)]}
    return _document(viewer, runs[0])


@router.get("/tasks/{slug}/runs", response=schemas.Runs)
def list_runs(request: HttpRequest, slug: str, page: int = 1, subtask: str = "") -> dict[str, Any]:
    """Your team's runs, or all runs if you organize the task. Newest first, with headline figures."""
    signed_in_user(request)
    viewer = task_viewer(request, slug)
    runs = (viewer.task.runs if viewer.organizes else _team(viewer).runs).all()
    if subtask:
        runs = runs.filter(subtask=find_named(viewer.task.subtask_list, subtask, "subtask"))
    pages = Paginator(runs.select_related("team", "phase", "track"), RUNS_PER_PAGE)
    shown = list(pages.page(page)) if 1 <= page <= pages.num_pages else []
    documents = [serialize_run(report, headline_only=True) for report in reports_on(viewer, shown)]
    return {"count": pages.count, "pages": pages.num_pages, "runs": documents}


@router.get("/runs/{run_id}", response=schemas.Run)
def get_run(request: HttpRequest, run_id: int) -> dict[str, Any]:
    return _document(*_find(request, run_id))


@router.get("/runs/{run_id}/file")
def get_run_file(request: HttpRequest, run_id: int) -> FileResponse:
    signed_in_user(request)
    return send_run(*_find(request, run_id))


def _own_run(request: HttpRequest, run_id: int) -> Run:
    viewer, run = _find(request, run_id)
    if not viewer.belongs_to(run.team_id):
        raise Http404
    return run


@router.post("/runs/{run_id}/choose", response=schemas.Run)
def choose_run(request: HttpRequest, run_id: int) -> dict[str, Any]:
    """Make this run count, in a phase where teams choose."""
    standing.choose(user=signed_in_user(request), run=_own_run(request, run_id))
    return get_run(request, run_id)


@router.post("/runs/{run_id}/withdraw", response=schemas.Run)
def withdraw_run(request: HttpRequest, run_id: int) -> dict[str, Any]:
    """Take the run off the board for good. It still counts against the quota."""
    standing.withdraw(user=signed_in_user(request), run=_own_run(request, run_id))
    return get_run(request, run_id)
