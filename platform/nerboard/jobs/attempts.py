"""The one wrapper that runs every job: claim it, keep its lease, store its result once."""

import logging
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import Error as DatabaseFailure
from django.db import close_old_connections, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from nerboard.jobs.kinds import KINDS
from nerboard.jobs.models import Job

log = logging.getLogger(__name__)

LEASE = timedelta(seconds=20)
RENEW_SECONDS = 2.0
RETRY_AFTER = timedelta(seconds=2)
MAX_ATTEMPTS = 4


class Superseded(Exception):
    """The job was cancelled, or its lease ran out and another attempt took over."""


class Attempt:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.subject = job.subject
        self.lost = threading.Event()

    def held(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, state=Job.State.RUNNING, attempts=self.job.attempts)

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """The transaction that stores the result. Only the attempt that holds the job gets in."""
        with transaction.atomic():
            if not self.held().delete()[0]:
                raise Superseded
            yield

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
                if not self.held().update(due_at=timezone.now() + LEASE):
                    self.lost.set()
                    return
            except DatabaseFailure:
                log.warning("%s could not renew its lease", self.job)
            finally:
                connection.close()

    @transaction.atomic
    def fail(self, error: str) -> None:
        """Hand the job back to the sweep, or give it up after its last attempt."""
        if self.job.attempts < MAX_ATTEMPTS:
            due_at = timezone.now() + RETRY_AFTER * self.job.attempts
            self.held().update(state=Job.State.WAITING, due_at=due_at, error=error)
        elif self.held().update(state=Job.State.FAILED, error=error):
            log.error("%s failed for good", self.job)
            self.job.error = error
            KINDS[self.job.kind].give_up(self.job)


@transaction.atomic
def claim(job_id: int) -> Attempt | None:
    claimed = Job.objects.filter(pk=job_id, state=Job.State.WAITING).update(
        state=Job.State.RUNNING, attempts=F("attempts") + 1, due_at=timezone.now() + LEASE
    )
    return Attempt(Job.objects.get(pk=job_id)) if claimed else None


def run_job(job_id: int) -> None:
    attempt = claim(job_id)
    if attempt is None:
        return
    try:
        with attempt.renewing():
            KINDS[attempt.job.kind].work(attempt)
    except Superseded:
        log.info("%s was cancelled or taken over", attempt.job)
    except Exception as error:
        # An exception's message may quote the gold, so only its type and place are kept.
        place = "".join(traceback.format_tb(error.__traceback__))
        log.error("%s raised %s\n%s", attempt.job, type(error).__name__, place)
        if not connection.in_atomic_block:
            close_old_connections()
        attempt.fail(type(error).__name__)
    else:
        log.debug("%s is done", attempt.job)
