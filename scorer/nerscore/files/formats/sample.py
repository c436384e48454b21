"""Lines from all over a file, from which its format and layout are judged. Readers then check every line."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

_WHOLE = 4096
_WINDOWS = 16
_WINDOW_LINES = 4
_LONGEST_LINE = 1 << 15
_NOT_BLANK = re.compile(rb"[^ \t\n]")

Item = TypeVar("Item")


def sample_lines(data: bytes) -> list[str]:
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
    """The next line that is not blank, without its middle if it is very long, and the position after it."""
    end = data.find(b"\n", position, position + _WHOLE)
    # Nearly every line is short and filled, and needs none of the steps below.
    if end > position and (line := data[position:end]).strip(b" \t"):
        return line, end + 1
    match = _NOT_BLANK.search(data, position)
    if match is None:
        return b"", len(data)
    start = max(data.rfind(b"\n", 0, match.start()) + 1, match.start() - _WHOLE)
    end = data.find(b"\n", start) + 1 or len(data) + 1
    middle = min(start + _LONGEST_LINE // 2, end - 1)
    return data[start:middle] + data[max(middle, end - _LONGEST_LINE // 2) : end - 1], end


def most(test: Callable[[Item], object], items: Sequence[Item]) -> bool:
    return 2 * len(list(filter(test, items))) > len(items)
