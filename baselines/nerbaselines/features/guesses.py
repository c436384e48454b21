"""An encoder's likeliest tags, with their probabilities in buckets."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nerbaselines.arrays import Floats, Ints
from nerbaselines.columns import Column
from nerbaselines.features.matrix import Feature, feature, window
from nerbaselines.sequences import Sequences

RANKS = 3
THRESHOLDS = (0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97)
# Among a hundred other features the buckets count for too little, so the log-probabilities are also added
# to the CRF's scores, with this weight. FLOOR keeps a tag that was not guessed possible.
WEIGHT, FLOOR = 0.05, 0.02


@dataclass(frozen=True)
class Guesses:
    """Both arrays end in tokens × ranks, the likeliest tag first. For a whole text, levels come before."""

    tags: Ints
    probabilities: Floats
    floor: float = FLOOR

    def at(self, levels: Ints, tokens: Ints) -> "Guesses":
        """For these tokens, each on its own level. Deeper levels than were guessed get probability 0."""
        guessed = levels < len(self.tags)
        places = np.where(guessed, levels, 0), tokens
        return Guesses(self.tags[places], self.probabilities[places] * guessed[:, None], self.floor)

    def add_to(self, scores: Floats, trust: float) -> None:
        rows = np.arange(len(scores))[:, None]
        scores[rows, self.tags] += trust * WEIGHT * np.log1p(self.probabilities / self.floor)


def guess_features(guesses: Guesses, sequences: Sequences) -> Iterator[Feature]:
    tags, probabilities = guesses.tags.T, guesses.probabilities.T
    # A tag has every bucket up to its own, so the rare buckets share the others' evidence.
    for tag, probability in zip(map(Column.of_numbers, tags), probabilities, strict=True):
        for threshold in THRESHOLDS:
            yield feature(f"guess>{threshold}", tag.only(probability > threshold))
    best = Column.of_numbers(tags[0]).only(probabilities[0] > 0)
    yield from window("best guess", best, sequences, (-1, 0, 1))
