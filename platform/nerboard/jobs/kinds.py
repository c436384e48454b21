"""Declaring and queueing jobs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING

from django.db import transaction
from django.utils import timezone

from nerboard.jobs import broker
from nerboard.jobs.models import Job, Queue

if TYPE_CHECKING:
    from nerboard.jobs.attempts import Attempt

RESEND_AFTER = timedelta(seconds=10)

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

    def enqueue(self, subjects: Iterable[int], task_id: int | None) -> None:
        """Call this inside the transaction that creates the need for the work."""
        due_at = timezone.now() + RESEND_AFTER
        jobs = Job.objects.bulk_create(
            Job(kind=self.name, subject=subject, task_id=task_id, queue=self.queue, due_at=due_at)
            for subject in subjects
        )
        transaction.on_commit(lambda: send_all(jobs))

    def cancel(self, subject: int) -> None:
        """A worker that holds the job notices at its next renewal, and can no longer store a result."""
        Job.objects.filter(kind=self.name, subject=subject).delete()


def send_all(jobs: Iterable[Job]) -> None:
    for job in jobs:
        if not broker.send(job.pk, job.queue):
            return


@transaction.atomic
def retry(job: Job) -> None:
    if Job.objects.filter(pk=job.pk, state=Job.State.FAILED).delete()[0]:
        KINDS[job.kind].revive(job)
        KINDS[job.kind].enqueue([job.subject], job.task_id)


def chore(function: Callable[[], None]) -> Callable[[], None]:
    """Have the scheduler call this every few seconds. It must be safe to run twice at once."""
    CHORES.append(function)
    return function
