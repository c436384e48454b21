"""The scheduler's round. It recovers what a crash or a lost message left behind."""

import logging
import time
from typing import NoReturn

from django.db import close_old_connections, transaction
from django.utils import timezone

from nerboard.jobs import broker
from nerboard.jobs.attempts import Attempt
from nerboard.jobs.kinds import CHORES
from nerboard.jobs.models import Job, Queue

log = logging.getLogger(__name__)

ROUND_SECONDS = 2
# Enough to keep the workers busy until the next round.
MESSAGES_AT_MOST = 500


def end_expired_leases() -> None:
    expired = Job.objects.filter(state=Job.State.RUNNING, due_at__lte=timezone.now())
    for job in expired:
        with transaction.atomic():
            if expired.select_for_update().filter(pk=job.pk).exists():
                log.warning("%s lost its worker", job)
                Attempt(job).fail("The worker stopped")


def replace_missing_messages() -> None:
    """See that the broker holds a message for each job that is ready, and add none beyond that."""
    for queue in Queue:
        if ready := Job.objects.ready().filter(queue=queue)[:MESSAGES_AT_MOST].count():
            broker.top_up(queue, ready)


def sweep() -> None:
    for step in (end_expired_leases, replace_missing_messages, *CHORES):
        close_old_connections()
        try:
            step()
        except Exception:
            log.exception("%s failed; the next round tries again", step.__name__)


def keep_sweeping() -> NoReturn:
    while True:
        sweep()
        time.sleep(ROUND_SECONDS)
