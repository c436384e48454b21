"""A run's errors by kind. Each span without the full credit belongs to exactly one error."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from nerscore.arrays import NO_INTS, Bools, Ints
from nerscore.metrics import pairing
from nerscore.metrics.matchers import Outcomes
from nerscore.metrics.metric import Metric
from nerscore.metrics.pairing import Pairs
from nerscore.schemes.scheme import Scheme
from nerscore.spans import Spans, Stretch, split_at_gaps

ERROR_KINDS = {
    "class": "Wrong class",
    "boundary": "Wrong boundary",
    "both": "Wrong class and boundary",
    "level": "Wrong level",
    "missed": "Missed",
    "spurious": "Spurious",
}
CLASS, BOUNDARY, BOTH, LEVEL, MISSED, SPURIOUS = range(len(ERROR_KINDS))
NO_SPAN = -1
# These matchers pair entities that are not right, too. Their errors must be the same pairs.
_PAIRING_MATCHERS = ("type", "partial")


class Entity(NamedTuple):
    """One span in plain values. As JSON it is a list."""

    start: int
    end: int
    name: str
    level: int
    gaps: Sequence[Stretch] = ()
    # A chunk whose first tag has this class, and a later tag another.
    is_mixed: bool = False

    @classmethod
    def at(cls, spans: Spans, position: int) -> "Entity":
        start, end, label, level, mixed = (int(values[position]) for values in spans.arrays)
        gaps = () if spans.gaps is None else spans.gaps[position]
        return cls(start, end, spans.classes[label], level, gaps, bool(mixed))

    @classmethod
    def from_json(cls, values: Sequence[Any]) -> "Entity":
        entity = cls(*values)
        return entity._replace(gaps=tuple((start, end) for start, end in entity.gaps))

    @property
    def fragments(self) -> list[Stretch]:
        return split_at_gaps(self.start, self.end, self.gaps)


@dataclass(frozen=True, eq=False)
class Errors:
    """In reading order: each error's kind, first position, and spans among the outcomes (or NO_SPAN)."""

    outcomes: Outcomes
    kind: Ints
    start: Ints
    gold: Ints
    run: Ints

    def counts(self) -> dict[str, int]:
        counts = np.bincount(self.kind, minlength=len(ERROR_KINDS))
        return dict(zip(ERROR_KINDS, counts.tolist(), strict=True))

    def costs(self) -> dict[str, dict[str, float]]:
        """The `fp` and the `fn` that each kind causes: the credit that its spans lack."""
        sides = {"fp": (self.run, self.outcomes.run_credit), "fn": (self.gold, self.outcomes.gold_credit)}
        costs = {}
        for name, (spans, credit) in sides.items():
            has_span = spans != NO_SPAN
            lost = np.bincount(self.kind[has_span], 1.0 - credit[spans[has_span]], len(ERROR_KINDS))
            amounts = lost.astype(int if credit.dtype == bool else float).tolist()
            costs[name] = dict(zip(ERROR_KINDS, amounts, strict=True))
        return costs

    def place(self, error: int) -> dict[str, Any]:
        """One error in plain values: its kind, and the gold's and the run's `Entity`, or None."""
        gold, run = (
            None if position == NO_SPAN else Entity.at(spans, position)
            for spans, position in (
                (self.outcomes.gold, self.gold[error]),
                (self.outcomes.run, self.run[error]),
            )
        )
        return {"kind": list(ERROR_KINDS)[self.kind[error]], "gold": gold, "run": run}

    def matching(self, kind: str = "", name: str = "") -> Bools:
        """Which errors are of this kind, and have this class on either side. An empty string matches all."""
        chosen = self.kind == list(ERROR_KINDS).index(kind) if kind else np.ones(len(self.kind), bool)
        if name:
            # The appended value is what NO_SPAN picks.
            gold, run = (np.append(side.in_classes(name.__eq__), False) for side in self.outcomes[:2])
            chosen &= gold[self.gold] | run[self.run]
        return chosen


def error_kinds(scheme: Scheme, metric: Metric | None = None) -> dict[str, str]:
    """The titles of the kinds that can occur under a scheme, or under one of its metrics."""
    absent = [] if scheme.has_levels else ["level"]
    if metric and not metric.by_class:
        absent += ["class", "both"]
    return {kind: title for kind, title in ERROR_KINDS.items() if kind not in absent}


def classify_errors(outcomes: Outcomes, metric: Metric) -> Errors:
    """The errors: missed and wrong spans that overlap are paired one to one, and the rest stand alone."""
    missed, spurious = np.flatnonzero(~outcomes.found), np.flatnonzero(~outcomes.right)
    g = r = NO_INTS
    pairings: list[Callable[[Spans, Spans], Pairs]] = [partial(_pair_likest, metric=metric)]
    if metric.match in _PAIRING_MATCHERS:
        pairings.insert(0, pairing.pair_in_passes)
    for pair in pairings:
        new_g, new_r = pair(outcomes.gold.take(missed), outcomes.run.take(spurious))
        g, r = np.concatenate([g, missed[new_g]]), np.concatenate([r, spurious[new_r]])
        missed, spurious = np.delete(missed, new_g), np.delete(spurious, new_r)
    likeness = _likeness(outcomes.gold.take(g), outcomes.run.take(r), metric)
    kinds = np.array([BOTH, BOUNDARY, CLASS, LEVEL])[likeness]
    kind = np.concatenate([kinds, np.full(len(missed), MISSED), np.full(len(spurious), SPURIOUS)])
    gold = np.concatenate([g, missed, np.full(len(spurious), NO_SPAN)])
    run = np.concatenate([r, np.full(len(missed), NO_SPAN), spurious])
    start = np.concatenate([outcomes.gold.start[gold[gold != NO_SPAN]], outcomes.run.start[spurious]])
    order = start.argsort(kind="stable")
    return Errors(outcomes, kind[order], start[order], gold[order], run[order])


def _pair_likest(all_gold: Spans, all_run: Spans, metric: Metric) -> Pairs:
    """Overlapping spans, one to one. First the likest, then those on one level, then the larger overlap."""
    g, r = pairing.overlapping_spans(all_gold, all_run)
    gold, run = all_gold.take(g), all_run.take(r)
    likeness = _likeness(gold, run, metric)
    shared = np.minimum(gold.end, run.end) - np.maximum(gold.start, run.start)
    extent = np.maximum(gold.end, run.end) - np.minimum(gold.start, run.start)
    ties = (run.label, gold.label, run.start, gold.start)
    order = np.lexsort((*ties, -shared / extent, gold.level != run.level, -likeness))
    kept = order[pairing.first_come(g[order], r[order])]
    return g[kept], r[kept]


def _likeness(gold: Spans, run: Spans, metric: Metric) -> Ints:
    """For each pair, 2 for the same words plus 1 for the same class, or for any if classes are ignored."""
    same_class = pairing.have_same_class(gold, run) | (not metric.by_class)
    return 2 * pairing.have_same_fragments(gold, run) + same_class
