"""The Celery app. A message says only that a queue has a job, so losing or repeating one does no harm."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from celery import Celery
from django.conf import settings
from kombu.exceptions import KombuError
from redis import RedisError

log = logging.getLogger(__name__)
RUN_JOB = "nerboard.run_job"
BROKER_ERRORS = (KombuError, RedisError, OSError)


@cache
def celery_app() -> Celery:
    # Celery lets these override the app's settings, and they may be meant for another program.
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        os.environ.pop(name, None)
    app = Celery("nerboard")
    app.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
    )
    if settings.REDIS_URL:
        app.conf.broker_url = settings.REDIS_URL
        app.conf.broker_transport_options = {
            "socket_connect_timeout": 2,
            "socket_timeout": 5,
            "max_retries": 0,
        }
        return app
    folder = settings.DATA / "broker"
    (folder / "messages").mkdir(parents=True, exist_ok=True)
    app.conf.broker_url = "filesystem://localhost//"
    app.conf.broker_transport = "nerboard.jobs.transport:Transport"
    app.conf.broker_transport_options = {
        "data_folder_in": str(folder / "messages"),
        "data_folder_out": str(folder / "messages"),
        "control_folder": str(folder),
        "polling_interval": 0.02,
    }
    return app


def send(queue: str, count: int) -> None:
    """Tell the workers about this many jobs. If the broker is down, the sweep does so later."""
    with _unless_down(queue):
        for _ in range(count):
            celery_app().send_task(RUN_JOB, args=[queue], queue=queue)


def top_up(queue: str, count: int) -> None:
    """Send as many messages as the queue lacks of this count."""
    with _unless_down(queue), celery_app().connection_for_write() as connection:
        connection.ensure_connection(max_retries=0)
        send(queue, count - connection.default_channel.queue_declare(queue).message_count)


@contextmanager
def _unless_down(queue: str) -> Iterator[None]:
    try:
        yield
    except BROKER_ERRORS as error:
        log.warning("the %s jobs wait for the broker (%s)", queue, type(error).__name__)


def is_reachable() -> bool:
    try:
        with celery_app().connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except BROKER_ERRORS:
        return False
    return True
