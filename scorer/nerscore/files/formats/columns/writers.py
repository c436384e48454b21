"""Writers of column files, which separate by tabs."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from nerscore.corpus.corpus import Corpus
from nerscore.files.formats.columns.separators import DOCSTART
from nerscore.files.losses import fit_spans
from nerscore.grammar import OUTSIDE
from nerscore.spans import iob2_names

Column = list[str]


def germeval(corpus: Corpus, tokens: Column) -> Iterator[str]:
    tags = [*tag_columns(corpus, "germeval"), [OUTSIDE] * len(tokens)][:2]
    return rows(corpus, [tokens], tags, indexed=True)


def conll(corpus: Corpus, tokens: Column) -> Iterator[str]:
    further = map(corpus.column, range(len(corpus.columns)))
    return rows(corpus, [tokens, *further], tag_columns(corpus, "conll")[:1])


def tags_only(corpus: Corpus, tokens: Column) -> Iterator[str]:
    tags = tag_columns(corpus, "tags")
    return rows(corpus, [], [_stack(tags)] if corpus.tags is None else tags)


def nametag_conll(corpus: Corpus, tokens: Column) -> Iterator[str]:
    return rows(corpus, [tokens], [_stack(tag_columns(corpus, "nametag-conll"))])


def rows(corpus: Corpus, fields: list[Column], tags: list[Column], *, indexed: bool = False) -> Iterator[str]:
    marks = corpus.text.document_marks.tolist()[::-1] if fields else []
    docstart = "\t".join([DOCSTART, *["-X-"] * (len(fields) - 1), *[OUTSIDE] * len(tags)]) + "\n\n"
    lines = list(map("\t".join, zip(*fields, *tags, strict=True)))
    for start, end in pairwise(corpus.sentence_starts.tolist()):
        while marks and marks[-1] <= start:
            marks.pop()
            yield docstart
        for index, line in enumerate(lines[start:end], 1):
            yield f"{index}\t{line}\n" if indexed else f"{line}\n"
        yield "\n"
    yield docstart * len(marks)


def tag_columns(corpus: Corpus, format: str) -> list[Column]:
    """One column per level: GermEval's tags as written, and otherwise IOB2."""
    spans = fit_spans(corpus, format)
    if corpus.tags is None:
        levels = range(spans.level.max(initial=0) + 1)
        codes = [spans.take(spans.level == level).iob2(corpus.token_count) for level in levels]
    else:
        codes = list(corpus.tags)
    names = np.array(iob2_names(spans.classes), object)
    return [names[row].tolist() for row in codes]


def _stack(columns: list[Column]) -> Column:
    """Each token's tags as one, outermost first."""
    stacked = list(map("|".join, zip(*columns, strict=True)))
    for _ in columns[1:]:
        stacked = [tag.removesuffix(f"|{OUTSIDE}") for tag in stacked]
    return stacked
