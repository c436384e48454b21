"""How spans may lie towards each other, and the warning for tags that had to be repaired."""

import numpy as np

from nerscore.arrays import Bools, Ints
from nerscore.labels.chunks import conll_chunks
from nerscore.labels.draft import Draft
from nerscore.labels.grammar import UNNAMED
from nerscore.limits import MOST_DEPTH, TOO_DEEP
from nerscore.problems import MOST_PROBLEMS, Refusal, counted, quoted
from nerscore.spans import Spans
from nerscore.text import Text


def written_spans(draft: Draft, text: Text) -> Spans:
    """The draft's spans, or those of its last tag column, outer first."""
    if draft.spans is not None:
        return draft.spans.outer_first()
    classes = tuple(sorted(draft.tags[0].class_counts()))
    if len(classes) > 1 and {"B", "I"} & set(draft.tags[0].names):
        draft.warn(f"some tags are a bare B or I. They count as a class of their own, '{UNNAMED}'")
    spans, repaired = conll_chunks(draft.tags[0], classes, text)
    warn_of_repairs(draft, repaired, "An I- or E- that continues nothing starts an entity, as in conlleval")
    return spans.outer_first() if spans.level.any() else spans


def warn_of_repairs(draft: Draft, tokens: Ints, how: str) -> None:
    if len(tokens):
        place = draft.text.place_of(int(tokens.min()))
        draft.warn(f"repaired {counted(len(tokens), 'invalid tag sequence')}, first at {place}. {how}")


def refuse_spans(draft: Draft, spans: Spans, faulty: Bools, fault: str) -> None:
    if faulty.any():
        shown = spans.take(np.flatnonzero(faulty)[:MOST_PROBLEMS])
        tokens = draft.text.tokens
        problems = []
        for start, end, name, _ in shown:
            words = "" if tokens is None else " " + quoted(" ".join(tokens.take(slice(start, end)).to_list()))
            problems.append(draft.problem(start, f"the {quoted(name)} entity{words} {fault}"))
        raise Refusal(problems)


def refuse_overlaps(draft: Draft, spans: Spans, fault: str) -> None:
    """The spans must be outer first."""
    reach = np.maximum.accumulate(np.append(0, spans.end))[:-1]
    refuse_spans(draft, spans, spans.start < reach, fault)


def properly_nested(draft: Draft, spans: Spans) -> Spans:
    """Spans that are outer first, with their depths as levels. Crossing ones are refused."""
    spans = spans.nested()
    if (too_deep := spans.level >= MOST_DEPTH).any():
        raise Refusal([draft.problem(int(spans.start[too_deep][0]), TOO_DEEP)])
    width = draft.text.token_count
    keys = spans.level * width + spans.start
    order = keys.argsort(kind="stable")
    around = order[keys[order].searchsorted(keys - width, "right") - 1]
    crossing = (spans.level > 0) & (spans.end > spans.end[around])
    refuse_spans(
        draft, spans, crossing, "starts inside another and ends after it. Entities may nest, but not cross"
    )
    return spans
