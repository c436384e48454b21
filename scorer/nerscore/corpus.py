"""The one model that every format is read into."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise

import numpy as np

from nerscore.arrays import Ints, distinct, offsets
from nerscore.schemes import scheme_named
from nerscore.schemes.scheme import Scheme
from nerscore.spans import Spans
from nerscore.strings import Strings
from nerscore.text import Text

MISSING_TOKEN = "_"


@dataclass(frozen=True, eq=False)
class Corpus:
    text: Text = field(repr=False)
    scheme: Scheme
    # The entities that are scored, and those that the file has: under CNEC, with other labels and duplicates.
    spans: Spans = field(repr=False)
    written: Spans = field(repr=False)
    # GermEval's tags as written, a row per level in the codes of `Spans.iob2`.
    tags: Ints | None = field(default=None, repr=False)
    # A CNEC run that has supertypes only.
    flat: bool = False
    warnings: tuple[str, ...] = ()

    @classmethod
    def unlabelled(cls, text: Text, scheme: Scheme) -> "Corpus":
        spans = Spans.from_tuples([]).renamed(classes=scheme.classes)
        tags = np.zeros((2, text.token_count), np.int16) if scheme.structure == "two-level" else None
        return cls(text, scheme, spans, spans, tags)

    @classmethod
    def from_sentences(cls, sentences: Sequence[Sequence[str]], scheme: str | Scheme) -> "Corpus":
        starts = distinct(offsets([len(sentence) for sentence in sentences]))
        return cls.unlabelled(Text(starts, Strings.from_list(chain(*sentences))), scheme_named(scheme))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Corpus":
        from nerscore.storage import loaded

        return loaded(data)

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
        """The token offset of each document; empty where the file marks none."""
        marks = self.text.document_marks
        return distinct(np.append(marks[marks < self.token_count], 0)) if len(marks) else marks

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
        return [MISSING_TOKEN] * self.token_count if self.text.tokens is None else self.text.tokens.to_list()

    def sentences(self) -> list[list[str]]:
        tokens = self.tokens()
        return [tokens[start:end] for start, end in pairwise(self.sentence_starts.tolist())]

    def without_labels(self) -> "Corpus":
        return Corpus.unlabelled(self.text.compact(), self.scheme)

    def with_spans(self, spans: Iterable[tuple[int, int, str, int]]) -> "Corpus":
        """The same text with these entities: (start, end, class, level), in offsets over the whole text."""
        from nerscore.labels.labelling import with_spans

        return with_spans(self, Spans.from_tuples(spans))

    def to_bytes(self) -> bytes:
        from nerscore.storage import stored

        return stored(self)
