import os
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from nerboard.children import end_with_parent
from nerboard.serving.web import WebServer


class Command(BaseCommand):
    help = "Run the web server alone."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--bind", default="127.0.0.1:8000", metavar="HOST:PORT")
        parser.add_argument("--processes", type=int, default=min(os.cpu_count() or 1, 4))

    def handle(self, *args: Any, bind: str, processes: int, **options: Any) -> None:
        end_with_parent()
        WebServer(bind, processes).run()
