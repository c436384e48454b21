from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from nerboard.competitions import teams as actions
from nerboard.competitions.access import Viewer
from nerboard.competitions.forms import TeamForm
from nerboard.competitions.models import Team
from nerboard.competitions.views.guards import back, organizer_view, page, user_of
from nerboard.errors import NotAllowed
from nerboard.pages.forms import bound

TEAMS_PER_PAGE = 50


def _participant(viewer: Viewer, team_id: int) -> Team:
    return get_object_or_404(viewer.task.teams, pk=team_id, kind=Team.Kind.PARTICIPANT)


@organizer_view
def teams(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    listed = viewer.task.teams.filter(kind=Team.Kind.PARTICIPANT).annotate(run_count=Count("runs"))
    # "pending" sorts last, so those who wait come first.
    pages = Paginator(
        listed.order_by("-status", "name").prefetch_related("memberships__user"), TEAMS_PER_PAGE
    )
    return page(request, viewer, "organizing/teams.html", teams=pages.get_page(request.GET.get("page")))


@organizer_view
def team(request: HttpRequest, viewer: Viewer, team_id: int) -> HttpResponse:
    found = _participant(viewer, team_id)
    form = bound(TeamForm, request, task=viewer.task, instance=_participant(viewer, team_id))
    if form.is_valid():
        actions.rename_team(found, form.cleaned_data["name"], user_of(viewer))
        messages.success(request, "The team’s name is saved.")
        return redirect("manage-team", viewer.task.slug, team_id)
    others = viewer.task.teams.filter(kind=Team.Kind.PARTICIPANT).exclude(pk=team_id)
    members = found.memberships.select_related("user")
    return page(
        request, viewer, "organizing/team.html", team=found, form=form, others=others, memberships=members
    )


@require_POST
@organizer_view
def decide(request: HttpRequest, viewer: Viewer, team_id: int) -> HttpResponse:
    status = Team.Status.APPROVED if "approve" in request.POST else Team.Status.DECLINED
    found = _participant(viewer, team_id)
    actions.decide(found, status, user_of(viewer))
    return back(request, viewer, f"Team {found} is {status}.")


@require_POST
@organizer_view
def rank_again(request: HttpRequest, viewer: Viewer, team_id: int) -> HttpResponse:
    found = _participant(viewer, team_id)
    actions.rank_again(found, user_of(viewer))
    return back(request, viewer, f"Team {found} is ranked again.")


@require_POST
@organizer_view
def move_member(request: HttpRequest, viewer: Viewer, membership_id: int) -> HttpResponse:
    membership = get_object_or_404(viewer.task.memberships, pk=membership_id)
    choice = forms.ModelChoiceField(viewer.task.teams.filter(kind=Team.Kind.PARTICIPANT), required=False)
    try:
        to = choice.clean(request.POST.get("to"))
    except forms.ValidationError:
        raise NotAllowed("That team no longer exists.") from None
    actions.move_member(membership, to, user_of(viewer))
    messages.success(request, f"The member is now in {f'team {to}' if to else 'no team'}.")
    return redirect("manage-teams", viewer.task.slug)
