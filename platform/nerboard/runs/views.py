"""Submitting a run, and what a team can do with it afterwards. `results` shows the scores."""

import shlex

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from nerboard.competitions.access import Viewer
from nerboard.competitions.datasets import public_classes
from nerboard.competitions.downloads import attachment
from nerboard.competitions.models import Phase, Track
from nerboard.competitions.views.guards import (
    back,
    page,
    phase_of,
    subtask_of,
    task_view,
    team_of,
    team_view,
    user_of,
    user_view,
)
from nerboard.errors import NotAllowed
from nerboard.pages.arrival import arrived_at
from nerboard.pages.forms import bound
from nerboard.runs import standing
from nerboard.runs.forms import RunForm
from nerboard.runs.models import Run
from nerboard.runs.participation import participation_in
from nerboard.runs.quotas import require_room
from nerboard.runs.submission import open_phases, require_gold, require_may_submit


@task_view
def submit(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    team, task, now = viewer.team, viewer.task, arrived_at()
    if team is None:
        if request.method == "POST":
            raise PermissionDenied(
                "The run was not submitted. Sign in as a member of a team and upload it again."
            )
        return page(request, viewer, "runs/submit.html")
    phases, opened = list(task.phases.all()), open_phases(team)
    phase = _phase_asked_for(request, viewer) or next(iter(opened), None)
    subtasks = [each.subtask for each in phase.evaluations_with_gold] if phase else []
    # The page names its phase, so a file sent just after the deadline never slips into the next one.
    form = bound(
        RunForm,
        request,
        phases=phases,
        likely=[phase] if phase else phases[:1],
        task=task,
        subtasks=subtasks,
        sender=team,
        initial={"phase": phase and phase.slug, "subtask": request.GET.get("subtask")},
    )
    if form.is_valid():
        return show_accepted(
            request, form.accept(team, user_of(viewer)), reverse("history", args=[task.slug])
        )
    if phase is None:
        upcoming = next((each for each in phases if not each.has_opened), None)
        return page(request, viewer, "runs/submit.html", upcoming=upcoming)
    subtask = subtasks[0] if subtasks and "subtask" not in request.GET else subtask_of(request, viewer)
    evaluation = phase.evaluation_of(subtask.pk)
    try:
        require_gold(phase.evaluations_with_gold or [evaluation])
        require_may_submit(team, phase, now)
        require_room(team, [] if task.has_subtasks else [evaluation], now)
        obstacle = ""
    except NotAllowed as refusal:
        obstacle = str(refusal)
    return page(
        request,
        viewer,
        "runs/submit.html",
        form=form,
        phase=phase,
        opened=opened,
        access=viewer.access_to(phase),
        obstacle=obstacle,
        evaluation=evaluation,
        classes=public_classes(subtask, evaluation.gold),
        deadline=phase.deadline_for(team),
        participation=participation_in(phase, team, now),
        api_url=request.build_absolute_uri(reverse("api:submit_run", args=[task.slug])),
        command=_submit_command(request, phase, form.tracks),
    )


def _submit_command(request: HttpRequest, phase: Phase, tracks: list[Track]) -> str:
    """The `nerscore submit` line for a shell. With several tracks, none is chosen for the team."""
    task = phase.task
    address = request.build_absolute_uri(reverse("task", args=[task.slug]))
    track = tracks[0].slug if len(tracks) == 1 else "TRACK"
    run = "runs/" if task.has_subtasks else "run.txt"
    return shlex.join(["nerscore", "submit", address, run, f"--phase={phase.slug}", f"--track={track}"])


def show_accepted(request: HttpRequest, runs: list[Run], list_url: str) -> HttpResponse:
    """Lead to the new run's receipt or, for several, to the list that has them."""
    if len(runs) == 1:
        return redirect(runs[0])
    messages.success(request, f"{len(runs)} runs have arrived, one for each subtask in the zip.")
    return redirect(list_url)


def _phase_asked_for(request: HttpRequest, viewer: Viewer) -> Phase | None:
    """The phase that the form or the link names, open or not: a run must never go to another one."""
    slug = request.POST.get("phase") or request.GET.get("phase")
    return phase_of(viewer, slug.replace("\0", "")) if slug else None


@user_view
def download(request: HttpRequest, viewer: Viewer, run_id: int) -> FileResponse:
    return send_run(viewer, get_object_or_404(viewer.task.runs, pk=run_id))


def send_run(viewer: Viewer, run: Run) -> FileResponse:
    if not viewer.access_to(run.phase).can_view_file_of(run):
        raise Http404
    return attachment(run.content(), run.file_name or f"run-{run.pk}")


@require_POST
@team_view
def choose(request: HttpRequest, viewer: Viewer, run_id: int) -> HttpResponse:
    standing.choose(get_object_or_404(team_of(viewer).runs, pk=run_id), user_of(viewer))
    return back(request, viewer, f"Run {run_id} now counts for your team.")


@require_POST
@team_view
def withdraw(request: HttpRequest, viewer: Viewer, run_id: int) -> HttpResponse:
    standing.withdraw(get_object_or_404(team_of(viewer).runs, pk=run_id), user_of(viewer))
    return back(request, viewer, f"Run {run_id} is withdrawn.")
