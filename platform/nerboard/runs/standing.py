"""Changing whether and where a run counts."""

from django.db import transaction
from django.utils import timezone

from nerboard.accounts.models import User
from nerboard.competitions.models import Phase, Team, Track
from nerboard.errors import NotAllowed
from nerboard.jobs.work import mail
from nerboard.pages.arrival import arrived_at
from nerboard.runs.models import Run
from nerboard.runs.scoring import SCORE
from nerboard.runs.submission import require_open


@transaction.atomic
def choose(run: Run, user: User, by_organizers: bool = False) -> None:
    phase = Phase.objects.locked(run.phase_id) if by_organizers else _open_phase_of(run)
    if phase.counting != Phase.Counting.CHOSEN:
        raise NotAllowed(f"In {phase}, teams do not choose which run counts.")
    siblings = run.team.runs.filter(phase=phase, subtask=run.subtask_id, track=run.track)
    if not siblings.standing().filter(pk=run.pk).update(chosen=True):
        raise NotAllowed("Only a valid run that is neither withdrawn nor disqualified can be chosen.")
    siblings.exclude(pk=run.pk).update(chosen=False)
    run.task.log(user, f"Chose {run} for team {run.team}")


@transaction.atomic
def withdraw(run: Run, user: User) -> None:
    _open_phase_of(run)
    if Run.objects.filter(pk=run.pk, withdrawn_at=None).update(withdrawn_at=timezone.now(), chosen=False):
        run.task.log(user, f"Withdrew {run} of team {run.team}")


def _open_phase_of(run: Run) -> Phase:
    phase = Phase.objects.locked(run.phase_id)
    require_open(run.team, phase, arrived_at())
    return phase


@transaction.atomic
def disqualify(run: Run, reason: str, organizer: User) -> None:
    Phase.objects.lock(run.phase_id, [run.subtask_id])
    Run.objects.filter(pk=run.pk).update(disqualified_for=reason)
    run.task.log(organizer, f"Disqualified {run} of team {run.team}: {reason}")


@transaction.atomic
def restore(run: Run, reason: str, organizer: User) -> None:
    Phase.objects.lock(run.phase_id, [run.subtask_id])
    Run.objects.filter(pk=run.pk).update(disqualified_for="")
    run.task.log(organizer, f"Restored {run} of team {run.team}: {reason}")


@transaction.atomic
def correct_track(run: Run, track: Track, reason: str, organizer: User) -> None:
    """Put a run in the track that it belongs in. Its file, scores and time of receipt stay as they are.

    All tracks share a quota, so that stays too. A revision keeps the run where it was published.
    """
    Phase.objects.lock(run.phase_id, [run.subtask_id])
    if not Track.objects.filter(pk=track.pk).exists():
        raise NotAllowed("That track has been deleted.")
    run = Run.objects.get(pk=run.pk)
    if run.team.kind == Team.Kind.BASELINE:
        raise NotAllowed("A baseline has a run of its own in every track.")
    if run.track == track:
        raise NotAllowed(f"Run {run.pk} is in that track already.")
    earlier, siblings = run.track, run.team.runs.filter(phase=run.phase_id, subtask=run.subtask_id)
    # The team's choice follows its run, unless it has made one for the other track.
    run.track, run.chosen = track, run.chosen and not siblings.filter(track=track, chosen=True).exists()
    run.save(update_fields=["track", "chosen"])
    run.task.log(organizer, f"Moved {run} of team {run.team} from track {earlier} to {track}: {reason}")
    mail(run.team.addresses(), "run_moved", run=run, earlier=earlier, reason=reason)


@transaction.atomic
def score_again(run: Run, organizer: User) -> None:
    """For a file that was rejected through a fault of the gold. It keeps its time of receipt."""
    Phase.objects.lock(run.phase_id, [run.subtask_id])
    if not Run.objects.filter(pk=run.pk, status=Run.Status.REJECTED).update(
        status=Run.Status.QUEUED, problems=[]
    ):
        raise NotAllowed("Only a rejected run can be scored again.")
    SCORE.enqueue([run.pk], run.task_id, team_id=run.team_id)
    run.task.log(organizer, f"Had the rejected {run} of team {run.team} scored again")
