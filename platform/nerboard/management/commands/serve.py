import contextlib
import http.client
import json
import os
import signal
import socket
import time
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.db import connections

from nerboard.demo.loading import load_demo
from nerboard.environment import url_host
from nerboard.jobs.models import Heartbeat, Queue
from nerboard.serving import preparation
from nerboard.serving.supervisor import Supervisor
from nerboard.serving.web import bound_address, listen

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
        os.environ["NERBOARD_OWN_URL"] = (
            f"http://{url_host(socket.gethostname() if is_on_all else host)}:{port}"
        )
        if not settings.HAS_PUBLIC_URL:
            settings.SITE_URL = os.environ["NERBOARD_OWN_URL"]
        os.environ["NERBOARD_DATA"] = str(settings.DATA)
        for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal_number != signal.SIGHUP or signal.getsignal(signal_number) != signal.SIG_IGN:
                signal.signal(signal_number, signal.default_int_handler)

        commands = [
            ["web", "--bind", f"fd://{listener.fileno()}"],
            *(["worker", "--queues", queue] for queue in WORKERS),
            ["scheduler"],
        ]
        with contextlib.suppress(KeyboardInterrupt), listener:
            self.prepare()
            with Supervisor(commands, listener.fileno()) as supervisor:
                if demo:
                    load_demo()
                connections.close_all()
                while not _has_started(*address):
                    supervisor.restart_exited()
                    time.sleep(0.1)
                self.say(
                    f"nerboard is running at {settings.SITE_URL}/ with its data in {settings.DATA}\n"
                    "Press Ctrl-C to stop."
                )
                while True:
                    time.sleep(1)
                    supervisor.restart_exited()

    def prepare(self) -> None:
        preparation.require_private_storage()
        preparation.migrate()
        Heartbeat.objects.all().delete()  # those of an earlier start would pass for ours
        if notice := preparation.create_first_administrator():
            self.say(notice)

    def say(self, text: str) -> None:
        self.stdout.write(text + "\n")
        self.stdout.flush()


def _has_started(host: str, port: int) -> bool:
    """Whether the web server, the broker and all workers answer, however full the disk is."""
    with contextlib.closing(http.client.HTTPConnection(host, port, timeout=5)) as connection:
        try:
            connection.request("GET", "/healthz", headers={"Host": "localhost"})
            health = json.load(connection.getresponse())
            return all([health["broker"], *health["workers"].values()])
        except (OSError, ValueError, http.client.HTTPException):
            return False
