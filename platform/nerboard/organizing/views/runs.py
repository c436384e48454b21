from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from nerboard.competitions.access import Viewer
from nerboard.competitions.models import Team
from nerboard.competitions.teams import house_team
from nerboard.competitions.views.guards import back, organizer_view, page, subtask_filter, user_of
from nerboard.errors import NotAllowed
from nerboard.organizing.forms.runs import OrganizerRunForm, ReasonForm
from nerboard.pages.forms import bound
from nerboard.results.boards import LIVE
from nerboard.results.reports import reports_on
from nerboard.runs import standing
from nerboard.runs.models import Run
from nerboard.runs.views import show_accepted

RUNS_PER_PAGE = 40
TRIALS = "Organizers' trials"


@organizer_view
def runs(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    listed = viewer.task.runs.select_related("team", "phase", "track")
    if (status := request.GET.get("status")) in Run.Status.values:
        listed = listed.filter(status=status)
    if (team := request.GET.get("team", "")).isdecimal() and len(team) < 19:
        listed = listed.filter(team_id=int(team))
    subtask = subtask_filter(request, viewer)
    if subtask:
        listed = listed.filter(subtask=subtask)
    shown = Paginator(listed, RUNS_PER_PAGE).get_page(request.GET.get("page"))
    reports = reports_on(viewer, list(shown), LIVE)
    return page(
        request,
        viewer,
        "organizing/runs.html",
        shown=shown,
        reports=reports,
        statuses=Run.Status.values,
        subtask=subtask,
    )


@organizer_view
def upload_run(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = bound(OrganizerRunForm, request, task=viewer.task)
    if not form.is_valid():
        return page(request, viewer, "organizing/upload_run.html", form=form)
    team = form.cleaned_data["team"] or house_team(viewer.task, Team.Kind.TRIAL, TRIALS)
    runs = form.accept(team, user_of(viewer), by_organizers=True)
    return show_accepted(request, runs, reverse("manage-runs", args=[viewer.task.slug]))


@require_POST
@organizer_view
def judge_run(request: HttpRequest, viewer: Viewer, run_id: int) -> HttpResponse:
    run, form = get_object_or_404(viewer.task.runs, pk=run_id), ReasonForm(request.POST)
    if "again" in request.POST:
        standing.score_again(run, user_of(viewer))
        return back(request, viewer)
    if "choose" in request.POST:
        standing.choose(run, user_of(viewer), by_organizers=True)
        return back(request, viewer, f"Run {run_id} now counts for team {run.team}.")
    if not form.is_valid():
        raise NotAllowed("Give a reason, in one line.")
    if "restore" in request.POST:
        standing.restore(run, form.cleaned_data["reason"], user_of(viewer))
        return back(request, viewer, f"Run {run_id} is restored.")
    standing.disqualify(run, form.cleaned_data["reason"], user_of(viewer))
    return back(request, viewer, f"Run {run_id} is disqualified.")
