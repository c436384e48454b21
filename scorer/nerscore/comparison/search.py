"""Finding a place in a text, by its words or by an address that a person can type."""

import re
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from nerscore.arrays import NO_INTS, Ints
from nerscore.text import Text


class Hits(NamedTuple):
    """The stretches of positions that a search has found, in reading order."""

    start: Ints
    end: Ints

    def touch(self, start: Ints | int, end: Ints | int) -> Any:
        """For each of these stretches, whether a hit reaches into it."""
        return self.start.searchsorted(end) > self.end.searchsorted(start, "right")


def find_words(text: Text, words: str) -> Hits:
    """Where the text has these words, also inside longer ones.

    Letter case and the spaces around punctuation do not matter, so "u.s. army" finds the tokens "U. S. Army".
    """
    characters = text.characters if text.tokens is None else text.tokens.joined().decode(errors="replace")
    spellings = {normalize(form, words.replace("\0", " ")) for form in ("NFC", "NFD")}
    # A NUL follows each token.
    patterns = [r"[\s\0]*".join(map(re.escape, re.findall(r"\w+|\S", each))) for each in sorted(spellings)]
    if not characters or not all(patterns):
        return Hits(NO_INTS, NO_INTS)
    matches = re.finditer("|".join(patterns), characters, re.IGNORECASE)
    edges = np.fromiter((edge for match in matches for edge in match.span()), np.int64)
    start, end = edges[::2], edges[1::2]
    if text.is_raw:
        return Hits(start, end)
    token_ends = np.flatnonzero(np.frombuffer(characters.encode("utf-32-le"), "<u4") == 0)
    return Hits(token_ends.searchsorted(start), token_ends.searchsorted(end) + 1)


def address_of(text: Text, position: int) -> str:
    """Such as "12:3" for the third token of sentence 12 or, in raw text, "doc:0" for the start of "doc"."""
    if text.is_raw:
        document = text.document_of(position)
        return f"{text.document_ids[document]}:{position - text.document_marks[document]}"
    sentence = text.sentence_of(position)
    return f"{sentence + 1}:{position - text.sentence_starts[sentence] + 1}"


def position_at(text: Text, address: str) -> int:
    """The position at an `address_of`, at a sentence's number, or at a document's id.

    Raises a ValueError that tells a reader why there is none.
    """
    starts = dict(zip(text.document_ids, text.document_marks.tolist(), strict=False))
    unit, inside = address, None
    if address not in starts and (match := re.fullmatch(r"(.*):(\d{1,12})", address)):
        unit, inside = match[1], int(match[2])
    # Pages write sentence 1234 as "1,234".
    if not text.is_raw and re.fullmatch(r"\d[\d,]{0,12}", unit):
        number = int(unit.replace(",", ""))
        if not 1 <= number <= text.sentence_count:
            raise ValueError(f"There is no sentence {number:,}. The text has {text.sentence_count:,}.")
        token = 1 if inside is None else inside
        if not 1 <= token <= text.length_of(number - 1):
            raise ValueError(f"Sentence {number:,} has no token {token:,}.")
        return int(text.sentence_starts[number - 1]) + token - 1
    if unit not in starts:
        if text.is_raw:
            raise ValueError(
                f"There is no document “{unit}”. The first one's id is “{text.document_ids[0]}”."
            )
        raise ValueError(f"“{unit}” is not a sentence's number{' or a document id' if starts else ''}.")
    position = int(starts[unit]) + (inside or 0)
    if position >= text.size or text.document_of(position) != text.document_of(starts[unit]):
        raise ValueError(f"Document “{unit}” has no offset {inside or 0:,}.")
    return position
