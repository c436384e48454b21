"""The same corpus in the other unit: raw text as tokens, and tokens as raw text."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from nerscore.arrays import among, distinct, offsets, ranges
from nerscore.corpus.corpus import Corpus
from nerscore.problems import counted
from nerscore.spans import Spans
from nerscore.strings import Strings
from nerscore.text import MISSING_TOKEN, Text


def as_raw_text(corpus: Corpus) -> Corpus:
    """The corpus with a space between tokens and a line for each sentence."""
    text = corpus.text
    if text.is_raw:
        return corpus
    tokens = spaced_tokens(corpus)
    # Each token is followed by one character: a space or a newline.
    starts = offsets([len(token) + 1 for token in tokens])
    lines = [" ".join(tokens[start:end]) + "\n" for start, end in pairwise(text.sentence_starts.tolist())]
    firsts = distinct(np.append(text.document_starts, 0))
    ids = (
        [text.document_ids[mark] for mark in text.documents_of(firsts).tolist()] if text.document_ids else []
    )
    if len(set(ids)) < len(firsts):
        ids = [f"{number:0{len(str(len(firsts)))}}" for number in range(1, len(firsts) + 1)]
    characters, bounds = "".join(lines), starts[[*firsts.tolist(), -1]].tolist()
    documents = [characters[start : past - 1] for start, past in pairwise(bounds)]
    raw = Text.from_documents(dict(zip(ids, documents, strict=True)))
    return _with(corpus, raw, corpus.written.moved(starts, starts - 1))


def spaced_tokens(corpus: Corpus) -> list[str]:
    """The tokens as `as_raw_text` writes them."""
    return [token if token.strip() else MISSING_TOKEN for token in corpus.tokens()]


def with_whole_entities(corpus: Corpus) -> Corpus:
    """The corpus without the sentence breaks that lie inside an entity."""
    text, spans = corpus.text, corpus.written
    if not text.entities_cross_sentences:
        return corpus
    inside = among(text.sentence_starts, distinct(ranges(spans.start + 1, spans.end)))
    return replace(corpus, text=replace(text, sentence_starts=text.sentence_starts[~inside]))


def as_tokens(corpus: Corpus) -> Corpus:
    """The corpus in words, cut where an entity starts or ends. Each line is a sentence."""
    text = corpus.text
    if not text.is_raw:
        return corpus
    edges = np.concatenate(corpus.written.all_fragments()[:2])
    first, past = text.word_ranges(edges, edges)
    cuts = edges[first < past]
    starts, ends = (distinct(np.append(bounds, cuts)) for bounds in text.word_bounds)
    positions = np.arange(text.size + 1)
    spans = corpus.written.moved(ends.searchsorted(positions, "right"), starts.searchsorted(positions))
    spans = spans.take(spans.start < spans.end)
    tokens = Text(
        sentence_starts=distinct(starts.searchsorted(text.sentence_starts)),
        entities_cross_sentences=True,
        tokens=Strings.from_list(map(text.quote, starts.tolist(), ends.tolist())),
        document_marks=starts.searchsorted(text.document_marks),
        document_ids=text.document_ids,
    )
    return _with(corpus, tokens, spans)


def text_changes(corpus: Corpus, *, raw: bool) -> list[str]:
    """What `as_raw_text` or `as_tokens` loses, one sentence each."""
    text, lost = corpus.text, []
    if raw and not text.is_raw:
        if text.tokens is None:
            lost.append(f"there are no tokens to write, so each is '{MISSING_TOKEN}'")
        elif blank := sum(not token.strip() for token in corpus.tokens()):
            lost.append(f"'{MISSING_TOKEN}' stands for {counted(blank, 'blank token')}")
        if corpus.columns:
            lost.append(f"the conversion loses {counted(len(corpus.columns), 'further column')}")
    if text.is_raw and not raw:
        lost.append("the conversion loses the text's white space: the text is split into words")
        if cut := as_tokens(corpus).token_count - text.token_count:
            lost.append(f"words are cut at {counted(cut, 'place')}, where an entity starts or ends in one")
        quotes = corpus.written.in_fragments().quotes(text)
        if padded := sum(quote != quote.strip() for quote in quotes):
            lost.append(f"the white space at an end of {counted(padded, 'entity', 'entities')} is dropped")
    return lost


def _with(corpus: Corpus, text: Text, written: Spans) -> Corpus:

    tags = None
    if corpus.tags is not None:
        tags = np.stack([written.take(written.level == level).iob2(text.size) for level in (0, 1)])
    scored = written.take(written.in_classes(corpus.classes.__contains__)).renamed(classes=corpus.classes)
    return replace(corpus, text=text, spans=scored, written=written, tags=tags)
