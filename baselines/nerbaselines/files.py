"""Writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import IO

from nerbaselines.errors import BaselineError


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a failure to write into a message for the user."""
    try:
        yield
    except OSError as error:
        raise BaselineError(f"{path} cannot be written: {error.strerror}.") from None


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Writes a file whole or not at all."""
    draft = _draft(path)
    try:
        with writing(path):
            with draft.open("x+b") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def check_writable(path: Path) -> None:
    """So that a wrong path fails before the work, not after it."""
    if path.exists() and not path.is_file():
        raise BaselineError(f"{path} is not a plain file. Name a file to write.")
    with writing(path):
        draft = _draft(path)
        draft.touch(exist_ok=False)
        draft.unlink()


def _draft(path: Path) -> Path:
    return path.with_name(f".nerbaselines-{token_hex(8)}")
