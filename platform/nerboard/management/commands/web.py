import contextlib
import socket
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from nerboard.serving.supervisor import Supervisor, interrupt_on_stop_signals
from nerboard.serving.web import DEFAULT_PROCESSES, listen, web_services


class Command(BaseCommand):
    help = "Run the web server alone."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--bind", default="127.0.0.1:8000", metavar="HOST:PORT")
        parser.add_argument("--processes", type=int, default=DEFAULT_PROCESSES)

    def handle(self, *args: Any, bind: str, processes: int, **options: Any) -> None:
        if processes < 1:
            raise CommandError("--processes must be 1 or more.")
        interrupt_on_stop_signals()
        with (
            contextlib.suppress(KeyboardInterrupt),
            _listener(bind) as listener,
            Supervisor(web_services(listener, processes)) as supervisor,
        ):
            supervisor.watch()


def _listener(bind: str) -> socket.socket:
    host, _, port = bind.rpartition(":")
    if not port.isdecimal():
        raise CommandError("--bind takes HOST:PORT, such as 127.0.0.1:8000 or [::1]:8000.")
    return listen(host.strip("[]"), int(port), "Choose another with --bind.")
