"""Counting in how many runs each span occurs."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from nerscore.arrays import Floats, Ints
from nerscore.spans import Spans, span_keys

# Runs share most of their spans, so counting in batches of about this many keeps the memory small.
_BATCH = 500_000


class Tally(NamedTuple):
    """The distinct spans, with how many runs have each, and the least, most and sum of their values."""

    spans: Spans
    runs: Ints
    least: Floats
    most: Floats
    total: Floats


def tally(sides: Iterable[tuple[Spans, Floats | Ints]]) -> Tally:
    """The tally of one or more runs' spans, each without duplicates and with a value for each span."""
    batch: list[Tally] = []
    for spans, values in sides:
        floats = values.astype(np.float64)
        batch.append(Tally(spans, np.ones(len(spans), np.int64), floats, floats, floats))
        if sum(len(each.spans) for each in batch[1:]) > _BATCH:
            batch = [_merge(batch)]
    return _merge(batch)


def _merge(parts: Sequence[Tally]) -> Tally:
    classes = sorted({name for part in parts for name in part.spans.classes})
    spans = Spans.concatenated([part.spans.renamed(classes=classes) for part in parts])
    (keys,) = span_keys(spans)
    order = keys.argsort(kind="stable")
    first = np.flatnonzero(np.diff(keys[order], prepend=-1))
    runs, least, most, total = (
        combine.reduceat(np.concatenate([getattr(part, name) for part in parts])[order], first)
        for name, combine in zip(Tally._fields[1:], (np.add, np.minimum, np.maximum, np.add), strict=True)
    )
    return Tally(spans.take(order[first]), runs, least, most, total)
