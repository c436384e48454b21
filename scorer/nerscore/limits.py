"""Input past these limits is refused."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from nerscore.problems import refusal

MOST_BYTES = 200_000_000
LONGEST_LINE = 20_000_000
MOST_FILES = 200_000
MOST_DEPTH = 32
MOST_CLASSES = 1000
LONGEST_CLASS = 100
LONGEST_SCHEME_FILE = 1_000_000
MOST_METRICS = 30

TOO_DEEP = f"entities nest more than {MOST_DEPTH} deep, which is the limit. Look for ones that never end"
TOO_MANY_CLASSES = (
    f"the file has more than {MOST_CLASSES:,} classes, which is the limit. "
    "Check that its labels are classes, without ids or scores"
)
TOO_LITTLE_MEMORY = "there is not enough memory for this input. Split it, or use a machine with more"


class Budget(NamedTuple):
    """How large a file, or all files of a folder or zip, may be."""

    bytes: int = MOST_BYTES
    files: int = MOST_FILES
    # What readers spend their time and memory on: line ends, tabs, commas, semicolons and brackets.
    marks: int | None = None
    # Words for a message, if the limits are those of a run.
    scope: str = ""


ANY_FILE = Budget()
MARKS = b"\n\t,;<>[]{}"


def run_budget(tokens: int, documents: int) -> Budget:
    """A few kilobytes of gzip can hold 200 MB. So what a run may cost follows from the text it labels."""
    return Budget(
        bytes=min(MOST_BYTES, 3_000_000 + 500 * tokens),
        files=min(MOST_FILES, 2000 + 10 * documents),
        marks=1_000_000 + 100 * tokens,
        scope=" for a run on this text",
    )


@contextmanager
def within_memory(name: str) -> Iterator[None]:
    """A file within the limits may still be too much for the machine."""
    try:
        yield
    except MemoryError:
        raise refusal(name, None, TOO_LITTLE_MEMORY) from None
