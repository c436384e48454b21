"""The Celery app. A message carries only a job's id, so losing or repeating one does no harm."""

import logging
from functools import cache

from celery import Celery
from django.conf import settings
from kombu.exceptions import KombuError

log = logging.getLogger(__name__)
RUN_JOB = "nerboard.run_job"


@cache
def celery_app() -> Celery:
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


def send(job_id: int, queue: str) -> bool:
    """Tell the workers about a job. If the broker is down, the sweep does so later."""
    try:
        celery_app().send_task(RUN_JOB, args=[job_id], queue=queue)
    except (KombuError, OSError) as error:
        log.warning("job %s waits for the broker (%s)", job_id, type(error).__name__)
        return False
    return True


def answers() -> bool:
    try:
        with celery_app().connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except (KombuError, OSError):
        return False
    return True
