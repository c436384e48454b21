"""What a tagger may know about a text: its words, breaks and further columns, and never its labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from nerbaselines.arrays import Flags
from nerbaselines.columns import Strings
from nerbaselines.features.spelling import shape
from nerbaselines.lemmas import bare_lemma, lemmatize
from nerbaselines.sequences import Sequences


@dataclass(frozen=True)
class Text:
    words: Strings
    sentences: Sequences
    language: str | None = None
    lemma_column: Strings | None = None
    other_columns: Sequence[Strings] = ()
    # Runs of sentences that are tagged as one sequence, so that an entity may cross from one to the next.
    joined_sentences: Sequences | None = None
    # Whether each word follows the one before without a space, if the model reads that.
    attached: Flags | None = None

    @cached_property
    def lemmas(self) -> Strings:
        if self.lemma_column is not None:
            return self.lemma_column.map(bare_lemma)
        return lemmatize(self.words, self.language)

    @cached_property
    def lowered(self) -> Strings:
        return self.words.map(str.lower)

    @cached_property
    def shapes(self) -> Strings:
        return self.words.map(shape)

    @cached_property
    def capitalised(self) -> Flags:
        return self.words.test(lambda word: word[:1].isupper())

    def part(self, first: int, last: int) -> "Text":
        """The sentences from `first` up to `last`, which is left out."""
        tokens = slice(self.sentences.bounds[first], self.sentences.bounds[last])
        return Text(
            self.words.part(tokens),
            self.sentences.part(tokens),
            self.language,
            None if self.lemma_column is None else self.lemma_column.part(tokens),
            [column.part(tokens) for column in self.other_columns],
            self.joined_sentences and self.joined_sentences.part(tokens),
            None if self.attached is None else self.attached[tokens],
        )
