from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.http import Http404

import nerscore
from nerboard.backups.tables import BackupError
from nerboard.cli import STARTS_A_SITE
from nerboard.competitions.models import Task
from nerboard.errors import NotAllowed
from nerboard.serving import preparation


class SiteCommand(BaseCommand):
    """Brings the database up to date, and reports a user's mistake without a traceback."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> Any:
        command = type(self).__module__.rpartition(".")[2]
        if command in STARTS_A_SITE:
            preparation.require_private_storage()
        elif not preparation.has_tables():
            raise CommandError("The database holds no site. Check DATABASE_URL and NERBOARD_DATA.")
        preparation.migrate()
        try:
            return super().execute(*args, **options)
        except ValidationError as error:
            raise CommandError(
                " ".join(f"{name}: {texts[0]}" for name, texts in error.message_dict.items())
            ) from None
        except (NotAllowed, BackupError, nerscore.Refusal, Http404, OSError) as error:
            raise CommandError(str(error)) from None


def task_named(slug: str) -> Task:
    if task := Task.objects.filter(slug=slug).first():
        return task
    raise CommandError(
        f"No task has the slug {slug!r}. There are: {', '.join(each.slug for each in Task.objects.all())}"
    )
