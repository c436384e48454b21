"""Sentences with gold and predicted spans laid over them, for the error browser and for suspect gold."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from nerscore.arrays import Ints, distinct
from nerscore.comparison.errors import KINDS, Errors
from nerscore.comparison.suspects import Span, span_at
from nerscore.corpus import MISSING_TOKEN, Corpus
from nerscore.schemes.germeval import LEVELS
from nerscore.spans import Spans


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

    first_token: int
    words: list[str]
    gold: list[list[Mark]]
    run: list[list[Mark]]
    faults: list[Fault]


def sentences_with(gold: Corpus, runs: Sequence[Errors], kind: str = "", name: str = "") -> Ints:
    """The sentences in which any of the runs has an error of this kind and class."""
    return distinct(gold.text.sentences_of(np.concatenate([e.start[e.matching(kind, name)] for e in runs])))


def run_passage(gold: Corpus, errors: Errors, sentence: int, kind: str = "", name: str = "") -> Passage:
    """All of the sentence's spans, and a fault for each error of this kind and class."""
    first, last = gold.sentence_starts[sentence : sentence + 2].tolist()
    here = np.arange(*errors.start.searchsorted([first, last]))
    kinds, (gold_spans, run_spans) = [list(KINDS)[each] for each in errors.kind[here]], errors.outcomes[:2]
    wanted = errors.matching(kind, name)
    faults = [
        Fault(
            each,
            described(gold, span_at(gold_spans, errors.gold[i])),
            described(gold, span_at(run_spans, errors.run[i])),
        )
        for i, each in zip(here, kinds, strict=True)
        if wanted[i]
    ]
    gold_lanes, run_lanes = (
        _lanes(Mark(span, kind_of.get(i, "")) for i, span in _within(spans, first, last).items())
        for spans, positions in ((gold_spans, errors.gold), (run_spans, errors.run))
        for kind_of in [dict(zip(positions[here].tolist(), kinds, strict=True))]
    )
    return Passage(first, words(gold, first, last), gold_lanes, run_lanes, faults)


def suspect_passage(gold: Corpus, spans: Spans, place: Mapping[str, Any]) -> Passage:
    """The gold's `spans` in the sentence of one suspect place, and what the systems say instead."""
    kind, doubted, proposed = place["kind"], *(place[side] and tuple(place[side]) for side in ("gold", "run"))
    sentence = gold.text.sentence_of((doubted or proposed)[0])
    first, last = gold.sentence_starts[sentence : sentence + 2].tolist()
    marks = [Mark(span, kind if span == doubted else "") for span in _within(spans, first, last).values()]
    fault = Fault(kind, described(gold, doubted), described(gold, proposed))
    return Passage(
        first, words(gold, first, last), _lanes(marks), [[Mark(proposed, kind)]] if proposed else [], [fault]
    )


def words(gold: Corpus, start: int, end: int) -> list[str]:
    tokens = gold.text.tokens
    return [MISSING_TOKEN if tokens is None else tokens[i] for i in range(start, end)]


def described(gold: Corpus, span: Span | None) -> str:
    """A span's words with its class, as in `Bayern [LOC, inner]`."""
    if span is None:
        return ""
    start, end, name, level = span
    is_inner = gold.scheme.structure == "two-level" and level
    label = f"{name}, {LEVELS[level]}" if is_inner else name
    return " ".join([*words(gold, start, end), *([f"[{label}]"] if label else [])])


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
