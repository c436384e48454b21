"""Finds listed phrases in a text."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nerbaselines.arrays import Ints, Keys, find
from nerbaselines.columns import ABSENT
from nerbaselines.keys import joined
from nerbaselines.sequences import Sequences


def phrase_keys(words: Keys, starts: Ints, lengths: Ints) -> Keys:
    keys = words[starts]
    for place in range(1, lengths.max(initial=0)):
        longer = lengths > place
        keys[longer] = joined(keys[longer], words[starts[longer] + place])
    return keys


@dataclass(frozen=True)
class Table:
    """Maps keys to small numbers."""

    keys: Keys  # sorted
    values: Ints

    def get(self, keys: Keys) -> Ints:
        return np.concatenate([self.values, [ABSENT]])[find(self.keys, keys)]


def matches(phrases: Table, longest: int, words: Keys, sentences: Sequences) -> tuple[Ints, Ints]:
    """For each token, the value of the longest listed phrase around it, and its place in that phrase.

    The places are 0 to 3 for first, middle, last and only word. Both are ABSENT without a match.
    """
    values, places = np.full((2, len(words)), ABSENT)
    for length, keys in enumerate(_ngram_keys(words, longest), 1):
        found = phrases.get(keys)
        starts = np.flatnonzero((found != ABSENT) & sentences.reaches(length - 1))
        for place in range(length):
            values[starts + place] = found[starts]
            places[starts + place] = 3 if length == 1 else 0 if place == 0 else 1 + (place == length - 1)
    return values, places


def _ngram_keys(words: Keys, longest: int) -> Iterator[Keys]:
    keys = words
    for length in range(1, longest + 1):
        yield keys
        keys = joined(keys, np.roll(words, -length))
