from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from nerboard.bundles.importing import import_bundle, warnings_after_import
from nerboard.bundles.reading import read_bundle
from nerboard.management.base import SiteCommand


class Command(SiteCommand):
    help = "Create a public task from a bundle: a folder or zip with a task.toml. It trains nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("bundle", type=Path)
        parser.add_argument("--slug", default="", help="the task's address, in place of the bundle's own")
        parser.add_argument("--draft", action="store_true", help="show it to administrators only")

    def handle(self, *args: Any, bundle: Path, slug: str, draft: bool, **options: Any) -> None:
        task = import_bundle(read_bundle(bundle, str(bundle), slug), None, publish=not draft)
        for warning in warnings_after_import(task):
            self.stderr.write(f"Warning: {warning}")
        for phase in task.phases.all():
            for each in phase.evaluation_list:
                if each.gold:
                    self.stdout.write(f"{each}: {each.gold.counts}")
        self.stdout.write(f"Imported {task.get_absolute_url()}{' as a draft' if draft else ''}.")
