"""Private files. None has a URL: views stream them after asking who may see what."""

import hashlib
import logging
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import models

log = logging.getLogger(__name__)


class DamagedFile(OSError):
    """A stored file is lost or has changed. That is the site's fault, never its sender's."""

    def __init__(self, name: str) -> None:
        super().__init__(f"The stored file {name} is lost or damaged. Put it back from a backup.")


class StoredName(models.CharField[str, str]):
    """A column that names a stored file. Backups find the files by it."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"max_length": 80, **options})


class DurableStorage(FileSystemStorage):
    """Syncs each file to disk, so that a row that commits never names a lost file."""

    def _save(self, name: str, content: "File[Any]") -> str:
        try:
            saved: str = super()._save(name, content)  # type: ignore[misc]
            file = Path(self.path(saved))
            _sync(file)
            for folder in Path(saved).parents:
                _sync(Path(self.location) / folder)
        except OSError:
            self.delete(name)
            raise
        return saved

    def replace(self, name: str, content: "File[Any]") -> None:
        Path(self.path(self.save(f"{name}_new", content))).replace(self.path(name))

    def is_public(self, name: str) -> bool:
        return False

    def url(self, name: str | None) -> str:
        raise ValueError("Stored files have no public URL.")


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def store(task_id: int, content: bytes) -> str:
    """Keep a file of a task under a name of our own, and return that name."""
    return default_storage.save(f"{task_id}/{uuid.uuid4().hex}", ContentFile(content))


def open_file(name: str) -> "File[bytes]":
    """The file, to stream one that is too large to hold. Raises `DamagedFile`."""
    try:
        return default_storage.open(name)
    except FileNotFoundError:
        raise DamagedFile(name) from None


def load(name: str, sha256: str = "") -> bytes:
    """The file's content, checked against its hash if one is given. Raises `DamagedFile`."""
    with open_file(name) as file:
        content: bytes = file.read()
    if sha256 and hashlib.sha256(content).hexdigest() != sha256:
        raise DamagedFile(name)
    return content


def repair(name: str, content: bytes) -> None:
    """Put this content in a damaged file's place, in one step."""
    default_storage.replace(name, ContentFile(content))  # type: ignore[attr-defined]


def discard(*names: str) -> None:
    """Delete files that no row names. In an outage they stay, which costs only their space."""
    try:
        for name in filter(None, names):
            default_storage.delete(name)
    except OSError as error:
        log.warning("unused files stay in the storage (%s)", error)


@contextmanager
def discarding_on(errors: type[Exception] | tuple[type[Exception], ...], *names: str) -> Iterator[None]:
    """Discard these new files if their rows are refused. After another error the rows may have committed."""
    try:
        yield
    except errors:
        discard(*names)
        raise


def discard_task(task_id: int) -> None:
    folder = str(task_id)
    with suppress(FileNotFoundError):
        discard(*(f"{folder}/{name}" for name in default_storage.listdir(folder)[1]), folder)


@contextmanager
def trial_file() -> Iterator[str]:
    """The name of a small file that has been stored and read back. Raises `OSError` if that fails."""
    content = os.urandom(4096)
    name = default_storage.save(f"trial-{uuid.uuid4().hex}", ContentFile(content))
    try:
        load(name, hashlib.sha256(content).hexdigest())
        yield name
    finally:
        discard(name)
