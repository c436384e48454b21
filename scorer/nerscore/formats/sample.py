"""Lines from all over a file, from which its format and layout are judged. Readers then check every line."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

_WHOLE = 4096
_WINDOWS = 16
_WINDOW_LINES = 4
_LONGEST_LINE = 4096
_NOT_BLANK = re.compile(rb"[^ \t\n]")

Item = TypeVar("Item")


def sampled_lines(data: bytes) -> list[str]:
    """All lines of a small file, and short stretches spread evenly over a large one. None is blank."""
    if len(data) <= _WHOLE:
        lines = data.split(b"\n")
    else:
        lines, position = [], 0
        for window in range(_WINDOWS):
            position = max(position, data.rfind(b"\n", 0, len(data) * window // _WINDOWS) + 1)
            for _ in range(_WINDOW_LINES):
                line, position = next_line(data, position)
                lines.append(line)
    return [line.decode(errors="replace") for line in lines if line.strip(b" \t")]


def next_line(data: bytes, position: int) -> tuple[bytes, int]:
    """The start of the next line that is not blank, and the position after it."""
    match = _NOT_BLANK.search(data, position)
    if match is None:
        return b"", len(data)
    start = data.rfind(b"\n", 0, match.start()) + 1
    end = data.find(b"\n", start) + 1 or len(data) + 1
    return data[start : min(end - 1, start + _LONGEST_LINE)], end


def most(test: Callable[[Item], object], items: Sequence[Item]) -> bool:
    return 2 * sum(1 for item in items if test(item)) > len(items)
