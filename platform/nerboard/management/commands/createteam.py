import secrets
from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from nerboard.accounts.models import User
from nerboard.accounts.tokens import issue_token
from nerboard.competitions import teams
from nerboard.competitions.models import Team
from nerboard.management.base import SiteCommand, task_named


class Command(SiteCommand):
    help = "Create an approved team with an account of its own, and print its API token last."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("name")

    def handle(self, *args: Any, slug: str, name: str, **options: Any) -> None:
        with transaction.atomic():
            user = User.objects.create_user(f"team-{secrets.token_hex(4)}")
            team = teams.create_team(task_named(slug), name.strip(), user)
            team.status, team.accepted_terms = Team.Status.APPROVED, team.task.terms_digest
            team.save()
            token = issue_token(user, "createteam")
        self.stdout.write(f"Created team {team} in {slug}. Its API token:\n{token}")
