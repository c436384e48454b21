"""From the labels that a file writes, as tags or as spans, to the entities that a scheme scores."""

from dataclasses import replace

import numpy as np

from nerscore.arrays import Bools, ranges
from nerscore.corpus import cnec, flat, nested, two_level
from nerscore.corpus.annotation import Annotation
from nerscore.corpus.parsed import ParsedFile
from nerscore.corpus.placement import refuse_spans
from nerscore.corpus.validation import check_labels
from nerscore.limits import MOST_DEPTH, TOO_DEEP
from nerscore.problems import Refusal, counted
from nerscore.schemes.scheme import Scheme
from nerscore.spans import Spans
from nerscore.text import Text

_STRUCTURES = {
    "flat": flat.annotate,
    "two-level": two_level.annotate,
    "nested": nested.annotate,
    "cnec": cnec.annotate,
}


def annotate(parsed: ParsedFile, text: Text, scheme: Scheme) -> Annotation:
    if parsed.spans is not None:
        if parsed.spans.gaps is not None and scheme.structure != "nested":
            fault = 'has a gap, which needs a scheme with entities = "nested". Join or part its fragments'
            refuse_spans(parsed, parsed.spans, parsed.spans.has_gap(), fault)
        parsed.spans = _within_bounds(parsed, parsed.spans, text)
    annotation = _STRUCTURES[scheme.structure](parsed, text, scheme)
    return replace(annotation, warnings=tuple(parsed.warnings), layout=parsed.layout)


def annotate_with_spans(text: Text, scheme: Scheme, spans: Spans) -> Annotation:
    if ((spans.start < 0) | (spans.start >= spans.end) | (spans.end > text.size)).any():
        raise ValueError(f"each span needs 0 <= start < end <= {text.size}, the size of the text")
    if (spans.level < 0).any():
        raise ValueError("levels count from 0")
    parsed = ParsedFile("spans", replace(text, lines=None), spans=spans)
    check_labels(parsed, scheme)
    return annotate(parsed, text, scheme)


def _within_bounds(parsed: ParsedFile, spans: Spans, text: Text) -> Spans:
    """Spans cut at the breaks that end an entity, as tags are."""
    bounds = text.entity_bounds
    first, last = (bounds.searchsorted(edge, "right") - 1 for edge in (spans.start, spans.end - 1))
    crossing: Bools = first != last
    if not crossing.any():
        return spans
    unit = "document" if text.entities_cross_sentences else "sentence"
    refuse_spans(parsed, spans, crossing & spans.has_gap(), f"has fragments in more than one {unit}")
    if (last - first).sum() > MOST_DEPTH * text.size:
        raise Refusal([parsed.problem(int(spans.start[crossing][0]), TOO_DEEP)])
    parsed.warn(
        f"{counted(int(crossing.sum()), 'entity', 'entities')} crossed a {unit} break of the gold and "
        f"had to be split there, first at {parsed.text.place_of(int(spans.start[crossing][0]))}"
    )
    stretch = ranges(first, last + 1)
    pieces = spans.take(np.repeat(np.arange(len(spans)), last - first + 1))
    start = np.maximum(pieces.start, bounds[stretch])
    return replace(pieces, start=start, end=np.minimum(pieces.end, bounds[stretch + 1]))
