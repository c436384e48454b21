from collections import defaultdict

from django.db.models import Count, Q
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render

from nerboard.competitions.access import Viewer, visible_tasks
from nerboard.competitions.downloads import downloads, scheme_files, send_download
from nerboard.competitions.models import Team
from nerboard.competitions.views.guards import page, task_view, user_view


def home(request: HttpRequest) -> HttpResponse:
    taking_part = Q(teams__kind=Team.Kind.PARTICIPANT, teams__status=Team.Status.APPROVED)
    tasks = visible_tasks(request.user).annotate(team_count=Count("teams", filter=taking_part))
    return render(
        request,
        "home.html",
        {"tasks": tasks.order_by("synthetic", "-pk").prefetch_related("phases", "subtasks")},
    )


@task_view
def overview(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    phases = [
        {"phase": phase, "state": phase.state_for(viewer.team), "deadline": phase.deadline_for(viewer.team)}
        for phase in viewer.task.phases.with_state()
    ]
    scored_alike = defaultdict(list)
    for subtask in viewer.task.subtask_list:
        scored_alike[subtask.scheme.metrics, subtask.ranking_metric].append(subtask)
    return page(
        request,
        viewer,
        "competitions/overview.html",
        phases=phases,
        tracks=viewer.task.tracks.all(),
        scored_alike=list(scored_alike.values()),
    )


@task_view
def data(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    files = downloads(viewer)
    upcoming = [phase for phase in viewer.task.phases.all() if not phase.has_opened]
    return page(
        request,
        viewer,
        "competitions/data.html",
        downloads=files,
        has_documents=any(each.statistics and each.statistics.get("documents") for each in files),
        schemes=scheme_files(viewer),
        upcoming=upcoming,
        baselines=viewer.task.baselines.current(),
    )


@user_view
def download(request: HttpRequest, viewer: Viewer, key: str) -> FileResponse:
    return send_download(viewer, key)
