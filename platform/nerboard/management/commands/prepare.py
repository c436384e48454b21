from typing import Any

from nerboard.management.base import SiteCommand
from nerboard.serving.preparation import create_first_administrator


class Command(SiteCommand):
    help = "Migrate, and create the first administrator. `serve` does this by itself."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(create_first_administrator() or "The database is up to date.")
