"""The one model that every format is read into."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np

from nerscore.arrays import Ints, distinct, offsets
from nerscore.corpus.annotation import Annotation
from nerscore.corpus.building import annotate, annotate_with_spans
from nerscore.corpus.parsed import ParsedFile
from nerscore.corpus.storage import dump_corpus, load_corpus
from nerscore.schemes.builtin import SchemeSource, find_scheme
from nerscore.schemes.scheme import Scheme
from nerscore.spans import Spans
from nerscore.strings import Strings
from nerscore.text import MISSING_TOKEN, Text


class Corpus(Annotation):
    """A text with its entities under a scheme. It is a frozen dataclass, with the fields of `Annotation`."""

    @classmethod
    def unlabelled(cls, text: Text, scheme: Scheme) -> "Corpus":
        spans = Spans.from_tuples([]).renamed(classes=scheme.classes)
        tags = np.zeros((2, text.size), np.int16) if scheme.has_levels else None
        return cls(text, scheme, spans, spans, tags)

    @classmethod
    def from_sentences(cls, sentences: Sequence[Sequence[str]], scheme: SchemeSource) -> "Corpus":
        starts = distinct(offsets([len(sentence) for sentence in sentences]))
        return cls.unlabelled(Text(starts, Strings.from_list(chain(*sentences))), find_scheme(scheme))

    @classmethod
    def from_documents(cls, documents: Mapping[str, str], scheme: SchemeSource) -> "Corpus":
        """Raw text without labels, from each document's id and characters."""
        return cls.unlabelled(Text.from_documents(documents), find_scheme(scheme))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Corpus":
        return cls(**vars(load_corpus(data)))

    @property
    def token_count(self) -> int:
        return self.text.token_count

    @property
    def sentence_count(self) -> int:
        return self.text.sentence_count

    @property
    def sentence_starts(self) -> Ints:
        return self.text.sentence_starts

    @property
    def document_starts(self) -> Ints:
        return self.text.document_starts

    @property
    def classes(self) -> tuple[str, ...]:
        return self.spans.classes

    @property
    def left_out(self) -> int:
        """How many of the file's entities have a label that the scheme does not score."""
        return int(np.count_nonzero(self.written.in_classes(lambda name: name not in self.classes)))

    @property
    def columns(self) -> tuple[Strings, ...]:
        """The file's further columns, such as lemmas, without any that hold tags."""
        return self.text.columns

    def column(self, index: int) -> list[str]:
        return self.text.columns[index].to_list()

    def tokens(self) -> list[str]:
        """The tokens or, of raw text, the words."""
        text = self.text
        if text.is_raw:
            return list(map(text.quote, *(bounds.tolist() for bounds in text.word_bounds)))
        return [MISSING_TOKEN] * text.size if text.tokens is None else text.tokens.to_list()

    def sentences(self) -> list[list[str]]:
        tokens, (starts, _) = self.tokens(), self.text.word_ranges(self.sentence_starts, self.sentence_starts)
        return [tokens[start:end] for start, end in pairwise(starts.tolist())]

    def without_labels(self) -> "Corpus":
        return Corpus.unlabelled(self.text.compact(), self.scheme)

    def with_spans(self, spans: Spans | Iterable[tuple[int, int, str, int]]) -> "Corpus":
        """The same text with these entities: (start, end, class, level), in offsets over the whole text."""
        if isinstance(spans, Spans):
            spans = replace(spans.renamed(classes=spans.class_counts()), mixed=np.zeros_like(spans.mixed))
        else:
            spans = Spans.from_tuples(spans)
        return Corpus(**vars(annotate_with_spans(self.text, self.scheme, spans)))

    def to_bytes(self) -> bytes:
        return dump_corpus(self)


def build_corpus(parsed: ParsedFile, text: Text, scheme: Scheme) -> Corpus:
    """The file's checked labels on a text that has as many positions, under that text's breaks."""
    return Corpus(**vars(annotate(parsed, text, scheme)))


def with_shared_classes(corpora: Sequence[Corpus]) -> list[Corpus]:
    """The corpora with one class list, so that their labels can be compared as numbers."""
    classes = corpora[0].scheme.class_order(name for corpus in corpora for name in corpus.classes)
    return [with_class_list(corpus, classes) for corpus in corpora]


def with_class_list(corpus: Corpus, classes: tuple[str, ...]) -> Corpus:
    """The corpus with its labels numbered by this list, which must hold its own classes."""
    if corpus.classes == classes:
        return corpus
    tags = corpus.tags
    if tags is not None:
        labels = [classes.index(name) for name in corpus.classes]
        tags = np.array([0, *(2 * label + prefix for label in labels for prefix in (1, 2))], np.int16)[tags]
    return replace(corpus, spans=corpus.spans.renamed(classes=classes), tags=tags)
