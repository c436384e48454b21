from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from nerboard.jobs.models import Queue
from nerboard.jobs.worker import work


class Command(BaseCommand):
    help = "Run one Celery worker, which takes one job at a time."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queues", nargs="+", choices=Queue.values, required=True)

    def handle(self, *args: Any, queues: list[str], **options: Any) -> None:
        work(queues)
