"""The folder that holds a site's state."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path


def path() -> Path:
    return Path(os.environ.get("NERBOARD_DATA") or "nerboard-data").expanduser().resolve()


def sqlite_file() -> Path:
    return path() / "nerboard.sqlite3"


def has_site() -> bool:
    """Whether the folder holds what the other settings leave to it: the database, the files or neither."""
    if not os.environ.get("DATABASE_URL"):
        return sqlite_file().exists()
    return bool(os.environ.get("STORAGE_URL") or secret_key())


def secret_key() -> str:
    """The generated key, or nothing before the folder exists."""
    file = path() / "secret-key"
    return file.read_text() if file.exists() else ""


def create() -> None:
    path().mkdir(mode=0o700, parents=True, exist_ok=True)
    if secret_key():
        return
    with tempfile.NamedTemporaryFile("w", dir=path()) as draft:
        draft.write(secrets.token_urlsafe(50))
        draft.flush()
        os.fsync(draft.fileno())
        # A link never replaces a file, so processes that start together agree on one key.
        with contextlib.suppress(FileExistsError):
            os.link(draft.name, path() / "secret-key")
