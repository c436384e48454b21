"""Fills an empty site from a backup, which may come from an earlier release or another database."""

import json
import re
import zipfile
import zlib
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from nerboard import storage
from nerboard.accounts.models import LegalPage, User
from nerboard.backups import tables
from nerboard.backups.tables import BackupError
from nerboard.competitions.models import Task
from nerboard.serving import preparation

STORED_FILE = re.compile(r"files/(\d+/\w+)")


def restore(source: Path) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            migrations = _migrations_of(json.loads(archive.read(tables.MANIFEST)))
            _require_empty_site()
            _restore_files(archive)
            _restore_tables(archive, migrations)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError):
        raise BackupError(f"{source} is not a complete nerboard backup. Nothing was restored.") from None
    preparation.migrate()


def _migrations_of(manifest: dict[str, Any]) -> list[tuple[str, str]]:
    migrations = [(app, name) for app, name in manifest["migrations"]]
    known = MigrationLoader(None, replace_migrations=False).graph.nodes
    if manifest["format"] > tables.FORMAT or not all(migration in known for migration in migrations):
        raise BackupError(
            f"The backup is from nerboard {manifest['nerboard']}. Upgrade to that release first."
        )
    return migrations


def _require_empty_site() -> None:
    # The administrator that a first start generates is no data until someone has signed in as it.
    people = User.objects.exclude(username=preparation.ADMINISTRATOR, last_login=None)
    if Task.objects.exists() or people.exists() or LegalPage.objects.exists():
        raise BackupError(
            "This site has data, and restore overwrites nothing. Point NERBOARD_DATA at a new folder and, "
            "if you use it, DATABASE_URL at an empty database."
        )


def _restore_files(archive: zipfile.ZipFile) -> None:
    for member in archive.namelist():
        if not (match := STORED_FILE.fullmatch(member)):
            continue
        name, content = match[1], archive.read(member)
        # The file is there already when only the database moves, or when a restore was interrupted.
        if not default_storage.exists(name):
            default_storage.save(name, ContentFile(content))
        elif storage.load(name) != content:
            storage.repair(name, content)


def _restore_tables(archive: zipfile.ZipFile, migrations: list[tuple[str, str]]) -> None:
    """Build the tables as they were at the backup, so that later migrations carry the rows forward."""
    executor = MigrationExecutor(connection)
    _drop_tables([*connection.introspection.django_table_names(only_existing=True), "django_migrations"])
    executor.loader.build_graph()
    models = tables.models_of(executor.migrate(migrations).apps)
    with transaction.atomic(), connection.cursor() as cursor:
        for model in models:
            _restore_rows(archive, model)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _drop_tables(names: list[str]) -> None:
    with connection.schema_editor() as editor:
        for name in names:
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(name)})


def _restore_rows(archive: zipfile.ZipFile, model: type[Model]) -> None:
    columns = tables.columns_of(model)
    with archive.open(tables.member_of(model)) as member:
        names = json.loads(member.readline())
        while lines := list(islice(member, 500)):
            rows = (zip(names, json.loads(line), strict=True) for line in lines)
            model._base_manager.bulk_create(
                model(**{name: columns[name].to_python(value) for name, value in row}) for row in rows
            )
