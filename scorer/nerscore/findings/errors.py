"""A run's errors by kind. Each false positive and each false negative belongs to exactly one error."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nerscore.arrays import Bools, Ints, ranges
from nerscore.metrics.matchers import Outcomes
from nerscore.schemes.scheme import Scheme
from nerscore.spans import Spans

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
# start, end, class, level
Span = tuple[int, int, str, int]


@dataclass(frozen=True, eq=False)
class Errors:
    """In reading order: each error's kind, first token, and spans among the outcomes (or NO_SPAN)."""

    outcomes: Outcomes
    kind: Ints
    start: Ints
    gold: Ints
    run: Ints

    def counts(self) -> dict[str, int]:
        return dict(
            zip(ERROR_KINDS, np.bincount(self.kind, minlength=len(ERROR_KINDS)).tolist(), strict=True)
        )

    def place(self, error: int) -> dict[str, Any]:
        """One error in plain values: its kind, and the gold's and the run's span, or None."""
        gold, run = span_at(self.outcomes.gold, self.gold[error]), span_at(self.outcomes.run, self.run[error])
        return {"kind": list(ERROR_KINDS)[self.kind[error]], "gold": gold, "run": run}

    def matching(self, kind: str = "", name: str = "") -> Bools:
        """Which errors are of this kind, and have this class on either side. An empty string matches all."""
        chosen = self.kind == list(ERROR_KINDS).index(kind) if kind else np.ones(len(self.kind), bool)
        if name:
            # The appended value is what NO_SPAN picks.
            gold, run = (np.append(side.in_classes(name.__eq__), False) for side in self.outcomes[:2])
            chosen &= gold[self.gold] | run[self.run]
        return chosen


def span_at(spans: Spans, position: int) -> Span | None:
    if position == NO_SPAN:
        return None
    start, end, label, level = (int(values[position]) for values in spans.arrays[:4])
    return start, end, spans.classes[label], level


def error_kinds(scheme: Scheme) -> dict[str, str]:
    """The kinds that can occur. Only GermEval compares levels."""
    return {kind: title for kind, title in ERROR_KINDS.items() if kind != "level" or scheme.has_levels}


def classify_errors(outcomes: Outcomes) -> Errors:
    """Pair missed with wrong spans that share a word, one to one and likest first. The rest stand alone."""
    lost, wrong = np.flatnonzero(~outcomes.found), np.flatnonzero(~outcomes.right)
    g, r = _overlapping(outcomes.gold.take(lost), outcomes.run.take(wrong))
    g, r = lost[g], wrong[r]
    kinds, preference = _judge(outcomes.gold.take(g), outcomes.run.take(r))
    pairs = preference[_first_come(g[preference], r[preference])]
    missed, spurious = np.setdiff1d(lost, g[pairs], True), np.setdiff1d(wrong, r[pairs], True)
    kind = np.concatenate([kinds[pairs], np.full(len(missed), MISSED), np.full(len(spurious), SPURIOUS)])
    gold = np.concatenate([g[pairs], missed, np.full(len(spurious), NO_SPAN)])
    run = np.concatenate([r[pairs], np.full(len(missed), NO_SPAN), spurious])
    start = np.concatenate([outcomes.gold.start[gold[gold != NO_SPAN]], outcomes.run.start[spurious]])
    order = start.argsort(kind="stable")
    return Errors(outcomes, kind[order], start[order], gold[order], run[order])


def _overlapping(gold: Spans, run: Spans) -> tuple[Ints, Ints]:
    """Every pair that shares a word: one of the two starts within the other."""
    g, r = _starting_within(gold.start, gold.end, run.start)
    later_r, later_g = _starting_within(run.start + 1, run.end, gold.start)
    return np.concatenate([g, later_g]), np.concatenate([r, later_r])


def _starting_within(start: Ints, end: Ints, others: Ints) -> tuple[Ints, Ints]:
    order = others.argsort(kind="stable")
    first, last = others[order].searchsorted(start), others[order].searchsorted(end)
    return np.repeat(np.arange(len(start)), last - first), order[ranges(first, last)]


def _judge(gold: Spans, run: Spans) -> tuple[Ints, Ints]:
    """The kind of each candidate pair, and the order in which to take them."""
    same_words = (gold.start == run.start) & (gold.end == run.end)
    same_class = (gold.label == run.label) & (run.mixed == 0)
    likeness = 2 * same_words + same_class
    shared = np.minimum(gold.end, run.end) - np.maximum(gold.start, run.start)
    extent = np.maximum(gold.end, run.end) - np.minimum(gold.start, run.start)
    ties = (run.label, gold.label, run.start, gold.start)
    preference = np.lexsort((*ties, -shared / extent, gold.level != run.level, -likeness))
    return np.array([BOTH, BOUNDARY, CLASS, LEVEL])[likeness], preference


def _first_come(gold: Ints, run: Ints) -> list[int]:
    """The pairs whose spans no earlier pair has taken."""
    taken_gold, taken_run, kept = set(), set(), []
    for position, (g, r) in enumerate(zip(gold.tolist(), run.tolist(), strict=True)):
        if g not in taken_gold and r not in taken_run:
            taken_gold.add(g)
            taken_run.add(r)
            kept.append(position)
    return kept
