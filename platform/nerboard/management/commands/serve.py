import contextlib
import http.client
import json
import socket
import time
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser

from nerboard.demo.loading import load_demo
from nerboard.environment import url_host
from nerboard.jobs.models import Heartbeat, Queue
from nerboard.jobs.sweep import keep_sweeping
from nerboard.jobs.worker import served_queues, work
from nerboard.serving import preparation
from nerboard.serving.supervisor import Service, Supervisor, interrupt_on_stop_signals
from nerboard.serving.web import bound_address, listen, web_services

# Rescoring a whole phase is the one job that a second core halves.
WORKERS = [Queue.SCORE, Queue.BULK, Queue.BULK, Queue.TRAIN]


class Command(BaseCommand):
    help = "Migrate, then run the web server, the workers and the scheduler until Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--host", default="127.0.0.1", help="the address to listen on (default: loopback)"
        )
        parser.add_argument("--demo", action="store_true", help="add three synthetic tasks")

    def handle(self, *args: Any, host: str, port: int, demo: bool, **options: Any) -> None:
        listener = listen(host, port, "Choose another with --port or --host.")
        port, is_on_all = listener.getsockname()[1], bound_address(listener).is_unspecified
        address = ("127.0.0.1" if is_on_all else host, port)
        if not settings.HAS_PUBLIC_URL:
            settings.SITE_URL = f"http://{url_host(socket.gethostname() if is_on_all else host)}:{port}"
        interrupt_on_stop_signals()
        with contextlib.suppress(KeyboardInterrupt), listener:
            self.prepare()
            services = [
                *web_services(listener),
                *map(_worker_service, WORKERS),
                Service("scheduler", keep_sweeping),
            ]
            with Supervisor(services) as supervisor:
                if demo:
                    load_demo()
                while not _has_started(*address):
                    supervisor.restart_exited()
                    time.sleep(0.1)
                self.say(
                    f"nerboard is running at {settings.SITE_URL}/ with its data in {settings.DATA}\n"
                    "Press Ctrl-C to stop."
                )
                supervisor.watch()

    def prepare(self) -> None:
        preparation.require_private_storage()
        preparation.migrate()
        Heartbeat.objects.all().delete()  # those of an earlier start would pass for ours
        if notice := preparation.create_first_administrator():
            self.say(notice)

    def say(self, text: str) -> None:
        self.stdout.write(text + "\n")
        self.stdout.flush()


def _worker_service(queue: Queue) -> Service:
    # The worker that scores new runs keeps its golds, so that teams do not wait for them to be loaded.
    return Service(f"worker --queues {queue}", partial(work, [queue], is_replaceable=queue == Queue.BULK))


def _has_started(host: str, port: int) -> bool:
    """Whether the web server, the broker and all workers answer, however full the disk is."""
    if not served_queues().issuperset(WORKERS):
        return False  # asked now, the web server would log its 503 as an error
    with contextlib.closing(http.client.HTTPConnection(host, port, timeout=5)) as connection:
        try:
            connection.request("GET", "/healthz", headers={"Host": "localhost"})
            health = json.load(connection.getresponse())
            return all([health["broker"], *health["workers"].values()])
        except (OSError, ValueError, http.client.HTTPException):
            return False
