"""How spans may lie towards each other, and the warning for tags that had to be repaired."""

import numpy as np

from nerscore.arrays import Bools, Ints
from nerscore.corpus.chunks import conll_chunks
from nerscore.corpus.parsed import ParsedFile
from nerscore.grammar import UNNAMED
from nerscore.limits import MOST_DEPTH, TOO_DEEP
from nerscore.problems import MOST_PROBLEMS, Refusal, counted, quoted
from nerscore.spans import Spans
from nerscore.text import Text


def written_spans(parsed: ParsedFile, text: Text) -> Spans:
    """The file's spans, or those of its last tag column, outer first."""
    if parsed.spans is not None:
        return parsed.spans.outer_first()
    classes = tuple(sorted(parsed.tags[0].class_counts()))
    if len(classes) > 1 and {"B", "I"} & set(parsed.tags[0].names):
        parsed.warn(f"some tags are a bare B or I. They count as a class of their own, '{UNNAMED}'")
    spans, repaired = conll_chunks(parsed.tags[0], classes, text)
    warn_of_repairs(parsed, repaired, "An I- or E- that continues nothing starts an entity, as in conlleval")
    return spans.outer_first() if spans.level.any() else spans


def warn_of_repairs(parsed: ParsedFile, tokens: Ints, how: str) -> None:
    if len(tokens):
        place = parsed.text.place_of(int(tokens.min()))
        parsed.warn(f"repaired {counted(len(tokens), 'invalid tag sequence')}, first at {place}. {how}")


def refuse_spans(parsed: ParsedFile, spans: Spans, faulty: Bools, fault: str) -> None:
    if faulty.any():
        shown = spans.take(np.flatnonzero(faulty)[:MOST_PROBLEMS])
        problems = []
        for (start, _, name, _), quote in zip(shown, shown.quotes(parsed.text), strict=True):
            words = f" {quoted(quote)}" if parsed.text.has_words else ""
            problems.append(parsed.problem(start, f"the {quoted(name)} entity{words} {fault}"))
        raise Refusal(problems)


def refuse_overlaps(parsed: ParsedFile, spans: Spans, fault: str) -> None:
    """The spans must be outer first."""
    reach = np.maximum.accumulate(np.append(0, spans.end))[:-1]
    refuse_spans(parsed, spans, spans.start < reach, fault)


def with_depths(parsed: ParsedFile, spans: Spans) -> Spans:
    """Spans that are outer first, with their depths as levels."""
    spans = spans.nested()
    if (too_deep := spans.level >= MOST_DEPTH).any():
        raise Refusal([parsed.problem(int(spans.start[too_deep][0]), TOO_DEEP)])
    return spans


def nest_properly(parsed: ParsedFile, spans: Spans) -> Spans:
    """Like `with_depths`, but crossing spans are refused."""
    spans = with_depths(parsed, spans)
    width = parsed.text.size
    keys = spans.level * width + spans.start
    order = keys.argsort(kind="stable")
    around = order[keys[order].searchsorted(keys - width, "right") - 1]
    crossing = (spans.level > 0) & (spans.end > spans.end[around])
    refuse_spans(
        parsed, spans, crossing, "starts inside another and ends after it. Entities may nest, but not cross"
    )
    return spans
