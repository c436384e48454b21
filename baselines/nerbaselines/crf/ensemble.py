"""A CRF whose weights are the mean of several CRFsuite models', so that it tags as fast as one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from nerbaselines.arrays import Flags, Floats, Ints, Keys, find, ranges
from nerbaselines.classes import grouped
from nerbaselines.crf.crfsuite import learn_weights
from nerbaselines.crf.tags import OUTSIDE, TagSet
from nerbaselines.features.matrix import FeatureMatrix
from nerbaselines.progress import Progress
from nerbaselines.recipes import Learner
from nerbaselines.sequences import Sequences


@dataclass(frozen=True)
class Examples:
    features: FeatureMatrix
    sequences: Sequences
    tags: Ints
    # Each token's word as a number. Without them, every member trains on every token.
    words: Ints | None


@dataclass(frozen=True)
class Crf:
    keys: Keys  # sorted
    states: sparse.csr_array  # keys × the members' tags
    spread: Floats  # the members' tags × tags
    transitions: Floats

    def scores(self, features: FeatureMatrix) -> Floats:
        """How well each tag fits each token."""
        places = find(self.keys, features.keys)
        known = np.flatnonzero(places >= 0)
        summed = features.cells[:, known] @ self.states[places[known]]
        scores: Floats = summed.toarray() @ self.spread
        return scores


def train_crf(
    examples: Examples,
    classes: Sequence[str],
    learner: Learner,
    random: np.random.Generator,
    progress: Progress,
) -> Crf:
    tag_set = TagSet(len(classes), learner.marks)
    features = examples.features.without_rare()
    states: dict[tuple[int, ...], sparse.csr_array] = {}
    transitions = np.zeros((len(tag_set), len(tag_set)), np.float32)
    for grouping, step in zip(learner.members, progress.split([1] * len(learner.members)), strict=True):
        merged = tag_set.merged(grouped(classes, grouping))
        tokens, sequences = _sample(examples, learner.plain_examples, random)
        cells = features.cells[tokens]
        tags = merged[examples.tags[tokens]]
        weights = learn_weights(
            cells, tags, merged.max() + 1, sequences, learner.algorithm, learner.parameters, step
        )
        view = tuple(merged.tolist())
        states[view] = states[view] + weights.states if view in states else weights.states
        transitions += weights.transitions[np.ix_(merged, merged)]
    stacked = sparse.hstack(list(states.values()), format="csr")
    spread = np.vstack([np.eye(max(view) + 1, dtype=np.float32)[:, view] for view in states])
    used = np.flatnonzero(np.diff(stacked.indptr))
    used = used[np.argsort(features.keys[used])]
    count = len(learner.members)
    return Crf(features.keys[used], stacked[used], spread / count, transitions / count)


def _sample(
    examples: Examples, plain_examples: int | None, random: np.random.Generator
) -> tuple[Ints, Sequences]:
    """The tokens that one member trains on, with the sequences in random order."""
    sequences = examples.sequences
    order = random.permutation(len(sequences.lengths))
    tokens = ranges(sequences.bounds[order], sequences.lengths[order])
    if plain_examples is None or examples.words is None:
        return tokens, Sequences.of_lengths(sequences.lengths[order])
    kept = _worth_learning(examples.tags, examples.words, plain_examples, random)
    lengths = np.add.reduceat(kept.astype(int), sequences.bounds[:-1])[order]
    return tokens[kept[tokens]], Sequences.of_lengths(lengths[lengths > 0])


def _worth_learning(tags: Ints, words: Ints, plain_examples: int, random: np.random.Generator) -> Flags:
    """Most tokens are common words far from any entity, and a few of each teach as much as all.

    An entity's neighbours stay, so leaving tokens out only ever joins an O to an O.
    """
    inside = tags != OUTSIDE
    near: Flags = inside | np.roll(inside, 1) | np.roll(inside, -1)
    plain_counts = np.bincount(words, ~near)[words]
    return near | (random.random(len(near)) * plain_counts < plain_examples)
