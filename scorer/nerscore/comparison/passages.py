"""Sentences with gold and predicted spans laid over them, for the error browser and for suspect gold."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from nerscore.arrays import Ints, distinct
from nerscore.corpus.corpus import Corpus
from nerscore.findings.errors import ERROR_KINDS, Errors, Span, span_at
from nerscore.metrics.views import LEVELS
from nerscore.spans import Spans, Stretch
from nerscore.text import MISSING_TOKEN


class Mark(NamedTuple):
    span: Span
    # The kind of error that it belongs to; empty if it is right.
    kind: str = ""


class Fault(NamedTuple):
    kind: str
    gold: str
    run: str


class Passage(NamedTuple):
    """One sentence. A lane holds marks that do not overlap, and the outermost lane comes first."""

    start: int
    words: list[str]
    gold: list[list[Mark]]
    run: list[list[Mark]]
    faults: list[Fault]


def error_windows(gold: Corpus, runs: Sequence[Errors], kind: str = "", name: str = "") -> list[Stretch]:
    """The stretches of text in which any of the runs has an error of this kind and class."""
    starts = np.concatenate([each.start[each.matching(kind, name)] for each in runs])
    sentences, bounds = distinct(gold.text.sentences_of(starts)), gold.sentence_starts
    return list(zip(bounds[sentences].tolist(), bounds[sentences + 1].tolist(), strict=True))


def locate(gold: Corpus, position: int) -> str:
    """Words that say where in the gold a position is."""
    line = gold.text.line_of(position)
    return f"Sentence {gold.text.sentence_of(position) + 1:,}" + (
        f", line {line:,} of the gold" if line else ""
    )


def run_passage(gold: Corpus, errors: Errors, window: Stretch, kind: str = "", name: str = "") -> Passage:
    """All of the sentence's spans, and a fault for each error of this kind and class."""
    first, last = window
    here = np.arange(*errors.start.searchsorted([first, last]))
    kinds = [list(ERROR_KINDS)[each] for each in errors.kind[here]]

    def lanes(spans: Spans, positions: Ints) -> list[list[Mark]]:
        kind_of = dict(zip(positions[here].tolist(), kinds, strict=True))
        return _lanes(Mark(span, kind_of.get(i, "")) for i, span in _within(spans, first, last).items())

    faults = [fault_at(gold, errors.place(i)) for i in here[errors.matching(kind, name)[here]]]
    above, below = lanes(errors.outcomes.gold, errors.gold), lanes(errors.outcomes.run, errors.run)
    return Passage(first, _words(gold, first, last), above, below, faults)


def suspect_passage(gold: Corpus, spans: Spans, place: Mapping[str, Any]) -> Passage:
    """The gold's `spans` in the sentence of one suspect place, and what the systems say instead."""
    kind, doubted, proposed = place["kind"], *(place[side] and tuple(place[side]) for side in ("gold", "run"))
    sentence = position_of(gold, place)[0] - 1
    first, last = gold.sentence_starts[sentence : sentence + 2].tolist()
    marks = [Mark(span, kind if span == doubted else "") for span in _within(spans, first, last).values()]
    below = [[Mark(proposed, kind)]] if proposed else []
    return Passage(first, _words(gold, first, last), _lanes(marks), below, [fault_at(gold, place)])


def position_of(gold: Corpus, place: Mapping[str, Any]) -> tuple[int, int | None]:
    """An error's sentence, counted from 1, and its line in the gold's file."""
    start = (place["gold"] or place["run"])[0]
    return gold.text.sentence_of(start) + 1, gold.text.line_of(start)


def fault_at(gold: Corpus, place: Mapping[str, Any]) -> Fault:
    return Fault(place["kind"], _describe(gold, place["gold"]), _describe(gold, place["run"]))


def _words(gold: Corpus, start: int, end: int) -> list[str]:
    tokens = gold.text.tokens
    return [MISSING_TOKEN if tokens is None else tokens[i] for i in range(start, end)]


def _describe(gold: Corpus, span: Span | None) -> str:
    """A span's words with its class, as in `Bayern [LOC, inner]`."""
    if span is None:
        return ""
    start, end, name, level = span
    is_inner = gold.scheme.has_levels and level
    label = f"{name}, {LEVELS[level]}" if is_inner else name
    return " ".join([*_words(gold, start, end), *([f"[{label}]"] if label else [])])


def _within(spans: Spans, first: int, last: int) -> dict[int, Span]:
    inside = np.flatnonzero((spans.start >= first) & (spans.start < last)).tolist()
    return {i: span for i in inside if (span := span_at(spans, i))}


def _lanes(marks: Iterable[Mark]) -> list[list[Mark]]:
    """Each mark goes into the first free lane from its level on."""
    lanes: list[list[Mark]] = []
    for mark in sorted(marks, key=lambda mark: (mark.span[0], -mark.span[1], mark.span[3])):
        start, _, _, lane = mark.span
        while lane < len(lanes) and lanes[lane] and lanes[lane][-1].span[1] > start:
            lane += 1
        lanes += [[] for _ in range(len(lanes), lane + 1)]
        lanes[lane].append(mark)
    return lanes
