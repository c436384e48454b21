import contextlib
import time
from typing import Any

from django.core.management.base import BaseCommand

from nerboard.children import end_with_parent
from nerboard.jobs.sweep import sweep

ROUND_SECONDS = 2


class Command(BaseCommand):
    help = "Recover lost jobs and publish results that are due, every few seconds."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        end_with_parent()
        with contextlib.suppress(KeyboardInterrupt):
            while True:
                sweep()
                time.sleep(ROUND_SECONDS)
