from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from nerboard.backups.restoring import restore
from nerboard.competitions.models import Task
from nerboard.management.base import SiteCommand
from nerboard.runs.models import Run
from nerscore import counted


class Command(SiteCommand):
    help = "Fill an empty site from a backup, before you start it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        restore(file)
        tasks, runs = counted(Task.objects.count(), "task"), counted(Run.objects.count(), "run")
        self.stdout.write(f"Restored {tasks} with {runs}.")
