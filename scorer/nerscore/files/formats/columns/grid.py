"""A column file cut into rows and fields, by offsets alone."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nerscore.arrays import Bools, Ints, stretches
from nerscore.strings import PADDING, Strings

_TAB, _NEWLINE, _SPACE, _QUOTE = b'\t\n "'
# Bytes cut at once: the temporary arrays then stay in the processor's cache.
_BLOCK = 1 << 18


class Grid(NamedTuple):
    """The lines that are not blank: each one's number, first field and field count."""

    fields: Strings
    line: Ints
    first: Ints
    width: Ints

    def take(self, which: NDArray[Any] | slice) -> "Grid":
        return Grid(self.fields, self.line[which], self.first[which], self.width[which])

    def column(self, index: int) -> Strings:
        """Each row's field at a position; a negative one counts from the end. Every row must have it."""
        field = np.add(self.first, index, dtype=np.intp)
        if index < 0:
            field += self.width
        return Strings(self.fields.buffer, self.fields.start.take(field), self.fields.end.take(field))

    def padded_column(self, index: int, spare: int = 0) -> Strings:
        """Like `column`, but empty in rows that lack it, or that lack `spare` more fields after it."""
        if self.width.min(initial=index + spare + 1) > index + spare:
            return self.column(index)
        is_short = self.width <= index + spare
        strings = self.fields.take(np.where(is_short, self.first, self.first + index))
        strings.start[is_short] = strings.end[is_short]
        return strings

    def repeats_first(self) -> Bools:
        """Which rows start and end as the first does: a header comes again where files were joined."""
        repeats = np.zeros(len(self.line), bool)
        if len(repeats):
            starts_alike = self.column(0).find(self.take(slice(1)).column(0)[0])
            last = self.take(starts_alike).column(-1)
            repeats[starts_alike[last.find(last[0])]] = True
        return repeats

    def row(self, index: int) -> list[str]:
        first = int(self.first[index])
        return [self.fields[field] for field in range(first, first + min(int(self.width[index]), 1000))]


def split(data: bytes, *, on_spaces: bool) -> Grid:
    """Spaces around a field and empty fields at a line's end are dropped. Spaces in a row are one."""
    buffer = b"".join([data, b"\n", PADDING])
    raw = np.frombuffer(buffer, np.uint8)
    bounds = line_blocks(data)
    blocks = [raw[position:stop] for position, stop in bounds]
    # Counting first costs less than joining the blocks' arrays, which would need the memory twice.
    most_fields = sum(np.count_nonzero(block <= (_SPACE if on_spaces else _NEWLINE)) for block in blocks)
    most_rows = sum(np.count_nonzero(block == _NEWLINE) for block in blocks)
    field_arrays, row_arrays = np.empty((2, most_fields), np.int32), np.empty((3, most_rows), np.int32)
    fields, rows, lines = 0, 0, 1
    for (position, _), block in zip(bounds, blocks, strict=True):
        start, end, first, width = _cut(block, on_spaces)
        filled = np.flatnonzero(width > 0)
        for target, values in zip(field_arrays[:, fields : fields + len(start)], (start, end), strict=True):
            np.add(values, position, out=target)
        new = row_arrays[:, rows : rows + len(filled)]
        new[0], new[1], new[2] = filled + lines, first.take(filled) + fields, width.take(filled)
        fields, rows, lines = fields + len(start), rows + len(filled), lines + len(width)
    return Grid(Strings(buffer, *field_arrays[:, :fields]), *row_arrays[:, :rows])


def line_blocks(data: bytes) -> list[tuple[int, int]]:
    """The start and end of blocks of whole lines. The last end allows for a newline after the data."""
    bounds = [0]
    while bounds[-1] <= len(data):
        bounds.append(data.find(b"\n", bounds[-1] + _BLOCK) + 1 or len(data) + 1)
    return list(pairwise(bounds))


def unquote(data: bytes, *, on_spaces: bool) -> bytes:
    """A file whose fields are in quotes, without them."""
    fields = split(data, on_spaces=on_spaces).fields
    raw = np.frombuffer(fields.buffer, np.uint8)
    inside = (
        (fields.end - fields.start >= 2) & (raw[fields.start] == _QUOTE) & (raw[fields.end - 1] == _QUOTE)
    )
    kept = np.ones(len(data), bool)
    kept[fields.start[inside]] = kept[fields.end[inside] - 1] = False
    return raw[: len(data)][kept].tobytes().replace(b'""', b'"').replace(b'\\"', b'"')


def _cut(block: NDArray[np.uint8], on_spaces: bool) -> tuple[Ints, Ints, Ints, Ints]:
    """Whole lines as their fields' starts and ends, and each line's first field and field count."""
    is_cut = (block - _TAB) <= _NEWLINE - _TAB
    is_space = block == _SPACE
    cuts = np.flatnonzero(is_cut | is_space if on_spaces else is_cut)
    last = np.flatnonzero(block.take(cuts) == _NEWLINE).astype(np.int32)
    end = cuts.astype(np.int32)
    start = _after_previous(end)
    first = _after_previous(last)
    if not on_spaces and is_space.any():
        _trim(start, end, np.flatnonzero(is_space))
    empty = start >= end
    if on_spaces:
        # A leading tab marks an empty token; any other empty field is part of a separator.
        indented = np.flatnonzero(block.take(start.take(first)) == _TAB)
        indented = indented[np.add.reduceat(~empty, first)[indented] > 0] if len(indented) else indented
        empty[first[indented]] = False
        kept = np.flatnonzero(~empty)
        past = np.cumsum(~empty, dtype=np.int32).take(last)
        first = _after_previous(past - 1)
        return start.take(kept), end.take(kept), first, past - first
    count = last - first + 1
    lines = np.flatnonzero(empty.take(last))
    blank_start, blank_end = stretches(np.flatnonzero(empty))
    stretch = blank_end.searchsorted(last[lines], "right")
    count[lines] = np.maximum(blank_start[stretch] - first[lines], 0)
    return start, end, first, count


def _after_previous(values: Ints) -> Ints:
    after = np.empty_like(values)
    after[0] = 0
    np.add(values[:-1], 1, out=after[1:])
    return after


def _trim(start: Ints, end: Ints, spaces: Ints) -> None:
    space_start, space_end = (offsets.astype(end.dtype) for offsets in stretches(spaces))
    field = end.searchsorted(space_start)
    leads, trails = start[field] == space_start, end[field] == space_end
    start[field[leads]] = space_end[leads]
    end[field[trails & ~leads]] = space_start[trails & ~leads]
