"""Word overlap: among the words that at least one of two systems labels, the share that they label alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nerscore.arrays import Ints, changes, distinct, ranges, ranks
from nerscore.corpus.corpus import Corpus, with_class_list
from nerscore.text import Text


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
    """The overlap of each two of these corpora, which share a text and a scheme as a gold and its runs do."""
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
        # The matrices are symmetric, so each system is compared with itself and the later ones.
        others = by_word[np.flatnonzero(row != 0), system:]
        agreeing[system, system:] = agreeing[system:, system] = _column_counts(others == others[:, :1])
        both[system, system:] = both[system:, system] = _column_counts(others != 0)
    sizes = both.diagonal()
    return Overlap(agreeing, sizes[:, None] + sizes - both)


def _word_labels(corpora: Sequence[Corpus]) -> Ints:
    """A row per corpus with a number per word that any of them labels: equal for equal labels, 0 for none.

    Most words have no label, so each corpus is cut down to the others before the next is looked at.
    """
    first = corpora[0]
    classes = first.scheme.class_order(name for corpus in corpora for name in corpus.classes)
    known_sets: dict[int, int] = {}
    is_labelled, rows = np.zeros(first.token_count, bool), []
    for corpus in corpora:
        shared = with_class_list(corpus, classes)
        has_sets = first.text.is_raw or first.scheme.nests
        words, codes = _sets_of_classes(shared, first.text, known_sets) if has_sets else _tags(shared)
        is_labelled[words] = True
        rows.append((words.astype(np.uint32), codes.astype(np.min_scalar_type(int(codes.max(initial=0))))))
    column_of = is_labelled.cumsum() - 1
    labels = np.zeros((len(rows), is_labelled.sum()), np.result_type(*{codes.dtype for _, codes in rows}))
    for row, (words, codes) in zip(labels, rows, strict=True):
        row[column_of.take(words)] = codes
    return labels


def _tags(corpus: Corpus) -> tuple[Ints, Ints]:
    """The labelled tokens, and a code for each one's IOB2 tag, or for its two tags as they were written.

    A token with entities on both levels comes twice, with the same code.
    """
    words = ranges(corpus.spans.start, corpus.spans.end)
    if corpus.tags is None:
        return words, corpus.spans.iob2(corpus.text.size).take(words)
    outer, inner = (level.take(words).astype(np.int32) for level in corpus.tags)
    return words, outer * (2 * len(corpus.classes) + 1) + inner


def _sets_of_classes(corpus: Corpus, text: Text, known: dict[int, int]) -> tuple[Ints, Ints]:
    """The labelled words, and a code above 0 for each one's set of classes, which `known` keeps."""
    pieces, radix = corpus.spans.words(text), max(len(corpus.classes), 1)
    words = text.word_ranges(pieces.start, pieces.end)[0]
    words, members = np.divmod(distinct(words * radix + pieces.label), radix)
    first = np.flatnonzero(changes(words))
    sizes, codes = np.diff(first, append=len(words)), np.zeros(len(first), np.int64)
    # A set's code follows from its last member and the code of the set before that.
    for place in range(int(sizes.max(initial=0))):
        longer = np.flatnonzero(sizes > place)
        steps = codes[longer] * radix + members[first[longer] + place]
        new = [known.setdefault(step, len(known) + 1) for step in distinct(steps).tolist()]
        codes[longer] = np.array(new)[ranks(steps)]
    return words[first], codes


def _column_counts(matrix: NDArray[np.bool_]) -> Ints:
    """Sums in bytes, 255 rows at a time, which is many times as fast as summing in whole numbers."""
    rows, width = matrix.shape
    whole = rows - rows % 255
    blocks = matrix[:whole].view(np.uint8).reshape(255, whole // 255 * width).sum(axis=0, dtype=np.uint8)
    counts: Ints = blocks.reshape(-1, width).sum(axis=0, dtype=np.int64) + matrix[whole:].sum(axis=0)
    return counts
