"""What a reader is told about the file that it reads."""

from typing import Literal, NamedTuple

from nerscore.schemes.scheme import Scheme
from nerscore.text import Text


class ReadOptions(NamedTuple):
    name: str
    role: Literal["gold", "run", "text"]
    # None if the scheme is to be inferred, or the format recognised.
    scheme: Scheme | None = None
    format: str | None = None
    # The text that a run must fit.
    against: Text | None = None
    # The tag column that an option names, by its heading or its number from 1. It overrides the scheme's.
    column: str | int | None = None

    @property
    def column_option(self) -> str:
        """Where a user names the tag column, to follow "Name it with"."""
        return f"--{self.role}-column, or in the upload's column field"
