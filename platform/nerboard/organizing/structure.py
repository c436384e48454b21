"""Changes to a task's phases, subtasks, tracks and organizers."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from nerboard import storage
from nerboard.accounts.models import User
from nerboard.competitions.models import Gold, Phase, Subtask, Task, Team, Track
from nerboard.errors import NotAllowed
from nerboard.jobs.models import Job
from nerboard.pages.zones import format_moment
from nerboard.results.models import RevisionPart
from nerboard.runs.models import Run, Score
from nerboard.runs.work import RESCORE, SCORE
from nerboard.training.work import BASELINE


@transaction.atomic
def delete_phase(phase: Phase, organizer: User) -> None:
    _cancel_scoring(phase.runs.all())  # first, since a worker locks its job before the phase
    phase = Phase.objects.locked(phase.pk)
    if phase.published_at:
        raise NotAllowed(f"The results of {phase} are published, so it stays.")
    _delete_house_runs(phase.runs.all(), phase)
    files = [name for gold in phase.golds.all() for name in gold.stored_names()]
    phase.task.log(organizer, f"Deleted phase {phase}")
    phase.delete()
    transaction.on_commit(lambda: storage.discard(*files))


@transaction.atomic
def delete_track(track: Track, organizer: User) -> None:
    _cancel_scoring(track.runs.all())
    _lock_with_phases(track.task)
    if not track.task.tracks.exclude(pk=track.pk).exists():
        raise NotAllowed("A task needs at least one track.")
    parts = RevisionPart.objects.filter(revision__phase__task=track.task)
    if track.runs.filter(phase__published_at__isnull=False).exists() or any(
        entry.track_id == track.pk for part in parts for entry in part.entries
    ):
        raise NotAllowed(f"{track} is part of published results, so it stays.")
    _delete_house_runs(track.runs.all(), track)
    track.task.log(organizer, f"Deleted track {track}")
    track.delete()


@transaction.atomic
def delete_subtask(subtask: Subtask, organizer: User) -> None:
    """Remove it with its golds, data and baselines, unless teams have runs in it."""
    task = subtask.task
    _cancel_scoring(subtask.runs.all())
    Job.objects.filter(kind=BASELINE.name, subject__in=subtask.baselines.values("pk")).delete()
    _lock_with_phases(task)
    if not task.subtasks.exclude(pk=subtask.pk).exists():
        raise NotAllowed("A task needs at least one subtask.")
    if RevisionPart.objects.filter(subtask=subtask).exists():
        raise NotAllowed(f"{subtask} is part of published results, so it stays.")
    if overall := subtask.overalls.first():
        raise NotAllowed(f"{subtask} counts for the overall board {overall}. Take it out of that first.")
    _delete_house_runs(subtask.runs.all(), subtask)
    files = [name for gold in subtask.golds.all() for name in gold.stored_names()]
    files += [name for dataset in subtask.datasets.all() for name in (dataset.file, dataset.arrays)]
    files += subtask.baselines.values_list("model", flat=True)
    task.log(organizer, f"Deleted subtask {subtask}")
    task.subtasks.filter(pk=subtask.pk).delete()
    transaction.on_commit(lambda: storage.discard(*files))


def lacking_golds(earlier: Phase, later: Phase) -> list[Gold]:
    """The earlier phase's newest golds of the subtasks that have none in the later one."""
    used = {each.subtask_id for each in later.evaluations_with_gold}
    lacking = [each for each in earlier.evaluation_list if each.subtask_id not in used]
    return [each.newest_gold for each in lacking if each.newest_gold]


def _lock_with_phases(task: Task) -> None:
    task.lock()
    for phase_id in task.phases.order_by("pk").values_list("pk", flat=True):
        Phase.objects.lock(phase_id)


def _cancel_scoring(runs: QuerySet[Run]) -> None:
    """Waits for a worker that is storing a score, and keeps the others from doing so."""
    Job.objects.filter(kind__in=[SCORE.name, RESCORE.name], subject__in=runs.values("pk")).delete()


def _delete_house_runs(runs: QuerySet[Run], owner: Phase | Subtask | Track) -> None:
    if runs.filter(team__kind=Team.Kind.PARTICIPANT).exists():
        raise NotAllowed(f"Teams have submitted runs to {owner}, so it stays.")
    house_runs = runs.exclude(team__kind=Team.Kind.PARTICIPANT)
    arrays = Score.objects.filter(run__in=house_runs).values_list("arrays", flat=True)
    files = [*house_runs.values_list("file", flat=True), *arrays]
    _cancel_scoring(house_runs)
    house_runs.delete()
    transaction.on_commit(lambda: storage.discard(*files))


@transaction.atomic
def extend_deadline(phase: Phase, team: Team, deadline: datetime | None, organizer: User) -> None:
    """Give one team a later deadline or, with none, take its extension back."""
    phase = Phase.objects.locked(phase.pk)
    if phase.published_at:
        raise NotAllowed(
            "The results are published. You can still upload a run for the team, and revise them."
        )
    if deadline is None:
        phase.extensions.filter(team=team).delete()
        phase.task.log(organizer, f"Took back the extension of team {team} in {phase}")
        return
    if phase.deadline is None or deadline <= phase.deadline:
        raise NotAllowed("An extension has to end after the phase's deadline.")
    phase.extensions.update_or_create(team=team, defaults={"deadline": deadline})
    until = format_moment(deadline, phase.time_zone)
    phase.task.log(organizer, f"Extended {phase} for team {team} until {until}")


@transaction.atomic
def add_organizer(task: Task, username: str, organizer: User) -> None:
    # By user name, since without a mail server anyone could have signed up with a colleague's address.
    user = User.objects.filter(username__iexact=username, is_active=True).first()
    if user is None:
        raise NotAllowed("No account has that user name. Your colleague has to sign up first.")
    task.lock()
    if not task.organizers.contains(user):
        task.organizers.add(user)
        task.log(organizer, "Added an organizer", about=user)


@transaction.atomic
def remove_organizer(task: Task, user: User, organizer: User) -> None:
    task.lock()
    if not task.organizers.exclude(pk=user.pk).exists():
        raise NotAllowed("A task needs at least one organizer.")
    task.organizers.remove(user)
    task.log(organizer, "Removed an organizer", about=user)
