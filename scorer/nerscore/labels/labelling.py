"""A draft becomes a corpus under its scheme's structure: flat, two-level or nested."""

from dataclasses import replace

import numpy as np

from nerscore.arrays import Bools, ranges
from nerscore.corpus import Corpus
from nerscore.labels import flat, nested, two_level
from nerscore.labels.draft import Draft
from nerscore.labels.validation import label_problems
from nerscore.limits import MOST_DEPTH, TOO_DEEP
from nerscore.problems import Refusal, counted
from nerscore.schemes.scheme import Scheme
from nerscore.spans import Spans
from nerscore.text import Text

_STRUCTURES = {"flat": flat.labelled, "two-level": two_level.labelled, "nested": nested.labelled}


def check_labels(draft: Draft, scheme: Scheme) -> None:
    unreadable = {problem.line for problem in draft.problems}
    problems = draft.problems + [p for p in label_problems(draft, scheme) if p.line not in unreadable]
    if problems:
        raise Refusal(problems)


def labelled(draft: Draft, text: Text, scheme: Scheme) -> Corpus:
    """The draft's checked labels on a text that has as many tokens, under that text's sentence breaks."""
    if draft.spans is not None:
        draft.spans = _within_sentences(draft, draft.spans, text)
    corpus = _STRUCTURES[scheme.structure](draft, text, scheme)
    return replace(corpus, warnings=tuple(draft.warnings))


def with_spans(corpus: Corpus, spans: Spans) -> Corpus:
    if ((spans.start < 0) | (spans.start >= spans.end) | (spans.end > corpus.token_count)).any():
        raise ValueError(f"each span needs 0 <= start < end <= {corpus.token_count}, the number of tokens")
    if (spans.level < 0).any():
        raise ValueError("levels count from 0")
    draft = Draft("spans", replace(corpus.text, lines=None), spans=spans)
    check_labels(draft, corpus.scheme)
    return labelled(draft, corpus.text, corpus.scheme)


def _within_sentences(draft: Draft, spans: Spans, text: Text) -> Spans:
    """Spans cut at sentence breaks, as tags are."""
    first, last = text.sentences_of(spans.start), text.sentences_of(spans.end - 1)
    crossing: Bools = first != last
    if not crossing.any():
        return spans
    if (last - first).sum() > MOST_DEPTH * text.token_count:
        raise Refusal([draft.problem(int(spans.start[crossing][0]), TOO_DEEP)])
    draft.warn(
        f"{counted(int(crossing.sum()), 'entity', 'entities')} crossed a sentence break of the gold and "
        f"had to be split there, first at {draft.text.place_of(int(spans.start[crossing][0]))}"
    )
    sentence = ranges(first, last + 1)
    pieces = spans.take(np.repeat(np.arange(len(spans)), last - first + 1))
    start = np.maximum(pieces.start, text.sentence_starts[sentence])
    return replace(pieces, start=start, end=np.minimum(pieces.end, text.sentence_starts[sentence + 1]))
