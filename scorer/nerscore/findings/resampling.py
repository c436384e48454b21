"""Bootstrap intervals and approximate randomisation, for many systems at once.

F1 is a ratio of two sums over the units, 2·tp and 2·tp + fp + fn. So one random matrix, multiplied in blocks
with those two columns of every system, gives all their trials. A system's figures depend on the seed and
its own counts, never on which other systems take part.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from nerscore.arrays import Ints
from nerscore.corpus.corpus import Corpus

Floats = NDArray[np.floating[Any]]

SEED = 2014
RESAMPLES = 10_000
FEWEST_UNITS = 20
_BLOCK_CELLS = 1 << 21
_BLOCK_ROWS = 2048
# BLAS threads wait for each other by spinning, which on a busy machine is many times slower than one thread.
_one_thread = partial(threadpool_limits, 1, "blas")


class Units(NamedTuple):
    """What is resampled: the documents where the gold marks them, and otherwise its sentences."""

    name: str
    first_sentences: Ints

    @classmethod
    def of(cls, gold: Corpus) -> "Units":
        if len(gold.document_starts):
            return cls("document", gold.text.sentences_of(gold.document_starts))
        return cls("sentence", np.arange(gold.sentence_count))

    @property
    def size(self) -> int:
        return len(self.first_sentences)

    def summed(self, per_sentence: Ints) -> Ints:
        if self.size == len(per_sentence):
            return per_sentence
        return np.add.reduceat(per_sentence, self.first_sentences)


def bootstrap(counts: Sequence[Ints], resamples: int = RESAMPLES, seed: int = SEED) -> Floats:
    """The ends of each system's 95% percentile interval. `counts` has a row of (tp, fp, fn) per unit."""
    terms, units = f1_terms(counts), len(counts[0])
    generator = np.random.default_rng(seed)
    scores = []
    with _one_thread():
        for size in _blocks(resamples, units):
            weights = np.empty((size, units), terms.dtype)
            for row in weights:
                row[:] = np.bincount(generator.integers(units, size=units), minlength=units)
            above, below = np.split((terms @ weights.T).astype(np.float64), 2)
            scores.append(100 * above / np.maximum(below, 1))
    return np.percentile(np.hstack(scores), [2.5, 97.5], axis=1, overwrite_input=True).T


def default_trials(systems: int) -> int:
    """Enough that the smallest p-value survives Holm's correction."""
    return max(10_000, 40 * (systems * (systems - 1) // 2))


def randomisation(
    counts: Sequence[Ints], trials: int, seed: int = SEED, after_block: Callable[[], None] = lambda: None
) -> Floats:
    """The two-sided p-value of each pair's difference in F1. `after_block` may raise to give up."""
    units = len(counts[0])
    generator = np.random.default_rng(seed)
    terms = f1_terms(counts)
    extreme = np.zeros((len(counts), len(counts)), np.int64)
    with _one_thread():
        for size in _blocks(trials, units):
            bits = generator.integers(256, size=(size, (units + 7) // 8), dtype=np.uint8)
            extreme += count_extreme(terms, np.unpackbits(bits, axis=1, count=units))
            after_block()
    p_values = (1 + extreme + extreme.T) / (1 + trials)
    np.fill_diagonal(p_values, 1)
    return p_values


def count_extreme(terms: Floats, swapped: Ints) -> Ints:
    """Above the diagonal: how many of these ways to swap units part two systems as far or farther."""
    totals = terms.sum(axis=1, keepdims=True, dtype=np.float64)
    above_total, below_total = np.split(totals, 2)
    # Each sum with the swapped units counted negatively. Column 0 swaps nothing: it is the observed one.
    above, below = np.split(np.hstack([totals, totals - 2 * (terms @ swapped.astype(terms.dtype).T)]), 2)
    extreme = np.zeros((len(above), len(above)), np.int64)
    for a in range(len(above) - 1):
        rest = slice(a + 1, None)
        t, d = above_total[a] + above_total[rest], below_total[a] + below_total[rest]
        x, y = above[a] - above[rest], below[a] - below[rest]
        # The two F1 are (t + x) / (d + y) and (t - x) / (d - y). Their difference as one division of
        # whole numbers makes equal differences tie exactly.
        x *= d
        x -= t * y
        y *= y
        np.subtract(d * d, y, out=y)
        np.abs(x, out=x)
        x /= np.maximum(y, 1, out=y)
        extreme[a, rest] = np.count_nonzero(x[:, 1:] >= x[:, :1], axis=1)
    return extreme


def f1_terms(counts: Sequence[Ints]) -> Floats:
    """A row of F1's numerators for each system, and then a row of its denominators for each."""
    rows = [2 * each[:, 0] for each in counts] + [each @ np.array([2, 1, 1]) for each in counts]
    # Single precision is twice as fast, and exact for whole numbers up to 2²⁴.
    return np.array(rows, np.float32 if max(row.sum() for row in rows) < 1 << 22 else np.float64)


def _blocks(trials: int, units: int) -> Iterator[int]:
    size = min(max(_BLOCK_CELLS // units, 16), _BLOCK_ROWS)
    return (min(size, trials - done) for done in range(0, trials, size))
