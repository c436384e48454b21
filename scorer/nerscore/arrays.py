"""Array operations that NumPy lacks, or offers only with a slow import (`np.unique` loads `numpy.ma`)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]

NO_INTS: Ints = np.zeros(0, np.int64)


def changes(values: NDArray[Any]) -> Bools:
    """Where a value differs from the one before it; true for the first."""
    changed = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changed[1:])
    return changed


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    ordered = np.sort(values)
    return ordered[changes(ordered)]


def ranks(values: NDArray[Any]) -> Ints:
    """Each value's position among the distinct values."""
    return distinct(values).searchsorted(values)


def row_keys(*tables: Sequence[Ints]) -> list[Ints]:
    """For each table, one number per row, in the order of the rows' values. None may be negative."""
    keys, size = [table[0] for table in tables], _size([table[0] for table in tables])
    for columns in list(zip(*tables, strict=True))[1:]:
        if (radix := _size(columns)) == 1:
            continue
        if size * radix >= 1 << 63:  # it would overflow, so close the gaps between the keys so far
            known = distinct(np.concatenate(keys))
            keys, size = [known.searchsorted(key) for key in keys], len(known)
        keys = [key * np.int64(radix) + column for key, column in zip(keys, columns, strict=True)]
        size *= radix
    return keys


def _size(columns: Sequence[Ints]) -> int:
    return max(int(column.max(initial=0)) for column in columns) + 1


def among(values: Ints, ordered: Ints) -> Bools:
    """Which values occur in an ascending array."""
    if not len(ordered):
        return np.zeros(len(values), bool)
    found: Bools = ordered.take(ordered.searchsorted(values), mode="clip") == values
    return found


def offsets(lengths: Ints | list[int]) -> Ints:
    """Where consecutive pieces of these lengths start, and last where they end."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def ranges(start: Ints, end: Ints) -> Ints:
    """The ranges from each start up to its end, one after another."""
    lengths = end - start
    starts = offsets(lengths)
    return np.repeat(start - starts[:-1], lengths) + np.arange(starts[-1])


def stretches(positions: Ints) -> tuple[Ints, Ints]:
    """The starts and ends of the stretches of consecutive numbers in an ascending array."""
    first = changes(positions - np.arange(len(positions)))
    return positions[first], positions[np.roll(first, -1)] + 1
