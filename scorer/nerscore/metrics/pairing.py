"""Pairing the gold's spans with the run's, one to one. A pairing is two arrays of positions: gold, run."""

from collections import defaultdict

import numpy as np

from nerscore.arrays import NO_INTS, Bools, Ints, ranges, ranks, row_keys
from nerscore.spans import Spans, gap_codes, span_keys

Pairs = tuple[Ints, Ints]


def equal_keys(gold_keys: Ints, run_keys: Ints) -> Pairs:
    """The pairs with the same key. No side has a key twice."""
    if not len(gold_keys):
        return NO_INTS, NO_INTS
    order = gold_keys.argsort(kind="stable")
    ordered = gold_keys[order]
    partner = ordered.searchsorted(run_keys)
    paired = np.flatnonzero(ordered.take(partner, mode="clip") == run_keys)
    return order[partner[paired]], paired


def equal_spans(gold: Spans, run: Spans) -> Pairs:
    """The pairs with the same fragments, class and level. A mixed chunk equals nothing."""
    gold_keys, run_keys = span_keys(gold, run)
    return equal_keys(gold_keys, np.where(run.mixed != 0, -1, run_keys))


def have_same_fragments(gold: Spans, run: Spans) -> Bools:
    """Which spans of two sides of one length cover the same positions as their counterparts."""
    gold_gaps, run_gaps = gap_codes(gold, run)
    same: Bools = (gold.start == run.start) & (gold.end == run.end) & (gold_gaps == run_gaps)
    return same


def have_same_class(gold: Spans, run: Spans) -> Bools:
    """Which spans of two sides of one length have the class of their counterparts."""
    same: Bools = (gold.label == run.label) & (run.mixed == 0)
    return same


def overlapping_spans(gold: Spans, run: Spans) -> Pairs:
    """Every pair that shares a position, on whatever level. A span can be in several."""
    gold_start, gold_end, gold_span = gold.all_fragments()
    run_start, run_end, run_span = run.all_fragments()
    # Of two fragments that overlap, one starts within the other.
    g, r = _starting_within(gold_start, gold_end, run_start)
    later_r, later_g = _starting_within(run_start + 1, run_end, gold_start)
    g, r = gold_span[np.concatenate([g, later_g])], run_span[np.concatenate([r, later_r])]
    if gold.gaps is None and run.gaps is None:
        return g, r
    _, first = np.unique(row_keys((g, r))[0], return_index=True)
    return g[first], r[first]


def first_come(gold: Ints, run: Ints) -> list[int]:
    """The positions of the pairs whose spans no earlier pair has taken."""
    taken_gold, taken_run, kept = set(), set(), []
    for position, (g, r) in enumerate(zip(gold.tolist(), run.tolist(), strict=True)):
        if g not in taken_gold and r not in taken_run:
            taken_gold.add(g)
            taken_run.add(r)
            kept.append(position)
    return kept


def pair_in_passes(gold: Spans, run: Spans) -> Pairs:
    """Equal spans, then spans with equal fragments, then spans that overlap, whatever their classes.

    In each pass the run's spans go in reading order, and each takes the first gold span that is free.
    """
    equal = equal_spans(gold, run)
    g, r = _candidates(gold, run, equal)
    gold_spans, run_spans = gold.take(g), run.take(r)
    in_last_pass = ~have_same_fragments(gold_spans, run_spans)
    order = np.lexsort((_reading_order(gold_spans), _reading_order(run_spans), in_last_pass))
    kept = order[first_come(g[order], r[order])]
    return np.concatenate([equal[0], g[kept]]), np.concatenate([equal[1], r[kept]])


def pair_most(gold: Spans, run: Spans) -> Pairs:
    """Equal spans, and then as many overlapping pairs of one class as possible."""
    equal = equal_spans(gold, run)
    g, r = _candidates(gold, run, equal)
    alike = (gold.label[g] == run.label[r]) & (run.mixed[r] == 0)
    g, r = g[alike], r[alike]
    # Most spans have one candidate, which has no other. Only the rest need a search.
    is_sure = (np.bincount(g)[g] == 1) & (np.bincount(r)[r] == 1)
    choices: dict[int, list[int]] = defaultdict(list)
    for gold_span, run_span in sorted(zip(g[~is_sure].tolist(), r[~is_sure].tolist(), strict=True)):
        choices[gold_span].append(run_span)
    found_r, found_g = np.array(list(_maximum_matching(choices).items()), np.int64).reshape(-1, 2).T
    return np.concatenate([equal[0], g[is_sure], found_g]), np.concatenate([equal[1], r[is_sure], found_r])


def _candidates(gold: Spans, run: Spans, taken: Pairs) -> Pairs:
    """The pairs of spans that are not taken, lie on one level and overlap."""
    gold_rest, run_rest = np.delete(np.arange(len(gold)), taken[0]), np.delete(np.arange(len(run)), taken[1])
    g, r = overlapping_spans(gold.take(gold_rest), run.take(run_rest))
    g, r = gold_rest[g], run_rest[r]
    on_one_level = gold.level[g] == run.level[r]
    return g[on_one_level], r[on_one_level]


def _starting_within(start: Ints, end: Ints, others: Ints) -> Pairs:
    order = others.argsort(kind="stable")
    first, last = others[order].searchsorted(start), others[order].searchsorted(end)
    return np.repeat(np.arange(len(start)), last - first), order[ranges(first, last)]


def _reading_order(spans: Spans) -> Ints:
    """A key for each span: by fragments, and then by the name of its class, not its place in a class list."""
    names = ranks(np.array(spans.classes, object))[spans.label]
    if spans.gaps is None:
        return row_keys((spans.start, spans.end, names))[0]
    fragments = np.fromiter(map(spans.fragments, range(len(spans))), object, len(spans))
    return row_keys((ranks(fragments), names))[0]


def _maximum_matching(choices: dict[int, list[int]]) -> dict[int, int]:
    """Each paired run span's gold span, by Kuhn's algorithm. `choices` has each gold span's candidates."""
    owner: dict[int, int] = {}
    partner: dict[int, int] = {}
    # A search that finds no free run span has shown that its spans lead to none, now or later.
    dead_ends: set[int] = set()
    for first, candidates in choices.items():
        if candidates[0] not in owner:
            owner[candidates[0]], partner[first] = first, candidates[0]
            continue
        reached_from: dict[int, int] = {}
        seekers, free = [first], None
        while seekers and free is None:
            seeker = seekers.pop()
            new = [span for span in choices[seeker] if span not in reached_from and span not in dead_ends]
            reached_from.update(dict.fromkeys(new, seeker))
            free = next((span for span in new if span not in owner), None)
            seekers += [owner[span] for span in new if span in owner]
        if free is None:
            dead_ends.update(reached_from)
        # Along the path, each gold span takes the new run span and frees its old one.
        while free is not None:
            seeker = owner[free] = reached_from[free]
            released = partner.get(seeker)
            partner[seeker], free = free, released
    return owner
