"""Word overlap: among the words that at least one of two systems labels, the share that they label alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nerscore.arrays import Ints, ranks
from nerscore.corpus import Corpus
from nerscore.scoring import with_shared_classes


@dataclass(frozen=True, eq=False)
class Overlap:
    """Square matrices, in the order of the corpora."""

    agreeing: Ints
    counted: Ints

    @property
    def shares(self) -> NDArray[np.float64]:
        """From 0 to 1, and 1 where neither system labels a word."""
        return np.where(self.counted > 0, self.agreeing / np.maximum(self.counted, 1), 1.0)


def overlap(corpora: Sequence[Corpus]) -> Overlap:
    """For corpora on one text and under one scheme, such as a gold and its runs."""
    if len({(corpus.scheme.name, corpus.scheme.classes, corpus.token_count) for corpus in corpora}) > 1:
        raise ValueError(
            "overlap needs corpora with the same tokens and scheme: read each run against the gold"
        )
    if not corpora:
        return Overlap(np.zeros((0, 0), np.int64), np.zeros((0, 0), np.int64))
    labels = word_labels(corpora)
    labels = labels.take(np.flatnonzero(labels.any(axis=0)), axis=1)
    labelled = [np.flatnonzero(row != 0) for row in labels]
    by_word = np.ascontiguousarray(labels.T)
    agreeing, both = np.zeros((2, len(corpora), len(corpora)), np.int64)
    for system, words in enumerate(labelled):
        others = by_word.take(words, axis=0)
        agreeing[system] = _column_counts(others == others[:, system, None])
        both[system] = _column_counts(others != 0)
    sizes = both.diagonal()
    return Overlap(agreeing, sizes[:, None] + sizes - both)


def word_labels(corpora: Sequence[Corpus]) -> Ints:
    """A row per corpus with a number per word: equal for equal labels, and 0 for none."""
    size, structure = corpora[0].token_count, corpora[0].scheme.structure
    if structure == "two-level":
        width = 2 * len(corpora[0].classes) + 1
        kind = np.min_scalar_type(width * width)
        return np.stack(
            [c.tags[0].astype(kind) * width + c.tags[1].astype(kind) for c in corpora if c.tags is not None]
        )
    corpora = with_shared_classes(list(corpora))
    if structure == "flat":
        return np.stack([corpus.spans.iob2(size) for corpus in corpora])
    # A set of classes is a set of bits: CNEC has at most 54, with the supertypes of flat runs.
    sets = np.zeros((len(corpora), size), np.int64)
    for row, corpus in zip(sets, corpora, strict=True):
        words = corpus.spans.words()
        np.bitwise_or.at(row, words.start, 1 << words.label)
    labels = np.zeros(sets.shape, np.int32)
    labels[sets != 0] = ranks(sets[sets != 0]) + 1
    return labels


def _column_counts(matrix: NDArray[np.bool_]) -> Ints:
    """Sums in bytes, 255 rows at a time, which is many times as fast as summing in whole numbers."""
    rows, width = matrix.shape
    whole = rows - rows % 255
    blocks = matrix[:whole].view(np.uint8).reshape(255, whole // 255 * width).sum(axis=0, dtype=np.uint8)
    counts: Ints = blocks.reshape(-1, width).sum(axis=0, dtype=np.int64) + matrix[whole:].sum(axis=0)
    return counts
