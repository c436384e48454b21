"""How a word is capitalised elsewhere: in the training data and in the text at hand."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nerbaselines.arrays import Flags
from nerbaselines.columns import Column
from nerbaselines.features.matrix import Feature, feature, window
from nerbaselines.features.phrases import Table
from nerbaselines.text import Text


@dataclass(frozen=True)
class Casing:
    """How often each word is written with and without a capital where the writer had the choice."""

    upper: Table
    lower: Table

    @staticmethod
    def of(text: Text) -> "Casing":
        words = text.lowered.column
        order = np.argsort(words.keys)
        upper, lower = (
            Table(words.keys[order], np.bincount(words.codes[chosen], minlength=len(order))[order])
            for chosen in _choices(text)
        )
        return Casing(upper, lower)


def casing_features(text: Text, training: Casing | None) -> Iterator[Feature]:
    """`training` is None for the training text itself."""
    words = text.lowered.column
    upper, lower = (np.bincount(words.codes, own)[words.codes] - own for own in _choices(text))
    if training is not None:
        upper += np.maximum(training.upper.get(words.keys), 0)[words.codes]
        lower += np.maximum(training.lower.get(words.keys), 0)[words.codes]
    grade = np.where(
        upper + lower > 0, 1 + np.digitize((upper + 0.5) / (upper + lower + 1), [0.1, 0.3, 0.7, 0.9]), 0
    )
    usual = Column.of_numbers(grade) & Column.of_numbers(text.capitalised)
    yield from window("usual case", usual, text.sentences, (-1, 0, 1))
    yield feature("usual case, free", usual & Column.of_numbers(_free(text)) & text.shapes.column)


def _free(text: Text) -> Flags:
    """Not at a sentence's start, after a colon or quote, or in a headline in capitals."""
    sentences = text.sentences
    after_word = sentences.holds_at(text.words.test(lambda word: word[-1:].isalnum() or word == ","), -1)
    has_lower = np.add.reduceat(text.words.test(str.islower).astype(int), sentences.bounds[:-1])
    free: Flags = after_word & (sentences.spread(has_lower) > 0)
    return free


def _choices(text: Text) -> tuple[Flags, Flags]:
    return text.capitalised & _free(text), ~text.capitalised
