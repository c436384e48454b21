from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from nerboard.backups.writing import back_up
from nerboard.management.base import SiteCommand


class Command(SiteCommand):
    help = "Write the database and all files to one zip. The site may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        back_up(file)
        self.stdout.write(
            f"Wrote {file}. It holds gold, email addresses and password hashes: keep it private."
        )
