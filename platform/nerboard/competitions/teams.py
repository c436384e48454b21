"""Registering teams and changing who is in them."""

from django.db import transaction
from django.urls import reverse

from nerboard import storage
from nerboard.accounts.models import User
from nerboard.competitions.models import Membership, Task, Team
from nerboard.competitions.models.teams import new_code
from nerboard.competitions.names import is_same_name
from nerboard.errors import NotAllowed
from nerboard.jobs.work import mail


@transaction.atomic
def create_team(task: Task, name: str, founder: User | None) -> Team:
    _take_name(task, name)
    by_approval = task.registration == Task.Registration.APPROVAL
    team = Team(task=task, name=name, status=Team.Status.PENDING if by_approval else Team.Status.APPROVED)
    team.full_clean()
    team.save()
    task.log(founder, f"Registered team {team}")
    if founder:
        join(team, founder)
    if by_approval:
        mail(task.addresses(), "team_waits", team=team)
    return team


def require_free_name(task: Task, name: str, team: Team | None = None) -> None:
    if not all(_is_abandoned(each) for each in _namesakes(task, name, team)):
        raise NotAllowed("Another team of this task has that name.")


def _take_name(task: Task, name: str, team: Team | None = None) -> None:
    """Make the name free. A team is also left abandoned when its last member's account is deleted."""
    task.lock()
    require_free_name(task, name, team)
    for abandoned in _namesakes(task, name, team):
        _delete_team(abandoned)


def _namesakes(task: Task, name: str, team: Team | None) -> list[Team]:
    return [each for each in task.teams.all() if each != team and is_same_name(each.name, name)]


def _is_abandoned(team: Team) -> bool:
    return team.kind == Team.Kind.PARTICIPANT and not team.memberships.exists() and not team.has_submitted


def _delete_team(team: Team) -> None:
    """Delete an abandoned team with the files that were rejected."""
    rejected = team.runs.filter(status="rejected")
    files = list(rejected.values_list("file", flat=True))
    team.task.log(None, f"Deleted team {team}, which had no member and no valid run")
    rejected.delete()
    team.delete()
    transaction.on_commit(lambda: storage.discard(*files))


@transaction.atomic
def rename_team(team: Team, name: str, actor: User) -> None:
    _take_name(team.task, name, team)
    if name != team.name:
        team.task.log(actor, f"Renamed team {team} to {name}")
        team.name = name
        team.save(update_fields=["name"])


@transaction.atomic
def rank_again(team: Team, actor: User) -> None:
    """For a team whose member was made an organizer by mistake."""
    team.task.lock()
    if team.memberships.of_organizers().exists():
        raise NotAllowed("The team includes an organizer or an administrator, so it cannot have a rank.")
    if Team.objects.filter(pk=team.pk, had_organizer=True).update(had_organizer=False):
        team.task.log(actor, f"Gave team {team} a rank again, though it once included an organizer")


def house_team(task: Task, kind: Team.Kind, name: str) -> Team:
    """The team without members that holds a baseline's runs, or the organizers' trials."""
    return task.teams.get_or_create(kind=kind, name=name)[0]


@transaction.atomic
def join(team: Team, user: User) -> None:
    team.task.lock()
    if team.memberships.filter(user=user).exists():
        return
    if team.task.memberships.filter(user=user).exists():
        raise NotAllowed("You are already in a team of this task, and each person has only one.")
    team.memberships.create(task=team.task, user=user)
    team.task.log(user, f"Joined team {team}")


@transaction.atomic
def remove_member(membership: Membership, actor: User) -> None:
    team = membership.team
    team.task.lock()
    if team.has_submitted:
        raise NotAllowed("The team has submitted a run, so only an organizer can change its members.")
    move_member(membership, None, actor)


@transaction.atomic
def move_member(membership: Membership, to: Team | None, actor: User) -> None:
    """Move a person to another team, or out of the task. A team that is left abandoned is deleted."""
    team = membership.team
    team.task.lock()
    if to == team or not team.memberships.filter(pk=membership.pk).exists():
        return
    if to:
        team.task.log(actor, f"Moved a member from team {team} to team {to}", about=membership.user)
        membership.team = to
        membership.save(update_fields=["team"])
    else:
        team.task.log(actor, f"Removed a member from team {team}", about=membership.user)
        membership.delete()
    if _is_abandoned(team):
        _delete_team(team)
    elif team.invitation:
        renew_invitation(team)  # the old link would let the person straight back in


def renew_invitation(team: Team) -> None:
    team.invitation = new_code()
    team.save(update_fields=["invitation"])


def revoke_invitation(team: Team) -> None:
    team.invitation = ""
    team.save(update_fields=["invitation"])


def invitation_path(team: Team) -> str:
    return reverse("join", args=[team.task.slug, team.invitation])


@transaction.atomic
def accept_terms(team: Team, user: User, digest: str) -> None:
    if digest != team.task.terms_digest:
        raise NotAllowed("The terms changed while you were reading them. Please read them again.")
    team.accepted_terms = digest
    team.save(update_fields=["accepted_terms"])
    team.task.log(user, f"Accepted the terms ({digest[:8]}) for team {team}")


@transaction.atomic
def decide(team: Team, status: Team.Status, actor: User) -> None:
    team.status = status
    if Team.objects.filter(pk=team.pk).exclude(status=status).update(status=status):
        team.task.log(actor, f"{status.label} team {team}")
        mail(team.addresses(), "team_decided", team=team)
