"""The one way in for a run, from the form, the API, an organizer or a baseline."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import F

from nerboard.accounts.models import User
from nerboard.competitions.access import embargoed_by
from nerboard.competitions.models import Evaluation, Phase, Team, Track
from nerboard.competitions.uploads import Incoming, store_upload
from nerboard.errors import NotAllowed
from nerboard.pages.arrival import arrived_at
from nerboard.pages.zones import format_moment
from nerboard.runs.models import Run
from nerboard.runs.quotas import require_any_room, require_room
from nerboard.runs.scoring import SCORE


def accept_run(incoming: Incoming, team: Team, evaluation: Evaluation, track: Track, **options: Any) -> Run:
    return accept_runs({evaluation: incoming}, team, track, **options)[0]


def accept_runs(
    files: Mapping[Evaluation, Incoming],
    team: Team,
    track: Track,
    *,
    name: str = "",
    user: User | None = None,
    by_organizers: bool = False,
) -> list[Run]:
    """A queued run for each of these subtasks of one phase, or none at all.

    Organizers are not held to the deadline or the quota.
    """
    received_at, phase = arrived_at(), next(iter(files)).phase

    def require_allowed(phase: Phase) -> None:
        evaluations = [phase.evaluation_of(each.subtask_id) for each in files]
        require_gold(evaluations)
        if not by_organizers:
            require_may_submit(team, phase, received_at)
            require_room(team, evaluations, received_at)

    require_allowed(phase)  # before a byte is stored, and again under the lock
    with ExitStack() as stack:
        runs = [
            Run(
                task=team.task,
                team=team,
                phase=phase,
                subtask=evaluation.subtask,
                track=track,
                name=name,
                column=incoming.column,
                submitted_by=user,
                received_at=received_at,
                by_organizers=by_organizers,
                **stack.enter_context(store_upload(team.task, incoming)),
            )
            for evaluation, incoming in files.items()
        ]
        with transaction.atomic():
            require_allowed(_lock(phase, [each.subtask_id for each in files]))
            Run.objects.bulk_create(runs)
            SCORE.enqueue([run.pk for run in runs], team.task_id, team_id=team.pk)
            for run in runs if by_organizers and user else []:
                team.task.log(user, f"Uploaded {run} for {team}")
    return runs


def _lock(phase: Phase, subtask_ids: list[int]) -> Phase:
    """The phase, read afresh under its lock. The checks need only its golds' ids, so no gold is loaded."""
    locked = Phase.objects.locked(phase.pk, subtask_ids)
    locked.task, locked.evaluation_list = phase.task, list(locked.evaluations.all())
    return locked


def require_gold(evaluations: Sequence[Evaluation]) -> None:
    for each in evaluations:
        if each.gold_id is None:
            raise NotAllowed(f"{each} has no gold yet, so it cannot take runs.")


def require_may_send_zip(team: Team, phase: Phase, now: datetime) -> None:
    """What can be checked before a zip is unpacked: that some subtask of the phase would take a run."""
    require_gold(phase.evaluations_with_gold or phase.evaluation_list)
    require_may_submit(team, phase, now)
    require_any_room(team, phase.evaluations_with_gold, now)


def require_may_submit(team: Team, phase: Phase, now: datetime) -> None:
    if not team.is_approved:
        raise NotAllowed("An organizer has to approve your team before it can submit.")
    if not team.has_accepted_terms:
        raise NotAllowed("Your team has to accept the task's terms before it can submit.")
    require_open(team, phase, now)
    if blind := embargoed_by(phase):
        raise NotAllowed(f"{phase} uses the test set of {blind}, so it takes no runs before that opens.")


def require_open(team: Team, phase: Phase, now: datetime) -> None:
    state = phase.state_for(team, now)
    if state == Phase.State.UPCOMING:
        raise NotAllowed(f"{phase} opens {format_moment(phase.opens_at, phase.time_zone)}.")
    if state == Phase.State.PUBLISHED:
        raise NotAllowed(f"The results of {phase} are published, so it is closed.")
    if state == Phase.State.CLOSED and (deadline := phase.deadline_for(team)):
        raise NotAllowed(f"The deadline of {phase} was {format_moment(deadline, phase.time_zone)}.")


def open_phases(team: Team) -> list[Phase]:
    """The phases that take the team's runs, nearest deadline first: one with an extension means that."""
    phases = team.task.phases.with_gold().order_by(F("deadline").asc(nulls_last=True), "-opens_at")
    return [phase for phase in phases.with_state() if phase.state_for(team, arrived_at()) == Phase.State.OPEN]
