"""A trained CRF as plain arrays, and how examples become one."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from nerbaselines.arrays import Flags, Floats, Ints, Keys, find, ranges
from nerbaselines.crf.crfsuite import learn_weights
from nerbaselines.crf.tags import OUTSIDE
from nerbaselines.features.matrix import FeatureMatrix
from nerbaselines.progress import Progress
from nerbaselines.recipes import Learner
from nerbaselines.sequences import Sequences

# Of the words away from any entity: the share kept for looking most like one, and the share kept at random.
HARD_SHARE = 0.15
RANDOM_SHARE = 0.03
# Fewer such words are quick to learn from in full.
FEWEST_THINNED = 20_000


@dataclass(frozen=True)
class Examples:
    features: FeatureMatrix
    sequences: Sequences
    tags: Ints


@dataclass(frozen=True)
class Crf:
    keys: Keys  # sorted
    states: sparse.csr_array  # keys × tags
    transitions: Floats  # tags × next tags

    def scores(self, features: FeatureMatrix) -> Floats:
        """How well each tag fits each token."""
        places = find(self.keys, features.keys)
        known = np.flatnonzero(places >= 0)
        scores: Floats = (features.cells[:, known] @ self.states[places[known]]).toarray()
        return scores


def train_crf(
    examples: Examples, tag_count: int, learner: Learner, random: np.random.Generator, progress: Progress
) -> Crf:
    progress(0)
    features, sequences = examples.features.without_rare(), examples.sequences
    kept = np.ones(len(examples.tags), bool)
    if learner.skips_easy_words:
        kept = worth_learning(features.cells, examples.tags, random)
    order = random.permutation(len(sequences.lengths))
    tokens = ranges(sequences.bounds[order], sequences.lengths[order])
    tokens = tokens[kept[tokens]]
    lengths = np.add.reduceat(kept.astype(int), sequences.bounds[:-1])[order]
    shuffled = Sequences.of_lengths(lengths[lengths > 0])
    states, transitions = learn_weights(
        features.cells[tokens], examples.tags[tokens], tag_count, shuffled, learner, progress
    )
    used = np.flatnonzero(np.diff(states.indptr))
    used = used[np.argsort(features.keys[used])]
    return Crf(features.keys[used], states[used], transitions)


def worth_learning(cells: sparse.csr_array, tags: Ints, random: np.random.Generator) -> Flags:
    """A mistake-driven learner gains nothing from a word that it would never take for an entity.

    An entity's neighbours stay, so leaving words out only ever joins an O to an O.
    """
    inside = tags != OUTSIDE
    near: Flags = inside | np.roll(inside, 1) | np.roll(inside, -1)
    if np.count_nonzero(~near) < FEWEST_THINNED:
        return np.ones_like(near)
    counts = np.bincount(cells.indices, minlength=cells.shape[1])
    counts_inside = np.bincount(cells[np.flatnonzero(inside)].indices, minlength=cells.shape[1])
    shares = (counts_inside + inside.mean()) / np.maximum(counts, 1)
    likeness = cells @ (shares**2).astype(np.float32)
    hard: Flags = likeness > np.quantile(likeness[~near], 1 - HARD_SHARE)
    return near | hard | (random.random(len(near)) < RANDOM_SHARE)
