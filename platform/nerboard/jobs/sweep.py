"""The scheduler's round. It recovers what a crash or a lost message left behind."""

import logging

from django.db import close_old_connections, transaction
from django.utils import timezone

from nerboard.jobs.attempts import Attempt
from nerboard.jobs.kinds import CHORES, RESEND_AFTER, send_all
from nerboard.jobs.models import Job, Queue

log = logging.getLogger(__name__)

# Only the head of a queue is sent again, or a long backlog would flood the broker with repeats.
RESEND_AT_MOST = 100


def end_expired_leases() -> None:
    expired = Job.objects.filter(state=Job.State.RUNNING, due_at__lte=timezone.now())
    for job in expired:
        with transaction.atomic():
            if expired.select_for_update().filter(pk=job.pk).exists():
                log.warning("%s lost its worker", job)
                Attempt(job).fail("The worker stopped")


def resend_waiting_jobs() -> None:
    now = timezone.now()
    for queue in Queue:
        waiting = Job.objects.filter(state=Job.State.WAITING, queue=queue)
        overdue = [job for job in waiting.order_by("pk")[:RESEND_AT_MOST] if job.due_at <= now]
        if overdue:
            waiting.filter(pk__in=[job.pk for job in overdue]).update(due_at=now + RESEND_AFTER)
            send_all(overdue)


def sweep() -> None:
    for step in (end_expired_leases, resend_waiting_jobs, *CHORES):
        close_old_connections()
        try:
            step()
        except Exception:
            log.exception("%s failed; the next round tries again", step.__name__)
