"""Reading a file as gold, as a run or as text without labels."""

from dataclasses import replace

import numpy as np

from nerscore.corpus import Corpus
from nerscore.formats.request import Request
from nerscore.labels.draft import Draft
from nerscore.labels.inference import FEWEST_JUDGED, inferred_scheme
from nerscore.labels.labelling import check_labels, labelled
from nerscore.labels.placement import refuse_spans
from nerscore.limits import within_memory
from nerscore.metrics.matchers import exact
from nerscore.problems import Refusal
from nerscore.reading.alignment import align
from nerscore.reading.drafting import drafted
from nerscore.reading.source import Source, name_of
from nerscore.schemes import scheme_named
from nerscore.schemes.scheme import Scheme


def read_gold(
    source: Source,
    *,
    scheme: str | Scheme | None = None,
    encoding: str | None = None,
    format: str | None = None,
    name: str | None = None,
) -> Corpus:
    """Gold or training data. Without a scheme, it is inferred from the file."""
    request = Request(name_of(source, name, "gold"), "gold", _optional(scheme), format)
    with within_memory(request.name):
        return as_gold(drafted(source, encoding, request), request.scheme)


def read_text(
    source: Source,
    *,
    scheme: str | Scheme | None = None,
    encoding: str | None = None,
    format: str | None = None,
    name: str | None = None,
) -> Corpus:
    """A text to tag, or to check runs against. Any labels are dropped."""
    request = Request(name_of(source, name, "text"), "text", _optional(scheme), format)
    with within_memory(request.name):
        draft = drafted(source, encoding, request)
        if draft.problems:
            raise Refusal(draft.problems)
        return Corpus.unlabelled(draft.text.compact(), request.scheme or inferred_scheme(draft))


def read_run(
    source: Source,
    against: Corpus,
    *,
    encoding: str | None = None,
    format: str | None = None,
    name: str | None = None,
) -> Corpus:
    """A run, checked and aligned. Only the text and the scheme of `against` are used, never its labels."""
    request = Request(name_of(source, name, "run"), "run", against.scheme, format, against.text)
    with within_memory(request.name):
        return as_run(drafted(source, encoding, request), against)


def as_gold(draft: Draft, scheme: Scheme | None) -> Corpus:
    inferred = scheme is None
    scheme = scheme or inferred_scheme(draft)
    check_labels(draft, scheme)
    gold = labelled(draft, draft.text, scheme)
    if inferred:
        _refuse_side_by_side(draft, gold)
    if gold.token_count == gold.sentence_count >= FEWEST_JUDGED and _has_cut_entities(draft):
        message = (
            "a blank line follows every row, which cuts all entities apart. Keep them between sentences only"
        )
        raise Refusal([draft.problem(0, message)])
    if gold.spans.mixed.any():
        fault = "changes its class at an I- tag. In a gold, start the new class with B-, or correct the tag"
        refuse_spans(draft, gold.spans, gold.spans.mixed != 0, fault)
    if gold.flat:
        message = (
            f"the gold has supertypes only, and {scheme.name} needs two-letter types. Use the conll scheme"
        )
        raise Refusal([draft.problem(int(gold.spans.start[0]), message)])
    return gold


def as_run(draft: Draft, against: Corpus) -> Corpus:
    check_labels(draft, against.scheme)
    if draft.text is not against.text:
        align(draft, against.text)
    run = labelled(draft, against.text, against.scheme)
    _refuse_side_by_side(draft, run)
    if not len(run.spans):
        draft.warn("there are no entities in it")
    return replace(run, warnings=tuple(draft.warnings))


def _has_cut_entities(draft: Draft) -> bool:
    """Whether a B- tag has an I- or E- of its class in the next row."""
    for tags in draft.tags:
        follows = np.flatnonzero(np.diff(tags.at) == 1)
        for first, second in set(
            zip(tags.code[follows].tolist(), tags.code[follows + 1].tolist(), strict=True)
        ):
            opening, following = tags.names[first], tags.names[second]
            if opening[0] == "B" and following[0] in "IMEL" and opening[1:] == following[1:]:
                return True
    return False


def _optional(scheme: str | Scheme | None) -> Scheme | None:
    return None if scheme is None else scheme_named(scheme)


def _refuse_side_by_side(draft: Draft, corpus: Corpus) -> None:
    if len(draft.tags) != 2:
        return
    spans = replace(corpus.spans, mixed=np.zeros_like(corpus.spans.mixed))
    first, second = (spans.take(spans.level == level).without_levels() for level in (0, 1))
    repeated = exact(first, second).right
    if len(second) >= FEWEST_JUDGED and 2 * repeated.sum() > len(second):
        message = (
            f"{repeated.sum():,} of the second tag column's {len(second):,} entities repeat one of the "
            "first, so the columns are gold and prediction side by side, not the outer and inner level. "
            "Remove the gold's column"
        )
        raise Refusal([draft.problem(int(second.start[repeated][0]), message)])
