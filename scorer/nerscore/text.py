"""The part of a corpus that owes nothing to its labels."""

from dataclasses import dataclass, field, replace

import numpy as np

from nerscore.arrays import NO_INTS, Ints
from nerscore.strings import Strings


@dataclass(frozen=True, eq=False)
class Text:
    # Token offsets, and last the number of tokens. No sentence is empty.
    sentence_starts: Ints
    # None for a file of tags alone.
    tokens: Strings | None = None
    # Each token's line in its file; None if there was no file.
    lines: Ints | None = None
    # The number of tokens before each -DOCSTART- row.
    document_marks: Ints = field(default_factory=NO_INTS.copy)
    columns: tuple[Strings, ...] = ()

    @property
    def token_count(self) -> int:
        return int(self.sentence_starts[-1])

    @property
    def sentence_count(self) -> int:
        return len(self.sentence_starts) - 1

    def sentences_of(self, tokens: Ints) -> Ints:
        return self.sentence_starts.searchsorted(tokens, "right") - 1

    def sentence_of(self, token: int) -> int:
        """The sentence that holds a token; past the end, the last one."""
        return int(self.sentences_of(np.array([min(token, self.token_count - 1)]))[0])

    def length_of(self, sentence: int) -> int:
        return int(self.sentence_starts[sentence + 1] - self.sentence_starts[sentence])

    def line_of(self, token: int) -> int | None:
        if self.lines is None or not len(self.lines):
            return None
        return int(self.lines[min(token, len(self.lines) - 1)])

    def place_of(self, token: int) -> str:
        if (line := self.line_of(token)) is not None:
            return f"line {line}"
        sentence = self.sentence_of(token)
        return f"sentence {sentence + 1}, token {token - self.sentence_starts[sentence] + 1}"

    def compact(self) -> "Text":
        """The same text, cut loose from the file's bytes, which hold the labels too."""
        tokens = None if self.tokens is None else self.tokens.compact()
        return replace(self, tokens=tokens, columns=tuple(column.compact() for column in self.columns))
