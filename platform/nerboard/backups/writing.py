"""Backs up a site while it runs."""

import json
import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from django.apps import apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from nerboard import storage
from nerboard.backups import tables
from nerboard.backups.tables import BackupError
from nerboard.competitions.models.data import Upload


def back_up(target: Path) -> None:
    """The target appears only when it is complete, and only its owner can read it."""
    if target.exists():
        raise BackupError(f"{target} exists. Choose another name, or delete it first.")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".nerboard-") as folder:
        draft = Path(folder) / "backup"
        draft.touch(mode=0o600)
        # An organizer may delete a file between the snapshot and its copy. The next snapshot lacks its row.
        missing = _write(draft)
        if missing:
            missing = _write(draft)
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.rename(target)
    if missing:
        raise BackupError(
            f"{target} is written, but these stored files are lost or damaged: {', '.join(missing)}"
        )


def _write(path: Path) -> list[str]:
    """Return the names of the files that rows name and the storage lacks or has damaged."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        migrations = MigrationLoader(connection).graph.leaf_nodes()
        manifest = {"format": tables.FORMAT, "nerboard": version("nerboard"), "migrations": migrations}
        archive.writestr(tables.MANIFEST, json.dumps(manifest | {"made_at": timezone.now().isoformat()}))
        with _snapshot():
            hashes = _write_tables(archive)
        return [name for name in sorted(hashes) if not _copy(name, hashes[name], archive)]


@contextmanager
def _snapshot() -> Iterator[None]:
    """All queries see one moment, and hold up no writer. `atomic` would take SQLite's write lock."""
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write_tables(archive: zipfile.ZipFile) -> dict[str, str]:
    """Return the stored files that the rows name, each with its SHA-256 if it is an upload."""
    hashes: dict[str, str] = {}
    for model in tables.models_of(apps):
        columns = tables.columns_of(model)
        files = [
            index for index, field in enumerate(columns.values()) if isinstance(field, storage.StoredName)
        ]
        with archive.open(tables.member_of(model), "w", force_zip64=True) as member:
            member.write(json.dumps(list(columns)).encode() + b"\n")
            for row in model._base_manager.order_by("pk").values_list(*columns).iterator(500):
                member.write(json.dumps(row, default=tables.as_text).encode() + b"\n")
                hashes.update((row[index], "") for index in files if row[index])
        if issubclass(model, Upload):
            hashes.update(model._base_manager.values_list("file", "sha256"))
    return hashes


def _copy(name: str, sha256: str, archive: zipfile.ZipFile) -> bool:
    try:
        archive.writestr(f"files/{name}", storage.load(name, sha256))
    except storage.DamagedFile:
        return False
    return True
