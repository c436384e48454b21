"""The encoder's classifier's likeliest tags, with their probabilities in buckets."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nerbaselines.arrays import Floats, Ints
from nerbaselines.columns import Column
from nerbaselines.features.matrix import Feature, feature, window
from nerbaselines.sequences import Sequences

RANKS = 3
THRESHOLDS = (0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97)


@dataclass(frozen=True)
class Guesses:
    """Both arrays are levels × tokens × RANKS, the likeliest tag first."""

    tags: Ints
    probabilities: Floats


def guess_features(guesses: Guesses, levels: Ints, tokens: Ints, sequences: Sequences) -> Iterator[Feature]:
    """The guesses for these tokens, each on its own level. Deeper levels than were guessed get none."""
    guessed = levels < len(guesses.tags)
    places = np.where(guessed, levels, 0), tokens
    tags, probabilities = guesses.tags[places], guesses.probabilities[places]
    # A tag has every bucket up to its own, so that more probability never counts for less by chance.
    for rank in range(RANKS):
        tag = Column.of_numbers(tags[:, rank])
        for threshold in THRESHOLDS:
            yield feature(f"guess>{threshold}", tag.only(guessed & (probabilities[:, rank] > threshold)))
    yield from window("best guess", Column.of_numbers(tags[:, 0]).only(guessed), sequences, (-1, 0, 1))
