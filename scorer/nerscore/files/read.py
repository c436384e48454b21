"""Reading a file as gold, as a run or as text without labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nerscore.corpus.classes import check_classes, correct_case
from nerscore.corpus.corpus import Corpus, build_corpus
from nerscore.corpus.parsed import ParsedFile
from nerscore.corpus.placement import refuse_spans
from nerscore.corpus.validation import check_labels
from nerscore.files.alignment import align
from nerscore.files.inference import FEWEST_JUDGED, infer_scheme
from nerscore.files.options import ReadOptions
from nerscore.files.parse import parse_file
from nerscore.files.source import Source, name_of
from nerscore.limits import within_memory
from nerscore.metrics.matchers import exact
from nerscore.problems import Refusal
from nerscore.schemes.builtin import SchemeSource, find_scheme
from nerscore.schemes.scheme import Scheme


def read_gold(
    source: Source,
    *,
    scheme: SchemeSource | None = None,
    encoding: str | None = None,
    format: str | None = None,
    column: str | int | None = None,
    name: str | None = None,
) -> Corpus:
    """Gold or training data. Without a scheme, it is inferred from the file."""
    options = ReadOptions(name_of(source, name, "gold"), "gold", _optional(scheme), format, column=column)
    with within_memory(options.name):
        return as_gold(parse_file(source, encoding, options), options.scheme)


def read_text(
    source: Source,
    *,
    scheme: SchemeSource | None = None,
    encoding: str | None = None,
    format: str | None = None,
    name: str | None = None,
) -> Corpus:
    """A text to tag, or to check runs against. Any labels are dropped."""
    options = ReadOptions(name_of(source, name, "text"), "text", _optional(scheme), format)
    with within_memory(options.name):
        parsed = parse_file(source, encoding, options)
        if parsed.problems:
            raise Refusal(parsed.problems)
        return Corpus.unlabelled(parsed.text.compact(), options.scheme or infer_scheme(parsed))


def read_run(
    source: Source,
    against: Corpus,
    *,
    encoding: str | None = None,
    format: str | None = None,
    column: str | int | None = None,
    classes: Sequence[str] = (),
    name: str | None = None,
) -> Corpus:
    """A run, checked and aligned. Only the text and the scheme of `against` are used, never its labels.

    `classes` are the task's, for a scheme that lists none. The run is held to them as to a scheme's list.
    """
    options = ReadOptions(name_of(source, name, "run"), "run", against.scheme, format, against.text, column)
    with within_memory(options.name):
        return as_run(parse_file(source, encoding, options), against, classes)


def read_run_for(gold: Corpus, source: Source, encoding: str | None, options: ReadOptions) -> Corpus:
    """Like `read_run`, but the gold's own classes correct the letter case, so warnings may tell of them."""
    with within_memory(options.name):
        return as_run_for(
            gold, parse_file(source, encoding, options._replace(scheme=gold.scheme, against=gold.text))
        )


def as_run_for(gold: Corpus, parsed: ParsedFile) -> Corpus:
    if not gold.scheme.classes:
        correct_case(parsed, gold.classes)
    return as_run(parsed, gold)


def as_gold(parsed: ParsedFile, scheme: Scheme | None) -> Corpus:
    inferred = scheme is None
    scheme = scheme or infer_scheme(parsed)
    check_labels(parsed, replace(scheme, other_classes="refuse"))
    gold = build_corpus(parsed, parsed.text, scheme)
    if inferred:
        _refuse_side_by_side(parsed, gold, "gold")
    if gold.text.size == gold.sentence_count >= FEWEST_JUDGED and _has_cut_entities(parsed):
        message = (
            "a blank line follows every row, which cuts all entities apart. Keep them between sentences only"
        )
        raise Refusal([parsed.problem(0, message)])
    if gold.spans.mixed.any():
        fault = "changes its class at an I- tag. In a gold, start the new class with B-, or correct the tag"
        refuse_spans(parsed, gold.spans, gold.spans.mixed != 0, fault)
    if gold.flat:
        message = (
            f"the gold has supertypes only, and {scheme.name} needs two-letter types. Use the conll scheme"
        )
        raise Refusal([parsed.problem(int(gold.spans.start[0]), message)])
    return gold


def as_run(parsed: ParsedFile, against: Corpus, classes: Sequence[str] = ()) -> Corpus:
    # CNEC has a rule of its own for other labels, and its P is not its p.
    known = () if against.scheme.is_cnec else against.scheme.classes or classes
    correct_case(parsed, known)
    check_labels(parsed, against.scheme)
    if parsed.text.is_raw or against.text.is_raw:
        from nerscore.files.placing import place  # most runs need none of it, and start faster

        place(parsed, against)
    elif parsed.text is not against.text:
        align(parsed, against.text)
    run = build_corpus(parsed, against.text, against.scheme)
    _refuse_side_by_side(parsed, run, "run")
    if known:
        check_classes(parsed, run.spans, known)
    if not len(run.spans):
        parsed.warn("there are no entities in it")
    return replace(run, warnings=tuple(parsed.warnings))


def _has_cut_entities(parsed: ParsedFile) -> bool:
    """Whether a B- tag has an I- or E- of its class in the next row."""
    for tags in parsed.tags:
        follows = np.flatnonzero(np.diff(tags.at) == 1)
        for first, second in set(
            zip(tags.code[follows].tolist(), tags.code[follows + 1].tolist(), strict=True)
        ):
            opening, following = tags.names[first], tags.names[second]
            if opening[0] == "B" and following[0] in "IMEL" and opening[1:] == following[1:]:
                return True
    return False


def _optional(scheme: SchemeSource | None) -> Scheme | None:
    return None if scheme is None else find_scheme(scheme)


def _refuse_side_by_side(parsed: ParsedFile, corpus: Corpus, role: str) -> None:
    if len(parsed.tags) != 2:
        return
    spans = replace(corpus.spans, mixed=np.zeros_like(corpus.spans.mixed))
    first, second = (spans.take(spans.level == level).without_levels() for level in (0, 1))
    repeated = exact(first, second).right
    if len(second) >= FEWEST_JUDGED and 2 * repeated.sum() > len(second):
        message = (
            f"{repeated.sum():,} of the second tag column's {len(second):,} entities repeat one of the "
            "first, so the columns are two labellings side by side, not the outer and inner level. "
            f"Keep one, or name it with --{role}-column or in the upload's column field"
        )
        raise Refusal([parsed.problem(int(second.start[repeated][0]), message)])
