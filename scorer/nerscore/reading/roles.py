"""Reading a file as gold, as a run or as text without labels."""

from dataclasses import replace

import numpy as np

from nerscore.corpus import Corpus
from nerscore.formats import FORMATS, lists
from nerscore.formats.lists import TagLists
from nerscore.formats.recognition import recognised_format
from nerscore.formats.request import Request
from nerscore.labels.draft import Draft
from nerscore.labels.inference import inferred_scheme
from nerscore.labels.labelling import check_labels, labelled
from nerscore.labels.placement import refuse_spans
from nerscore.labels.tags import Tags
from nerscore.metrics.matchers import exact
from nerscore.problems import Refusal, quoted, refusal
from nerscore.reading.alignment import align
from nerscore.reading.source import Source, as_utf8, name_of, unpacked
from nerscore.schemes import scheme_named
from nerscore.schemes.scheme import Scheme
from nerscore.spans import iob2_names

# Fewer sentences or entities than this prove nothing.
_FEWEST_JUDGED = 20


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
    return as_run(drafted(source, encoding, request), against)


def gold_from_lists(sentences: TagLists, scheme: str | Scheme | None) -> Corpus:
    return as_gold(_filled(lists.read(sentences, "gold")), _optional(scheme))


def run_from_lists(sentences: TagLists, against: Corpus) -> Corpus:
    return as_run(_filled(lists.read(sentences, "run")), against)


def redrafted(corpus: Corpus, name: str) -> Draft:
    """A corpus as if its file had just been parsed, to be read under another scheme or another text."""
    if corpus.tags is None:
        return Draft(name, corpus.text, spans=corpus.written, warnings=list(corpus.warnings))
    names = iob2_names(corpus.classes)[1:]
    tags = [Tags(names, np.flatnonzero(codes), codes[codes > 0] - 1) for codes in corpus.tags]
    return Draft(name, corpus.text, tags)


def drafted(source: Source, encoding: str | None, request: Request) -> Draft:
    name = request.name
    if request.format is not None and request.format not in FORMATS:
        raise refusal(
            name, None, f"there is no format {quoted(request.format)}. Name one of {', '.join(FORMATS)}"
        )
    data = as_utf8(unpacked(source, name), name, encoding, f"--{request.role}-encoding")
    if (not data or data.isspace()) and request.format != "nametag-vertical":
        raise refusal(name, None, "the file is empty. Check that it is the right one, and that it was saved")
    return _filled(_parsed(data, request.format or recognised_format(data, request), request))


def as_gold(draft: Draft, scheme: Scheme | None) -> Corpus:
    inferred = scheme is None
    scheme = scheme or inferred_scheme(draft)
    check_labels(draft, scheme)
    gold = labelled(draft, draft.text, scheme)
    if inferred:
        _refuse_side_by_side(draft, gold)
    if gold.token_count == gold.sentence_count >= _FEWEST_JUDGED and _has_long_entities(draft):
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


def _has_long_entities(draft: Draft) -> bool:
    return any({"B", "I"} <= {name[0] for name in tags.names} for tags in draft.tags)


def _optional(scheme: str | Scheme | None) -> Scheme | None:
    return None if scheme is None else scheme_named(scheme)


def _filled(draft: Draft) -> Draft:
    if not draft.text.token_count:
        raise (
            Refusal(draft.problems)
            if draft.problems
            else refusal(draft.name, None, "there are no tokens in it")
        )
    return draft


def _parsed(data: bytes, format: str, request: Request) -> Draft:
    # Each reader is imported when it is needed, which keeps the command's start short.
    match format:
        case "brackets":
            from nerscore.formats.brackets import read
        case "cnec-xml":
            from nerscore.formats.xml import read_cnec as read
        case "nametag-xml":
            from nerscore.formats.xml import read_nametag as read
        case "nametag-vertical":
            from nerscore.formats.vertical import read
        case "jsonl":
            from nerscore.formats.jsonl import read
        case _:
            from nerscore.formats.columns import read
    return read(data, request)


def _refuse_side_by_side(draft: Draft, corpus: Corpus) -> None:
    if len(draft.tags) != 2:
        return
    spans = replace(corpus.spans, mixed=np.zeros_like(corpus.spans.mixed))
    first, second = (spans.take(spans.level == level).without_levels() for level in (0, 1))
    repeated = exact(first, second).right
    if len(second) >= _FEWEST_JUDGED and 2 * repeated.sum() > len(second):
        message = (
            f"{repeated.sum():,} of the second tag column's {len(second):,} entities repeat one of the "
            "first, so the columns are gold and prediction side by side, not the outer and inner level. "
            "Remove the gold's column"
        )
        raise Refusal([draft.problem(int(second.start[repeated][0]), message)])
