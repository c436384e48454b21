"""The one way in for a run, from the form, the API, an organizer or a baseline."""

from datetime import datetime

from django.db import transaction
from django.db.models import F

from nerboard.accounts.models import User
from nerboard.competitions.access import embargoed_by
from nerboard.competitions.models import Phase, Team, Track
from nerboard.competitions.uploads import Incoming, stored
from nerboard.errors import NotAllowed
from nerboard.pages.arrival import arrived_at
from nerboard.pages.zones import written
from nerboard.runs.models import Run
from nerboard.runs.quotas import allowance
from nerboard.runs.scoring import SCORE


def accept_run(
    incoming: Incoming,
    team: Team,
    phase: Phase,
    track: Track,
    *,
    name: str = "",
    user: User | None = None,
    by_organizers: bool = False,
) -> Run:
    """Store a run and queue its scoring. Organizers are not held to the deadline or the quota."""
    received_at = arrived_at()

    def require_allowed(phase: Phase) -> None:
        require_gold(phase)
        if not by_organizers:
            require_may_submit(team, phase, received_at)

    require_allowed(phase)  # before a byte is stored, and again under the lock
    with stored(team.task, incoming) as fields, transaction.atomic():
        require_allowed(Phase.objects.locked(phase.pk))
        run = team.task.runs.create(
            team=team,
            phase=phase,
            track=track,
            name=name,
            submitted_by=user,
            received_at=received_at,
            by_organizers=by_organizers,
            **fields,
        )
        SCORE.enqueue([run.pk], team.task_id, team_id=team.pk)
        if by_organizers and user:
            team.task.log(user, f"Uploaded {run} for {team}")
    return run


def require_gold(phase: Phase) -> None:
    if phase.gold_id is None:
        raise NotAllowed(f"{phase} has no gold yet, so it cannot take runs.")


def require_may_submit(team: Team, phase: Phase, now: datetime) -> None:
    if not team.is_approved:
        raise NotAllowed("An organizer has to approve your team before it can submit.")
    if not team.has_accepted_terms:
        raise NotAllowed("Your team has to accept the task's terms before it can submit.")
    require_open(team, phase, now)
    if blind := embargoed_by(phase):
        raise NotAllowed(f"{phase} uses the test set of {blind}, so it takes no runs before that opens.")
    allowance(team, phase, now).require_room()


def require_open(team: Team, phase: Phase, now: datetime) -> None:
    state = phase.state_for(team, now)
    if state == Phase.State.UPCOMING:
        raise NotAllowed(f"{phase} opens {written(phase.opens_at, phase.time_zone)}.")
    if state == Phase.State.PUBLISHED:
        raise NotAllowed(f"The results of {phase} are published, so it is closed.")
    if state == Phase.State.CLOSED and (deadline := phase.deadline_for(team)):
        raise NotAllowed(f"The deadline of {phase} was {written(deadline, phase.time_zone)}.")


def open_phases(team: Team) -> list[Phase]:
    """The nearest deadline first: a team with an extension means that phase, not the one after it."""
    phases = team.task.phases.exclude(gold=None).order_by(F("deadline").asc(nulls_last=True), "-opens_at")
    return [phase for phase in phases.with_state() if phase.state_for(team, arrived_at()) == Phase.State.OPEN]
