"""The part of a corpus that owes nothing to its labels.

A text is a row of positions, which spans count. They are its tokens or, in raw text, its characters.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from unicodedata import category, east_asian_width

import numpy as np

from nerscore.arrays import NO_INTS, Ints, distinct, offsets
from nerscore.problems import quoted
from nerscore.strings import Strings

MISSING_TOKEN = "_"
# The `format` of a text with a file of tokens for each document, in which lines are counted.
FOLDER_OF_FILES = "folder"
# What a character of raw text is to the words around it.
_SPACE, _LETTER, _OWN_WORD = range(3)


@dataclass(frozen=True, eq=False)
class Text:
    """Tokens or characters, and where their sentences and documents start."""

    # Positions, and last the number of positions. No sentence is empty. In raw text a sentence is a line.
    sentence_starts: Ints
    # None for raw text, and for a file of tags alone.
    tokens: Strings | None = None
    # Each token's line in its file; None if there was no file.
    lines: Ints | None = None
    # The number of positions before each document, or before each -DOCSTART- row.
    document_marks: Ints = field(default_factory=NO_INTS.copy)
    columns: tuple[Strings, ...] = ()
    # One for each mark, where the file names its documents.
    document_ids: tuple[str, ...] = ()
    # Raw text: every document as it was stored, and after each a newline that is not part of it.
    characters: str | None = field(default=None, repr=False)
    # Whether only the end of a document ends an entity.
    entities_cross_sentences: bool = False
    # The format of the file that it came from, if any.
    format: str = ""

    @classmethod
    def from_documents(cls, documents: Mapping[str, str]) -> "Text":
        """Raw text, from each document's id and characters."""
        characters = "".join(f"{document}\n" for document in documents.values())
        bounds = offsets([len(document) + 1 for document in documents.values()])
        # Blank lines stay with the line before them.
        line_starts = [match.end() for match in re.finditer(r"\n(?=[^\S\n]*\S)", characters)]
        return cls(
            sentence_starts=distinct(np.append(bounds, np.array(line_starts, np.int64))),
            document_marks=bounds[:-1],
            document_ids=tuple(documents),
            characters=characters,
            entities_cross_sentences=True,
        )

    @property
    def size(self) -> int:
        """The number of positions."""
        return int(self.sentence_starts[-1])

    @property
    def is_raw(self) -> bool:
        return self.characters is not None

    @property
    def has_words(self) -> bool:
        """False for a file of tags alone."""
        return self.is_raw or self.tokens is not None

    @property
    def token_count(self) -> int:
        """The number of tokens or, in raw text, of words."""
        return len(self.word_bounds[0]) if self.is_raw else self.size

    @property
    def sentence_count(self) -> int:
        return len(self.sentence_starts) - 1

    @property
    def document_starts(self) -> Ints:
        """The first position of each document that is not empty; none where the file marks none."""
        marks = self.document_marks
        return distinct(np.append(marks[marks < self.size], 0)) if len(marks) else marks

    @property
    def entity_bounds(self) -> Ints:
        """The positions that no entity reaches across, from 0 to `size`."""
        if self.entities_cross_sentences:
            return distinct(np.append(self.document_starts, [0, self.size]))
        return self.sentence_starts

    @cached_property
    def word_bounds(self) -> tuple[Ints, Ints]:
        """Where each word starts and ends.

        A word is a token. In raw text it is a stretch of letters and digits, or one other visible character.
        Chinese and Japanese have no spaces, so each of their characters is a word.
        """
        if self.characters is None:
            return np.arange(self.size), np.arange(1, self.size + 1)
        codes = np.frombuffer(self.characters.encode("utf-32-le"), "<u4")
        kind_of_code = np.zeros(int(codes.max(initial=0)) + 1, np.int8)
        for character in set(self.characters):
            kind_of_code[ord(character)] = _kind_of(character)
        kinds = kind_of_code[codes]
        is_joined = (kinds[1:] == _LETTER) & (kinds[:-1] == _LETTER)
        starts, ends = kinds != _SPACE, kinds != _SPACE
        starts[1:] &= ~is_joined
        ends[:-1] &= ~is_joined
        return np.flatnonzero(starts), np.flatnonzero(ends) + 1

    def word_ranges(self, start: Ints, end: Ints) -> tuple[Ints, Ints]:
        """For each stretch of positions, the first word that it touches and the next word after it."""
        if not self.is_raw:
            return start, end
        word_starts, word_ends = self.word_bounds
        return word_ends.searchsorted(start, "right"), word_starts.searchsorted(end)

    def quote(self, start: int, end: int) -> str:
        """The text between two positions, with a space between tokens."""
        if self.characters is not None:
            return self.characters[start:end]
        tokens = self.tokens
        return " ".join(MISSING_TOKEN if tokens is None else tokens[token] for token in range(start, end))

    def documents(self) -> dict[str, str]:
        """The documents of raw text, by id."""
        assert self.characters is not None
        starts = self.document_marks.tolist()
        pieces = zip(self.document_ids, starts, [*starts[1:], self.size], strict=True)
        return {name: self.characters[start : past - 1] for name, start, past in pieces}

    def documents_of(self, positions: Ints) -> Ints:
        """The number of the mark that each position follows."""
        return self.document_marks.searchsorted(positions, "right") - 1

    def document_of(self, position: int) -> int:
        return int(self.documents_of(np.array([position]))[0])

    def sentences_of(self, positions: Ints) -> Ints:
        return self.sentence_starts.searchsorted(positions, "right") - 1

    def sentence_of(self, position: int) -> int:
        """The sentence that holds a position; past the end, the last one."""
        return int(self.sentences_of(np.array([min(position, self.size - 1)]))[0])

    def length_of(self, sentence: int) -> int:
        return int(self.sentence_starts[sentence + 1] - self.sentence_starts[sentence])

    def line_of(self, token: int) -> int | None:
        if self.lines is None or not len(self.lines):
            return None
        return int(self.lines[min(token, len(self.lines) - 1)])

    def place_of(self, position: int) -> str:
        """Words that let a person find the position in the file."""
        if self.is_raw:
            document = self.document_of(position)
            offset = position - self.document_marks[document]
            return f"document {quoted(self.document_ids[document])}, offset {offset}"
        if (line := self.line_of(position)) is not None:
            if self.format == FOLDER_OF_FILES:
                return f"line {line} of document {quoted(self.document_ids[self.document_of(position)])}"
            return f"line {line}"
        sentence = self.sentence_of(position)
        return f"sentence {sentence + 1}, token {position - self.sentence_starts[sentence] + 1}"

    def compact(self) -> "Text":
        """The same text, cut loose from the file's bytes, which hold the labels too."""
        tokens = None if self.tokens is None else self.tokens.compact()
        return replace(self, tokens=tokens, columns=tuple(column.compact() for column in self.columns))


def _kind_of(character: str) -> int:
    kind = category(character)
    if character.isspace() or character == "\ufeff" or kind == "Cc":
        return _SPACE
    is_hangul = "가" <= character <= "힣"
    is_unspaced = east_asian_width(character) == "W" and not is_hangul
    return _LETTER if (kind[0] in "LMN" or kind == "Cf") and not is_unspaced else _OWN_WORD
