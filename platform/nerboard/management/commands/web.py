import os
import socket
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from nerboard.children import end_with_parent
from nerboard.serving.web import listen, serve


class Command(BaseCommand):
    help = "Run the web server alone."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--bind", default="127.0.0.1:8000", metavar="HOST:PORT")
        parser.add_argument("--processes", type=int, default=min(os.cpu_count() or 1, 4))

    def handle(self, *args: Any, bind: str, processes: int, **options: Any) -> None:
        if processes < 1:
            raise CommandError("--processes must be 1 or more.")
        end_with_parent()
        with _listener(bind) as listener:
            serve(listener, processes)


def _listener(bind: str) -> socket.socket:
    if bind.startswith("fd://"):  # inherited from `serve`
        return socket.socket(fileno=int(bind.removeprefix("fd://")))
    host, _, port = bind.rpartition(":")
    if not port.isdecimal():
        raise CommandError("--bind takes HOST:PORT, such as 127.0.0.1:8000 or [::1]:8000.")
    return listen(host.strip("[]"), int(port), "Choose another with --bind.")
