"""Labels for GermEval, which has an outer and an inner level."""

from dataclasses import replace

import numpy as np

from nerscore.arrays import NO_INTS, Ints
from nerscore.corpus import Corpus
from nerscore.labels.chunks import germeval_chunks
from nerscore.labels.draft import NO_LEVEL, Draft
from nerscore.labels.placement import refuse_overlaps, refuse_spans, warn_of_repairs
from nerscore.labels.tags import Tags
from nerscore.problems import counted
from nerscore.schemes.germeval import LEVELS
from nerscore.schemes.scheme import Scheme
from nerscore.spans import Spans
from nerscore.text import Text


def labelled(draft: Draft, text: Text, scheme: Scheme) -> Corpus:
    """The spans are the outer level's in reading order, and then the inner level's."""
    if draft.spans is None:
        spans, tags = _from_tags(draft, text, scheme)
    else:
        spans, tags = _from_spans(draft, draft.spans.renamed(classes=scheme.classes), text)
    return Corpus(text, scheme, spans, spans, tags)


def _from_tags(draft: Draft, text: Text, scheme: Scheme) -> tuple[Spans, Ints]:
    columns = draft.tags if len(draft.tags) == 2 else draft.tags[0].positions()
    if len(columns) == 1:
        draft.warn("it has one tag per token, which is read as the outer level. The inner level is empty")
        columns = [*columns, Tags([], NO_INTS, NO_INTS)]
    (outer, outer_tags), (inner, inner_tags) = (
        germeval_chunks(column, scheme.classes, text, level) for level, column in enumerate(columns)
    )
    spans = Spans.concatenated([outer.spans, inner.spans])
    if len(inner.spans) > 2 * len(outer.spans) + 10:
        draft.warn(
            "the inner level has far more entities than the outer. The outer level's column comes first"
        )
    repaired = np.concatenate([outer.repaired, inner.repaired])
    warn_of_repairs(
        draft, repaired, "An I- that continues nothing starts an entity, as in the official script"
    )
    if len(mixed := spans.start[spans.mixed != 0]):
        draft.warn(
            f"the class changes at an I- tag in {counted(len(mixed), 'chunk')}, first at "
            f"{draft.text.place_of(int(mixed.min()))}. Such a mixed chunk counts once and matches nothing, "
            "as in the official script"
        )
    return spans, np.stack([outer_tags, inner_tags])


def _from_spans(draft: Draft, spans: Spans, text: Text) -> tuple[Spans, Ints]:
    unplaced = spans.level == NO_LEVEL
    # Beside spans with a level, one without leads among equals: it is the outer one.
    spans = spans.outer_first()
    if unplaced.any():
        spans = replace(spans, level=np.where(spans.level == NO_LEVEL, spans.nested().level, spans.level))
    refuse_spans(draft, spans, spans.level >= len(LEVELS), "lies on a third level. Keep to outer and inner")
    levels = [spans.take(spans.level == level).distinct() for level in range(len(LEVELS))]
    for name, level in zip(LEVELS, levels, strict=True):
        refuse_overlaps(draft, level, f"overlaps another on the {name} level. Keep one of them, or move it")
    return Spans.concatenated(levels), np.stack([level.iob2(text.token_count) for level in levels])
