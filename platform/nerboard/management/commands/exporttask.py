from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from nerboard.bundles.exporting import export_bundle
from nerboard.management.base import SiteCommand, task_named


class Command(SiteCommand):
    help = "Write a task as a bundle for importtask. It holds the gold, but no team or run."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("file", type=Path, metavar="FILE.zip")

    def handle(self, *args: Any, slug: str, file: Path, **options: Any) -> None:
        if file.suffix.lower() != ".zip":
            raise CommandError(f"A bundle is written as a zip, so end its name in .zip: {file}")
        content = export_bundle(task_named(slug), None)
        file.touch(mode=0o600)
        file.write_bytes(content)
        self.stdout.write(f"Wrote {file}. It holds the gold, so keep it private.")
