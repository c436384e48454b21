from typing import Any

from django.http import FileResponse, HttpRequest
from django.urls import reverse
from ninja import Router

from nerboard.api import schemas
from nerboard.api.callers import caller, signed_in_user, task_viewer
from nerboard.competitions.access import Viewer, visible_tasks
from nerboard.competitions.downloads import (
    Download,
    downloads,
    require_may_download,
    scheme_files,
    send_download,
)
from nerboard.competitions.models import Phase, Subtask, Task, Team
from nerboard.pages.arrival import arrived_at
from nerboard.runs.participation import participation_in

router = Router(tags=["Tasks and data"])


def _summary(task: Task) -> dict[str, Any]:
    first = task.subtask_list[0]
    fields = {name: getattr(task, name) for name in ("slug", "title", "summary", "synthetic")}
    return fields | {"scheme": first.scheme.name, "ranking_metric": first.ranking_metric}


def _subtask(subtask: Subtask) -> dict[str, Any]:
    fields = {name: getattr(subtask, name) for name in ("slug", "name", "language", "ranking_metric")}
    return fields | {"scheme": subtask.scheme.name, "metrics": [each.name for each in subtask.scheme.metrics]}


def _subtasks_in(phase: Phase, team: Team | None) -> list[dict[str, Any]]:
    if team is None:
        return [{"slug": each.subtask.slug} for each in phase.evaluations_with_gold]
    return [
        {
            "slug": each.subtask.slug,
            "valid_runs": each.valid,
            "runs_left_today": each.allowance.left_today,
            "runs_left_in_total": each.allowance.left_in_total,
        }
        for each in participation_in(phase, team, arrived_at())
    ]


def _phase(viewer: Viewer, phase: Phase) -> dict[str, Any]:
    deadline, subtasks = phase.deadline_for(viewer.team), _subtasks_in(phase, viewer.team)

    def fewest(key: str, quota: int | None) -> int | None:
        return (
            min((each[key] for each in subtasks), default=quota)
            if viewer.team and quota is not None
            else None
        )

    return {
        name: getattr(phase, name) for name in ("slug", "name", "time_zone", "visibility", "counting")
    } | {
        "state": phase.state_for(viewer.team).value,
        "opens_at": phase.opens_at.isoformat(),
        "deadline": deadline and deadline.isoformat(),
        "runs_left_today": fewest("runs_left_today", phase.daily_quota),
        "runs_left_in_total": fewest("runs_left_in_total", phase.total_quota),
        "subtasks": subtasks,
    }


@router.get("/tasks", response=schemas.Tasks)
def list_tasks(request: HttpRequest) -> dict[str, Any]:
    return {"tasks": [_summary(task) for task in visible_tasks(caller(request)).prefetch_related("subtasks")]}


@router.get("/tasks/{slug}", response=schemas.Task)
def get_task(request: HttpRequest, slug: str) -> dict[str, Any]:
    """The task's subtasks, tracks and phases, with the deadlines and remaining runs of the caller's team."""
    viewer = task_viewer(request, slug)
    task = viewer.task
    subtasks = [_subtask(each) for each in task.subtask_list]
    return _summary(task) | {
        "description": task.description,
        "rules": task.rules,
        "organizer_names": task.organizer_names,
        "contact": task.contact,
        "metrics": subtasks[0]["metrics"],
        "subtasks": subtasks,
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

    def described(each: Download) -> dict[str, Any]:
        url = request.build_absolute_uri(reverse("api:get_data", args=[slug, each.key]))
        return vars(each) | {"subtask": each.subtask and each.subtask.slug, "url": url}

    return {
        "files": list(map(described, downloads(viewer))),
        "schemes": list(map(described, scheme_files(viewer))),
    }


@router.get("/tasks/{slug}/data/{key}")
def get_data(request: HttpRequest, slug: str, key: str) -> FileResponse:
    signed_in_user(request)
    return send_download(task_viewer(request, slug), key)
