"""A Celery worker that runs one job at a time, and the heartbeat that shows it is alive."""

import logging
import os
import threading
import time
import warnings
from collections.abc import Sequence
from datetime import timedelta

from celery.apps.worker import Worker
from celery.exceptions import SecurityWarning
from celery.signals import task_postrun, worker_shutting_down
from django.db import Error as DatabaseFailure
from django.db import close_old_connections
from django.utils import timezone

from nerboard.jobs import broker
from nerboard.jobs.attempts import run_next, stopping
from nerboard.jobs.models import Heartbeat, Job, Queue
from nerboard.jobs.scratch import remove_abandoned_folders
from nerboard.memory import peak_memory, release_memory_when_idle

log = logging.getLogger(__name__)

BEAT_SECONDS = 5
SILENT_AFTER = timedelta(seconds=30)
# A job is large if it takes the worker to so many times the memory that it started with.
MOST_GROWTH = 2
# With so many jobs ready it stays, or each of a thousand rescorings would start a worker and load the gold.
QUEUED_UP = 2


class QuietWorker(Worker):  # type: ignore[misc]
    def set_process_status(self, info: str) -> None:
        """Nothing: Celery would replace the title under which `ps` shows the queues."""


def work(queues: Sequence[str], *, is_replaceable: bool = False) -> None:
    """Take jobs until told to stop. One that a supervisor replaces ends after a large job, to free memory."""
    # Celery warns root about pickled messages; it accepts only JSON here.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    if Queue.SCORE not in queues:
        os.nice(5)  # new runs and pages come first
    release_memory_when_idle()
    app = broker.celery_app()
    app.task(name=broker.RUN_JOB)(_run_on_fresh_connection)
    worker_shutting_down.connect(lambda **_: stopping.set(), weak=False)
    if is_replaceable:
        most = MOST_GROWTH * peak_memory()
        task_postrun.connect(lambda **_: _end_above(most, queues), weak=False)
    threading.Thread(target=_beat, args=[queues], daemon=True).start()
    QuietWorker(
        app=app,
        queues=list(queues),
        pool="solo",
        concurrency=1,
        quiet=True,
        loglevel="WARNING",
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _run_on_fresh_connection(queue: str) -> None:
    close_old_connections()
    try:
        run_next(queue)
    except Exception:  # Celery would log the exception's message
        log.exception("a %s job could not be claimed or handed back", queue)


def _end_above(most_memory: int, queues: Sequence[str]) -> None:
    """End this process if it has grown past this size, unless jobs are queued up."""
    queued = Job.objects.ready().filter(queue__in=queues)[:QUEUED_UP]
    if peak_memory() > most_memory and queued.count() < QUEUED_UP:
        os._exit(0)  # it holds no job now, and the sweep replaces a message that it may have taken


def _beat(queues: Sequence[str]) -> None:
    while True:
        close_old_connections()
        try:
            for queue in queues:
                Heartbeat.objects.update_or_create(queue=queue, defaults={"seen_at": timezone.now()})
            remove_abandoned_folders()
        except DatabaseFailure:
            log.warning("the database did not take the heartbeat")
        time.sleep(BEAT_SECONDS)


def served_queues() -> set[str]:
    alive = Heartbeat.objects.filter(seen_at__gt=timezone.now() - SILENT_AFTER)
    return set(alive.values_list("queue", flat=True))
