"""Declaring and queueing jobs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import Max, Min, Q
from django.utils import timezone

from nerboard.jobs import broker
from nerboard.jobs.models import Job, Queue

if TYPE_CHECKING:
    from nerboard.jobs.attempts import Attempt

KINDS: dict[str, "JobKind"] = {}
CHORES: list[Callable[[], None]] = []


@dataclass(frozen=True)
class JobKind:
    """`work` computes, then stores inside `attempt.finishing()`. `give_up` records that it never will."""

    name: str
    queue: Queue
    work: Callable[["Attempt"], None]
    give_up: Callable[[Job], None] = lambda job: None
    revive: Callable[[Job], None] = lambda job: None
    """Undoes `give_up` when an organizer tries the job again."""
    retry_after: timedelta = timedelta(seconds=2)

    def __post_init__(self) -> None:
        KINDS[self.name] = self

    def enqueue(
        self, subjects: Iterable[int], task_id: int | None, team_id: int | None = None, owner: str = ""
    ) -> None:
        """Call this inside the transaction that creates the need for the work.

        Teams take turns in a queue. So do tasks, with the jobs that are for no one team, and any other
        `owner` that is named.
        """
        owner = owner or (f"team {team_id}" if team_id else f"task {task_id}" if task_id else "site")
        fields = {"kind": self.name, "task_id": task_id, "queue": self.queue, "due_at": timezone.now()}
        jobs = Job.objects.bulk_create(
            Job(subject=subject, owner=owner, turn=turn, **fields)
            for turn, subject in enumerate(subjects, _next_turn(self.queue, owner))
        )
        transaction.on_commit(lambda: broker.send(self.queue, len(jobs)))

    def cancel(self, subject: int) -> None:
        """A worker that holds the job notices at its next renewal, and can no longer store a result."""
        Job.objects.filter(kind=self.name, subject=subject).delete()


def _next_turn(queue: Queue, owner: str) -> int:
    """The turn after the owner's last job or, if it has none, the one that is being served.

    If A has jobs at turns 7 to 99, a job of B gets turn 7, and so waits for one of them.
    """
    in_line = Job.objects.ready() | Job.objects.filter(state=Job.State.RUNNING)
    turns = in_line.filter(queue=queue).aggregate(
        served=Min("turn", default=0), own=Max("turn", filter=Q(owner=owner), default=-1)
    )
    return int(max(turns["served"], turns["own"] + 1))


@transaction.atomic
def retry(job: Job) -> None:
    if Job.objects.filter(pk=job.pk, state=Job.State.FAILED).delete()[0]:
        KINDS[job.kind].revive(job)
        KINDS[job.kind].enqueue([job.subject], job.task_id, owner=job.owner)


def chore(function: Callable[[], None]) -> Callable[[], None]:
    """Have the scheduler call this every few seconds. It must be safe to run twice at once."""
    CHORES.append(function)
    return function
