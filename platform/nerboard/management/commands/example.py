from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from nerboard.demo.example import example_files


class Command(BaseCommand):
    help = "Write a synthetic gold, training data and runs, for the tutorial."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, help="a new or empty folder")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # A user's own gold may well have one of these names.
            if any(folder.iterdir()):
                raise CommandError(f"{folder} is not empty. Name a new folder.")
            for name, content in example_files().items():
                (folder / name).write_bytes(content)
                self.stdout.write(f"Wrote {folder / name}")
        except OSError as error:
            raise CommandError(str(error)) from None
