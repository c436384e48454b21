"""The one wrapper that runs every job: claim it, keep its lease, store its result once."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import Error as DatabaseFailure
from django.db import close_old_connections, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from nerboard.jobs.kinds import KINDS
from nerboard.jobs.models import Job, Timing
from nerboard.outages import is_outage

log = logging.getLogger(__name__)

LEASE = timedelta(seconds=20)
RENEW_SECONDS = 2.0
AFTER_OUTAGE = timedelta(seconds=5)
MAX_FAILURES = 4

# Set once the worker is told to stop. A job that does not end soon is handed back, at no cost to it.
stopping = threading.Event()


class Superseded(Exception):
    """The job was cancelled, or its lease ran out and another attempt took over."""


class Attempt:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.subject = job.subject
        self.lost = threading.Event()
        self.started = time.monotonic()

    def held(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, state=Job.State.RUNNING, attempts=self.job.attempts)

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """The transaction that stores the result. Only the attempt that holds the job gets in."""
        with transaction.atomic():
            if not self.held().delete()[0]:
                raise Superseded
            yield
            Timing.record(self.job.kind, time.monotonic() - self.started)

    def finish(self) -> None:
        """End a job that has stored its work step by step."""
        with self.finishing():
            pass

    @contextmanager
    def renewing(self) -> Iterator[None]:
        done = threading.Event()
        threading.Thread(target=self._renew_until, args=[done], daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def _renew_until(self, done: threading.Event) -> None:
        while not done.wait(RENEW_SECONDS):
            try:
                if stopping.is_set():
                    self.postpone(timedelta())
                if not self.held().update(due_at=timezone.now() + LEASE):
                    self.lost.set()
                    return
            except DatabaseFailure:
                log.warning("%s could not renew its lease", self.job)
            finally:
                connection.close()

    @transaction.atomic
    def fail(self, error: str) -> None:
        """Make the job wait for its back-off, or give it up after its last attempt."""
        job, kind = self.job, KINDS[self.job.kind]
        job.failures, job.error = job.failures + 1, error
        if job.failures < MAX_FAILURES:
            self.postpone(kind.retry_after * job.failures)
        elif self.held().update(state=Job.State.FAILED, failures=job.failures, error=error):
            log.error("%s failed for good", job)
            kind.give_up(job)

    def postpone(self, delay: timedelta) -> None:
        due_at = timezone.now() + delay
        self.held().update(
            state=Job.State.WAITING, due_at=due_at, failures=self.job.failures, error=self.job.error
        )


@transaction.atomic
def claim(job_id: int) -> Attempt | None:
    claimed = (
        Job.objects.ready()
        .filter(pk=job_id)
        .update(state=Job.State.RUNNING, attempts=F("attempts") + 1, due_at=timezone.now() + LEASE)
    )
    return Attempt(Job.objects.get(pk=job_id)) if claimed else None


def run_next(queue: str) -> None:
    """Run the job whose turn it is, if there is one."""
    in_turn = Job.objects.ready().filter(queue=queue).order_by("turn", "pk").values_list("pk", flat=True)
    while (job_id := in_turn.first()) and not stopping.is_set():
        if run_job(job_id):
            return


def run_job(job_id: int) -> bool:
    """Whether the job was ready, and no other worker got it first."""
    attempt = claim(job_id)
    if attempt is None:
        return False
    try:
        with attempt.renewing():
            KINDS[attempt.job.kind].work(attempt)
    except Superseded:
        log.info("%s was cancelled, handed back or taken over", attempt.job)
    except Exception as error:
        log.exception("%s did not finish", attempt.job)
        if not connection.in_atomic_block:
            close_old_connections()
        if is_outage(error) or stopping.is_set():  # a supervisor may have stopped its child process too
            attempt.postpone(AFTER_OUTAGE)  # however long it lasts, it is not the job's fault
        else:
            attempt.fail(type(error).__name__)
    return True
