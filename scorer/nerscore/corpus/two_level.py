"""Labels for a scheme with an outer and an inner level, as in GermEval."""

from dataclasses import replace

import numpy as np

from nerscore.arrays import NO_INTS, Ints
from nerscore.corpus.annotation import Annotation
from nerscore.corpus.chunks import germeval_chunks
from nerscore.corpus.parsed import NO_LEVEL, ParsedFile
from nerscore.corpus.placement import refuse_overlaps, refuse_spans, warn_of_repairs
from nerscore.corpus.tags import Tags
from nerscore.metrics.views import LEVELS
from nerscore.problems import counted
from nerscore.schemes.scheme import Scheme
from nerscore.spans import Spans
from nerscore.text import Text


def annotate(parsed: ParsedFile, text: Text, scheme: Scheme) -> Annotation:
    """The spans are the outer level's in reading order, and then the inner level's."""
    if parsed.spans is None:
        spans, tags = _from_tags(parsed, text, scheme)
    else:
        classes = scheme.class_order(parsed.spans.class_counts())
        spans, tags = _from_spans(parsed, parsed.spans.renamed(classes=classes), text)
    return Annotation(text, scheme, spans, spans, tags)


def _from_tags(parsed: ParsedFile, text: Text, scheme: Scheme) -> tuple[Spans, Ints]:
    columns = parsed.tags if len(parsed.tags) == 2 else parsed.tags[0].positions()
    if len(columns) == 1:
        parsed.warn("it has one tag per token, which is read as the outer level. The inner level is empty")
        columns = [*columns, Tags([], NO_INTS, NO_INTS)]
    classes = scheme.class_order(name for column in columns for name in column.class_counts())
    (outer, outer_tags), (inner, inner_tags) = (
        germeval_chunks(column, classes, text, level) for level, column in enumerate(columns)
    )
    spans = Spans.concatenated([outer.spans, inner.spans])
    if len(inner.spans) > 2 * len(outer.spans) + 10:
        parsed.warn(
            "the inner level has far more entities than the outer. The outer level's column comes first"
        )
    repaired = np.concatenate([outer.repaired, inner.repaired])
    warn_of_repairs(
        parsed, repaired, "An I- that continues nothing starts an entity, as in the official script"
    )
    if len(mixed := spans.start[spans.mixed != 0]):
        parsed.warn(
            f"the class changes at an I- tag in {counted(len(mixed), 'chunk')}, first at "
            f"{parsed.text.place_of(int(mixed.min()))}. Such a mixed chunk counts once and matches nothing, "
            "as in the official script"
        )
    return spans, np.stack([outer_tags, inner_tags])


def _from_spans(parsed: ParsedFile, spans: Spans, text: Text) -> tuple[Spans, Ints]:
    unplaced = spans.level == NO_LEVEL
    # Beside spans with a level, one without leads among equals: it is the outer one.
    spans = spans.outer_first()
    if unplaced.any():
        spans = replace(spans, level=np.where(spans.level == NO_LEVEL, spans.nested().level, spans.level))
    refuse_spans(parsed, spans, spans.level >= len(LEVELS), "lies on a third level. Keep to outer and inner")
    levels = [spans.take(spans.level == level).distinct() for level in range(len(LEVELS))]
    for name, level in zip(LEVELS, levels, strict=True):
        refuse_overlaps(parsed, level, f"overlaps another on the {name} level. Keep one of them, or move it")
    return Spans.concatenated(levels), np.stack([level.iob2(text.size) for level in levels])
