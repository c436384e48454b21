"""Matchers pair gold spans with predicted ones. Both sides have the same class list."""

from typing import NamedTuple

import numpy as np

from nerscore.arrays import Bools, Ints
from nerscore.spans import Spans


class Outcomes(NamedTuple):
    """A metric's view of both sides, with one outcome per span."""

    gold: Spans
    run: Spans
    found: Bools
    right: Bools


def exact(gold: Spans, run: Spans) -> Outcomes:
    """The same tokens, class and level. A mixed chunk matches nothing."""
    gold_keys, run_keys = span_keys(gold, run)
    run_keys[run.mixed != 0] = -1
    order = gold_keys.argsort(kind="stable")
    ordered = gold_keys[order]
    found = np.zeros(len(gold), bool)
    if not len(gold):
        return Outcomes(gold, run, found, np.zeros(len(run), bool))
    partner = ordered.searchsorted(run_keys)
    right = ordered.take(partner, mode="clip") == run_keys
    found[order[partner[right]]] = True
    return Outcomes(gold, run, found, right)


def overlapping(gold: Spans, run: Spans) -> Outcomes:
    """Exact matches, then as many overlapping pairs of one class as possible. Each side must be flat."""
    _, _, found, right = exact(gold, run)
    width = max(gold.end.max(initial=0), run.end.max(initial=0))
    gold_rest, gold_start, gold_end = _class_after_class(gold, ~found, width)
    run_rest, run_start, run_end = _class_after_class(run, ~right, width)
    first, last = run_end.searchsorted(gold_start, "right"), run_start.searchsorted(gold_end)
    # Spans on a line: taking the leftmost free partner each time gives the most pairs.
    paired, partners, free = [], [], 0
    hopeful = np.flatnonzero(first < last)
    for index, low, high in zip(
        hopeful.tolist(), first[hopeful].tolist(), last[hopeful].tolist(), strict=True
    ):
        free = max(free, low)
        if free < high:
            paired.append(index)
            partners.append(free)
            free += 1
    found[gold_rest[paired]] = True
    right[run_rest[partners]] = True
    return Outcomes(gold, run, found, right)


def span_keys(*sides: Spans) -> list[Ints]:
    """For each side, one number per span, equal where tokens, class and level are."""
    lengths = [spans.end - spans.start for spans in sides]
    longest = max(int(length.max(initial=0)) for length in lengths) + 1
    levels = max(int(spans.level.max(initial=0)) for spans in sides) + 1
    return [
        ((spans.start * levels + spans.level) * longest + length) * len(spans.classes) + spans.label
        for spans, length in zip(sides, lengths, strict=True)
    ]


def _class_after_class(spans: Spans, chosen: Bools, width: int) -> tuple[Ints, Ints, Ints]:
    """The chosen spans with each class moved to a stretch of its own, so that classes do not overlap."""
    rest = np.flatnonzero(chosen)
    rest = rest[spans.label[rest].argsort(kind="stable")]
    shift = spans.label[rest] * width
    return rest, spans.start[rest] + shift, spans.end[rest] + shift
