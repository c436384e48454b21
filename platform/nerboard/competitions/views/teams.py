import hashlib

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from nerboard.competitions import teams
from nerboard.competitions.access import Viewer, visible_tasks
from nerboard.competitions.forms import InvitationForm, SystemForm, TeamForm
from nerboard.competitions.views.guards import (
    back,
    one_at_a_time,
    page,
    team_of,
    team_view,
    user_of,
    user_view,
)
from nerboard.errors import NotAllowed, OverLimit
from nerboard.jobs.work import mail
from nerboard.pages.forms import bound
from nerboard.pages.limits import claim_use

INVITATIONS_PER_DAY = 20
SECONDS_BETWEEN_SAME_INVITATIONS = 60


@user_view
def team(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if viewer.team is None:
        return _register(request, viewer)
    link = viewer.team.invitation and request.build_absolute_uri(teams.invitation_path(viewer.team))
    return page(
        request,
        viewer,
        "competitions/team.html",
        team=viewer.team,
        memberships=viewer.team.memberships.select_related("user"),
        fixed=viewer.team.has_submitted,
        link=link,
        invitation_form=InvitationForm(),
    )


def _register(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = bound(TeamForm, request, task=viewer.task)
    if not form.is_valid():
        return page(request, viewer, "competitions/register.html", form=form)
    with transaction.atomic():
        created = teams.create_team(viewer.task, form.cleaned_data["name"], user_of(viewer))
        if "accept" in form.fields:
            teams.accept_terms(created, user_of(viewer), request.POST.get("terms", ""))
    messages.success(request, f"Team {created} is registered.")
    return redirect("team", viewer.task.slug)


@team_view
@one_at_a_time
def system(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = bound(SystemForm, request, instance=viewer.task.teams.get(pk=team_of(viewer).pk))
    if not form.is_valid():
        return page(request, viewer, "competitions/system.html", form=form)
    form.save(commit=False).save(update_fields=form.Meta.fields)
    messages.success(request, "The system description is saved.")
    return redirect("team", viewer.task.slug)


@require_POST
@team_view
def accept_terms(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    teams.accept_terms(team_of(viewer), user_of(viewer), request.POST.get("terms", ""))
    return back(request, viewer, "Your team has accepted the terms.")


@require_POST
@team_view
def choose_mail(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    is_wanted = "start" in request.POST
    team_of(viewer).memberships.filter(user=user_of(viewer)).update(wants_announcements=is_wanted)
    return back(request, viewer, f"You {'will' if is_wanted else 'no longer'} get announcements by mail.")


@require_POST
@team_view
def invitation(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if "revoke" in request.POST:
        teams.revoke_invitation(team_of(viewer))
        return back(request, viewer, "The link no longer works.")
    if not team_of(viewer).invitation:  # a teammate may have made one, and passed it on
        teams.renew_invitation(team_of(viewer))
    return back(request, viewer)


@require_POST
@team_view
@one_at_a_time
def mail_invitation(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form, own = InvitationForm(request.POST), team_of(viewer)
    if not form.is_valid() or not own.invitation:
        raise NotAllowed("Make an invitation link, then enter a valid email address.")
    if not claim_use(f"invitations/{user_of(viewer).pk}", INVITATIONS_PER_DAY, seconds=86_400):
        raise OverLimit("You have sent many invitations today. Pass the link on yourself.")
    address = form.cleaned_data["address"]
    invitation_key = hashlib.sha256(f"{own.invitation}/{address}".encode()).hexdigest()
    if claim_use(f"invitation/{invitation_key}", 1, SECONDS_BETWEEN_SAME_INVITATIONS):
        mail([address], "invitation", team=own, path=teams.invitation_path(own))
    return back(request, viewer, "The invitation is on its way.")


@require_POST
@team_view
def remove_member(request: HttpRequest, viewer: Viewer, membership_id: int) -> HttpResponse:
    membership = get_object_or_404(team_of(viewer).memberships, pk=membership_id)
    teams.remove_member(membership, user_of(viewer))
    return back(request, viewer, f"{membership.user} is no longer in the team.")


def join(request: HttpRequest, slug: str, code: str) -> HttpResponse:
    """The invitation, which a visitor may read too. A task that is hidden looks like one that never was."""
    task = visible_tasks(request.user).filter(slug=slug).first()
    viewer = Viewer.of(request.user, task) if task else None
    inviting = task.teams.filter(invitation=code).first() if task else None
    if viewer is None or inviting is None:
        return render(request, "competitions/dead_invitation.html", {"viewer": viewer}, status=404)
    if request.method == "POST" and viewer.user:
        try:
            teams.join(inviting, viewer.user)
            messages.success(request, f"You have joined team {inviting}.")
        except NotAllowed as refusal:
            messages.error(request, str(refusal))
        return redirect("team", slug)
    return page(request, viewer, "competitions/join.html", team=inviting)
