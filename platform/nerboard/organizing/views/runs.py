from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from nerboard.competitions.access import Viewer
from nerboard.competitions.models import Team
from nerboard.competitions.teams import house_team
from nerboard.competitions.views.guards import back, organizer_view, page, user_of, with_revision_note
from nerboard.errors import NotAllowed
from nerboard.organizing.forms.runs import OrganizerRunForm, ReasonForm, RunFilterForm, TrackCorrectionForm
from nerboard.pages.forms import bound
from nerboard.results.boards import LIVE
from nerboard.results.reports import reports_on
from nerboard.results.templatetags.tracks import track_title
from nerboard.runs import standing
from nerboard.runs.views import show_accepted

RUNS_PER_PAGE = 40
TRIALS = "Organizers' trials"


@organizer_view
def runs(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = RunFilterForm(request.GET, task=viewer.task)
    listed = form.runs().select_related("team", "phase", "track")
    shown = Paginator(listed, RUNS_PER_PAGE).get_page(request.GET.get("page"))
    reports = reports_on(viewer, list(shown), LIVE)
    return page(request, viewer, "organizing/runs.html", form=form, shown=shown, reports=reports)


@organizer_view
def upload_run(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = bound(OrganizerRunForm, request, task=viewer.task)
    if not form.is_valid():
        return page(request, viewer, "organizing/upload_run.html", form=form)
    team = form.cleaned_data["team"] or house_team(viewer.task, Team.Kind.TRIAL, TRIALS)
    runs = form.accept(team, user_of(viewer))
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
        done = f"Run {run_id} now counts for team {run.team}."
    elif not form.is_valid():
        raise NotAllowed("Give a reason, in one line.")
    elif "restore" in request.POST:
        standing.restore(run, form.cleaned_data["reason"], user_of(viewer))
        done = f"Run {run_id} is restored."
    else:
        standing.disqualify(run, form.cleaned_data["reason"], user_of(viewer))
        done = f"Run {run_id} is disqualified."
    return back(request, viewer, with_revision_note(done, run.phase))


@require_POST
@organizer_view
def correct_track(request: HttpRequest, viewer: Viewer, run_id: int) -> HttpResponse:
    run = get_object_or_404(viewer.task.runs, pk=run_id)
    form = TrackCorrectionForm(request.POST, task=viewer.task)
    if not form.is_valid():
        raise NotAllowed("Choose a track and give a reason, in one line.")
    track = form.cleaned_data["track"]
    standing.correct_track(run, track, form.cleaned_data["reason"], user_of(viewer))
    done = f"Run {run_id} is now in the {track_title(track)}."
    return back(request, viewer, with_revision_note(done, run.phase))
