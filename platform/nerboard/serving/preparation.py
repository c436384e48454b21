"""Brings the database up to date before a command uses it."""

import fcntl
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from nerboard import storage
from nerboard.accounts.models import User

ADMINISTRATOR = "admin"
MIGRATION_LOCK = 0x6E6572  # any number that other programs on the database do not use


def has_tables() -> bool:
    return User._meta.db_table in connection.introspection.table_names()


def require_private_storage() -> None:
    """Refuse to start on a storage that takes no file, or that would show the gold to anyone."""
    variable = "STORAGE_URL" if settings.HAS_OBJECT_STORE else "NERBOARD_DATA"
    try:
        with storage.trial_file() as name:
            is_public = default_storage.is_public(name)  # type: ignore[attr-defined]
    except OSError as error:
        raise CommandError(f"The storage of {variable} cannot be used ({error.strerror or error}).") from None
    if is_public:
        raise CommandError(f"The bucket of {variable} can be read without a key. Make it private.")


@contextmanager
def _migration_lock() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with (settings.DATA / "migration.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:  # the machines may share no folder
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])


def migrate() -> None:
    with _migration_lock():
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
