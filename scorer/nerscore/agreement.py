"""Word overlap: among the words that at least one of two systems labels, the share that they label alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nerscore.arrays import Ints, changes, distinct, ranks
from nerscore.corpus.corpus import Corpus, with_shared_classes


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
    if len({(corpus.scheme, corpus.text.size) for corpus in corpora}) > 1:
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
    corpora, text = with_shared_classes(corpora), corpora[0].text
    if corpora[0].scheme.has_levels and not text.is_raw:
        width = 2 * len(corpora[0].classes) + 1
        kind = np.min_scalar_type(width * width)
        return np.stack(
            [c.tags[0].astype(kind) * width + c.tags[1].astype(kind) for c in corpora if c.tags is not None]
        )
    if not corpora[0].scheme.nests and not text.is_raw:
        return np.stack([corpus.spans.iob2(text.size) for corpus in corpora])
    labels = np.zeros((len(corpora), text.token_count), np.int32)
    cells, classes = [], []
    for row, corpus in enumerate(corpora):
        words = corpus.spans.words(text)
        cells.append(row * text.token_count + text.word_ranges(words.start, words.end)[0])
        classes.append(words.label)
    labelled, codes = _codes_of_sets(np.concatenate(cells), np.concatenate(classes))
    labels.reshape(-1)[labelled] = codes
    return labels


def _codes_of_sets(owners: Ints, members: Ints) -> tuple[Ints, Ints]:
    """The distinct owners, and for each a number above 0 that is equal where their sets of members are."""
    radix = int(members.max(initial=0)) + 1
    owners, members = np.divmod(distinct(owners * radix + members), radix)
    first = np.flatnonzero(changes(owners))
    sizes = np.diff(first, append=len(owners))
    codes = members[first] + 1
    # Sets that go on get new numbers, from their number so far and their next member.
    for place in range(1, int(sizes.max(initial=0))):
        longer = np.flatnonzero(sizes > place)
        codes[longer] = codes.max() + 1 + ranks(codes[longer] * radix + members[first[longer] + place])
    return owners[first], codes


def _column_counts(matrix: NDArray[np.bool_]) -> Ints:
    """Sums in bytes, 255 rows at a time, which is many times as fast as summing in whole numbers."""
    rows, width = matrix.shape
    whole = rows - rows % 255
    blocks = matrix[:whole].view(np.uint8).reshape(255, whole // 255 * width).sum(axis=0, dtype=np.uint8)
    counts: Ints = blocks.reshape(-1, width).sum(axis=0, dtype=np.int64) + matrix[whole:].sum(axis=0)
    return counts
