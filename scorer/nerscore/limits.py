"""Input past these limits is refused."""

from collections.abc import Iterator
from contextlib import contextmanager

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


def most_run_lines(gold_tokens: int) -> int:
    """Each line costs memory, and a few kilobytes of gzip can hold a hundred million."""
    return 2_000_000 + 10 * gold_tokens


@contextmanager
def within_memory(name: str) -> Iterator[None]:
    """A file within the limits may still be too much for the machine."""
    try:
        yield
    except MemoryError:
        raise refusal(name, None, TOO_LITTLE_MEMORY) from None
