"""Cuts a text into stretches that fit an encoder's window."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nerbaselines.arrays import Ints, offsets


class Window(NamedTuple):
    """The encoder reads the words from `first` up to `last`, and is believed from `start` up to `end`."""

    first: int
    start: int
    end: int
    last: int


def believed_words(batch: Sequence[Window]) -> Ints:
    return np.concatenate([np.arange(window.start, window.end) for window in batch])


def windows(piece_counts: Ints, sentence_bounds: Ints, size: int) -> Iterator[Window]:
    """As many whole sentences as fit in `size` pieces, since neighbours help. Longer ones overlap.

    No word may have more than a quarter of `size` pieces.
    """
    pieces = offsets(piece_counts)
    margin = size // 4
    first = start = 0
    while start < len(piece_counts):
        last = int(np.searchsorted(pieces, pieces[first] + size, side="right")) - 1
        sentence_end = int(sentence_bounds[np.searchsorted(sentence_bounds, last, side="right") - 1])
        if sentence_end > start:
            yield Window(first, start, sentence_end, sentence_end)
            first = start = sentence_end
        else:
            end = int(np.searchsorted(pieces, pieces[last] - margin))
            yield Window(first, start, end, last)
            first, start = int(np.searchsorted(pieces, pieces[end] - margin)), end
