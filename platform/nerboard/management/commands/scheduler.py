import contextlib
from typing import Any

from django.core.management.base import BaseCommand

from nerboard.jobs.sweep import keep_sweeping


class Command(BaseCommand):
    help = "Recover lost jobs and publish results that are due, every few seconds."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        with contextlib.suppress(KeyboardInterrupt):
            keep_sweeping()
