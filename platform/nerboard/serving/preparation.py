"""Brings the database up to date before a command uses it."""

import fcntl
import secrets

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from nerboard.accounts.models import User

ADMINISTRATOR = "admin"


def has_tables() -> bool:
    return User._meta.db_table in connection.introspection.table_names()


def migrate() -> None:
    with (settings.DATA / "migration.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)
        call_command("createcachetable", verbosity=0)


def create_first_administrator() -> str:
    """Return the notice with the generated password, or nothing if the site has been set up before."""
    if (
        User.objects.filter(is_superuser=True).exists()
        or User.objects.filter(username=ADMINISTRATOR).exists()
    ):
        return ""
    password = secrets.token_urlsafe(12)
    User.objects.create_superuser(ADMINISTRATOR, password=password)
    advice = f"Shown only now. `nerboard changepassword {ADMINISTRATOR}` sets a new one."
    return f"Administrator: {ADMINISTRATOR}\nPassword: {password}\n{advice}\n"
