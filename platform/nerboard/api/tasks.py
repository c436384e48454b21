from typing import Any

from django.http import FileResponse, HttpRequest
from django.urls import reverse
from django.utils import timezone
from ninja import Router

from nerboard.api import schemas
from nerboard.api.callers import caller, signed_in_user, task_viewer
from nerboard.competitions.access import Viewer, visible_tasks
from nerboard.competitions.downloads import downloads, require_may_download, send_download
from nerboard.competitions.models import Phase, Task
from nerboard.runs.quotas import allowance

router = Router(tags=["Tasks and data"])


def _summary(task: Task) -> dict[str, Any]:
    fields = {
        name: getattr(task, name) for name in ("slug", "title", "summary", "ranking_metric", "synthetic")
    }
    return fields | {"scheme": task.scheme_name}


def _phase(viewer: Viewer, phase: Phase) -> dict[str, Any]:
    deadline = phase.deadline_for(viewer.team)
    left = allowance(viewer.team, phase, timezone.now()) if viewer.team else None
    return {
        name: getattr(phase, name) for name in ("slug", "name", "time_zone", "visibility", "counting")
    } | {
        "state": phase.state_for(viewer.team).value,
        "opens_at": phase.opens_at.isoformat(),
        "deadline": deadline and deadline.isoformat(),
        "runs_left_today": left and left.left_today,
        "runs_left_in_total": left and left.left_in_total,
    }


@router.get("/tasks", response=schemas.Tasks)
def list_tasks(request: HttpRequest) -> dict[str, Any]:
    return {"tasks": [_summary(task) for task in visible_tasks(caller(request))]}


@router.get("/tasks/{slug}", response=schemas.Task)
def get_task(request: HttpRequest, slug: str) -> dict[str, Any]:
    """The task's tracks and phases, with the deadlines and remaining runs of the caller's team."""
    viewer = task_viewer(request, slug)
    task = viewer.task
    return _summary(task) | {
        "description": task.description,
        "rules": task.rules,
        "metrics": list(task.metrics),
        "team": viewer.team and viewer.team.name,
        "tracks": list(task.tracks.all()),
        "phases": [_phase(viewer, phase) for phase in task.phases.with_state()],
    }


@router.get("/tasks/{slug}/data", response=schemas.Downloads)
def list_data(request: HttpRequest, slug: str) -> dict[str, Any]:
    """The files that the caller's team may download now."""
    signed_in_user(request)
    viewer = task_viewer(request, slug)
    require_may_download(viewer)
    files = [
        vars(each) | {"url": request.build_absolute_uri(reverse("api:get_data", args=[slug, each.key]))}
        for each in downloads(viewer)
    ]
    return {"files": files}


@router.get("/tasks/{slug}/data/{key}")
def get_data(request: HttpRequest, slug: str, key: str) -> FileResponse:
    signed_in_user(request)
    return send_download(task_viewer(request, slug), key)
