"""Word overlap: among the words that at least one of two systems labels, the share that they label alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nerscore.arrays import Ints, changes, distinct, ranges, ranks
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
    labels = _word_labels(corpora)
    by_word = np.ascontiguousarray(labels.T)
    agreeing, both = np.zeros((2, len(corpora), len(corpora)), np.int64)
    for system, row in enumerate(labels):
        others = by_word.take(np.flatnonzero(row != 0), axis=0)
        agreeing[system] = _column_counts(others == others[:, system, None])
        both[system] = _column_counts(others != 0)
    sizes = both.diagonal()
    return Overlap(agreeing, sizes[:, None] + sizes - both)


def _word_labels(corpora: Sequence[Corpus]) -> Ints:
    """A row per corpus with a number per word that any of them labels: equal for equal labels, 0 for none."""
    corpora, text = with_shared_classes(corpora), corpora[0].text
    if text.is_raw or corpora[0].scheme.nests:
        return _sets_of_classes(corpora)
    # Most words have no label, so each row is cut down before the next is made.
    is_labelled = np.zeros(text.size, bool)
    for corpus in corpora:
        if corpus.tags is None:
            is_labelled[ranges(corpus.spans.start, corpus.spans.end)] = True
        else:
            is_labelled |= (corpus.tags[0] | corpus.tags[1]) != 0
    words = np.flatnonzero(is_labelled)
    return np.stack([_tags(corpus, words) for corpus in corpora])


def _tags(corpus: Corpus, words: Ints) -> Ints:
    """A code for each of these tokens' IOB2 tag, or for its two tags as they were written."""
    if corpus.tags is None:
        return corpus.spans.iob2(corpus.text.size).take(words)
    width = 2 * len(corpus.classes) + 1
    outer, inner = corpus.tags.take(words, axis=1).astype(np.min_scalar_type(width * width))
    codes: Ints = outer * width + inner
    return codes


def _sets_of_classes(corpora: Sequence[Corpus]) -> Ints:
    text, words, classes = corpora[0].text, [], []
    for corpus in corpora:
        pieces = corpus.spans.words(text)
        words.append(text.word_ranges(pieces.start, pieces.end)[0])
        classes.append(pieces.label)
    labelled = distinct(np.concatenate(words))
    cells = [row * len(labelled) + labelled.searchsorted(own) for row, own in enumerate(words)]
    owners, codes = _codes_of_sets(np.concatenate(cells), np.concatenate(classes))
    labels = np.zeros((len(corpora), len(labelled)), np.int32)
    labels.reshape(-1)[owners] = codes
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
