"""How a file is refused: each problem names the file, the line, the cause and the fix."""

from collections.abc import Iterable
from dataclasses import dataclass

MOST_PROBLEMS = 20
LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Problem:
    """One fault of a file. The message gives its cause and its fix."""

    file: str
    line: int | None
    message: str

    def __str__(self) -> str:
        place = visible(self.file) if self.line is None else f"{visible(self.file)}, line {self.line}"
        return f"{place}: {self.message}"


class Refusal(Exception):
    """A file that cannot be scored as it is."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(sorted(problems, key=lambda problem: problem.line or 0)[:MOST_PROBLEMS])
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class Failure(Exception):
    """A command cannot do its work, for a reason that lies in no file. The message says what to do."""


def refusal(file: str, line: int | None, message: str) -> Refusal:
    return Refusal([Problem(file, line, message)])


def visible(text: str) -> str:
    """The text with its invisible characters escaped."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def quoted(text: str) -> str:
    """A piece of a user's file, fit to stand in a message."""
    return f"'{visible(text[:LONGEST_QUOTE])}{'...' if len(text) > LONGEST_QUOTE else ''}'"


def listed(texts: Iterable[str], most: int = 12) -> str:
    shown = [quoted(text) for text in texts]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def nearest(name: str, names: Iterable[str]) -> str | None:
    """The one of these that a misspelt name probably means."""
    from difflib import get_close_matches  # slow to import, and needed only for a refusal

    folded = {known.casefold(): known for known in names}
    close = get_close_matches(name.casefold(), folded, n=1, cutoff=0.6)
    return folded[close[0]] if close else None
