"""Text from the right in a passage. A browser orders and joins the letters of a line, but not of columns."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple
from unicodedata import bidirectional, combining, lookup, name

from nerscore.comparison.passages import Piece

_DIRECTIONS = {"L": "ltr", "R": "rtl", "AL": "rtl"}
_JOINER = "\N{ZERO WIDTH JOINER}"


class DirectedPieces(NamedTuple):
    direction: str
    pieces: list[Piece]


def by_direction(pieces: Sequence[Piece]) -> tuple[str, list[DirectedPieces]]:
    """The direction of most pieces, and the pieces in stretches that each run one way."""
    main, directions = _directions(pieces)
    stretches = []
    for direction, group in groupby(zip(directions, pieces, strict=True), lambda pair: pair[0]):
        *others, last = (piece for _, piece in group)
        # The space after a stretch that runs the other way would end up before it.
        text = last.text.rstrip()
        if direction != main and text != last.text:
            end = last.start + len(text)
            stretches.append(DirectedPieces(direction, [*others, Piece(last.start, end, text)]))
            stretches.append(DirectedPieces(main, [Piece(end, last.end, last.text[len(text) :])]))
        else:
            stretches.append(DirectedPieces(direction, [*others, last]))
    return main, stretches


def _directions(pieces: Sequence[Piece]) -> tuple[str, list[str]]:
    """A number runs as the word before it. Punctuation goes against the rest only between two that do."""
    own = [next(filter(None, (_DIRECTIONS.get(bidirectional(c)) for c in each.text)), "") for each in pieces]
    main = "rtl" if own.count("rtl") > own.count("ltr") else "ltr"
    directions = [main] * len(pieces)
    previous, last_direction = 0, main
    for position, piece in enumerate(pieces):
        if direction := own[position] or (last_direction if any(map(str.isdigit, piece.text)) else ""):
            first = previous if direction == last_direction else position
            directions[first : position + 1] = [direction] * (position + 1 - first)
            previous, last_direction = position, direction
    return main, directions


def add_joiners(before: str, text: str, after: str) -> str:
    """The text, with joiners that keep the shapes of its Arabic letters where a word goes on beside it."""
    return (_JOINER if _joins(before, text) else "") + text + (_JOINER if _joins(text, after) else "")


def _joins(first: str, second: str) -> bool:
    last = next((character for character in reversed(first) if not combining(character)), "")
    return _has_form(last, "INITIAL") and _has_form(second[:1], "FINAL")


def _has_form(letter: str, form: str) -> bool:
    try:
        return bool(letter and lookup(f"{name(letter, '')} {form} FORM"))
    except KeyError:
        return False
