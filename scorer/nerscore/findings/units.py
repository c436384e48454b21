"""The units that intervals and tests resample, and each system's statistics in each unit."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from nerscore.arrays import Floats, Ints
from nerscore.corpus.corpus import Corpus
from nerscore.metrics.metric import Metric
from nerscore.metrics.ratios import Ratios
from nerscore.problems import counted

FEWEST_UNITS = 20
# A dense product is faster than a sparse one once this share of the cells is filled.
_DENSE_SHARE = 1 / 20
# Single precision is twice as fast. It holds whole numbers up to 2²⁴, which leaves a resample room.
_SINGLE_PRECISION_SUM = 1 << 22
_MOST_SUMS = 1 << 20


class Units(NamedTuple):
    """The gold's documents where it marks enough of them, and otherwise its sentences."""

    name: str
    first_sentences: Ints

    @classmethod
    def of(cls, gold: Corpus) -> "Units":
        if len(starts := gold.document_starts) >= FEWEST_UNITS:
            return cls("document", gold.text.sentences_of(starts))
        return cls("line" if gold.text.is_raw else "sentence", np.arange(gold.sentence_count))

    @property
    def size(self) -> int:
        return len(self.first_sentences)

    @property
    def of_sentence(self) -> Ints:
        """The unit of each sentence, up to the first of the last unit."""
        return np.repeat(
            np.arange(self.size), np.diff(self.first_sentences, append=self.first_sentences[-1] + 1)
        )


def why_no_intervals(gold: Corpus, metric: Metric) -> str:
    """Why the metric has no intervals or tests on this gold, or nothing if it has."""
    units, documents = Units.of(gold), len(gold.document_starts)
    needs = f"Intervals and tests need at least {FEWEST_UNITS} to resample."
    if reason := metric.why_not_for(gold):
        return f"{metric.title} has no figure, because {reason}."
    if not metric.adds_up:
        return (
            f"{metric.title} has no intervals or tests. It is counted over the whole text, "
            "so it is no sum over sentences or documents that could be resampled."
        )
    if metric.average == "documents" and 0 < documents < FEWEST_UNITS:
        return f"{metric.title} is a mean over documents, and the gold has {documents}. {needs}"
    return f"The gold has {counted(units.size, units.name)}. {needs}" if units.size < FEWEST_UNITS else ""


class Sums(NamedTuple):
    """Each has the axes (system, ratio, trial)."""

    numerator: Floats
    denominator: Floats
    support: Floats


class UnitStatistics:
    """One metric's `Ratios` of many systems, added up within each unit.

    Systems agree in most units, so each is kept as its difference from the first. Where the first has the
    numerators [2, 0, 4, 2], the numerators [2, 0, 2, 2] are one entry: -2 in the third unit. That makes a
    macro average, whose classes each occur in few units, about as quick as a micro average.
    """

    def __init__(self, units: Units) -> None:
        self.units, self._unit_of_sentence = units.size, units.of_sentence
        self.ratios = 0
        # Sparse, with a column for each unit: a row for each ratio's numerator, then for each denominator.
        self._differences: list[Any] = []
        self._first: Any = None
        self._support: Any = None
        self._is_single_exact = True

    def __len__(self) -> int:
        return len(self._differences)

    def add(self, ratios: Ratios) -> None:
        """Takes in one more system. All must be added before the first sum."""
        unit = self._unit_of_sentence.take(ratios.sentence, mode="clip")
        amounts = np.concatenate([ratios.numerator, ratios.denominator])
        row = np.concatenate([ratios.ratio, ratios.ratio + ratios.size])
        rows = self._rows(amounts, row, np.tile(unit, 2), 2 * ratios.size)
        if self._first is None:
            self.ratios, self._first = ratios.size, rows
            self._support = self._rows(ratios.support, ratios.ratio, unit, ratios.size)
        self._is_single_exact &= amounts.sum() < _SINGLE_PRECISION_SUM and (amounts == amounts.round()).all()
        self._differences.append((rows - self._first).copy())  # the copy frees the room of what cancelled

    @cached_property
    def totals(self) -> Sums:
        """The sums over the whole text, as one trial."""
        return next(self.sums(np.ones((1, self.units))))

    def sums(self, weights: Floats | Ints) -> Iterator[Sums]:
        """The weighted sums over the units, a few trials at a time. `weights` has a row for each trial."""
        size, step = self.ratios, max(_MOST_SUMS // max(self._matrix.shape[0], 1), 1)
        for first in range(0, len(weights), step):
            part = weights[first : first + step].astype(self._matrix.dtype, copy=False)
            product = (self._matrix @ part.T).astype(np.float64)
            support, of_first, differences = np.split(product, [size, 3 * size])
            numerator, denominator = np.split(
                differences.reshape(len(self), 2 * size, len(part)) + of_first, 2, 1
            )
            # The gold gives the support, alike for all. Only a mean over documents adds a run's own to it.
            yield Sums(numerator, denominator, np.minimum(support, denominator))

    def difference(self, a: int, b: int, factors: Floats) -> Floats:
        """For each unit, a's statistics less b's, times a factor for each numerator and then denominator."""
        per_unit: Floats = self._by_unit[a] @ factors - self._by_unit[b] @ factors
        return per_unit

    @cached_property
    def _by_unit(self) -> list[Any]:
        return [rows.T for rows in self._differences]

    @cached_property
    def _matrix(self) -> Any:
        from scipy.sparse import vstack

        kind = np.float32 if self._is_single_exact else np.float64
        matrix = vstack([self._support, self._first, *self._differences], "csr", kind)
        return matrix.toarray() if matrix.nnz >= _DENSE_SHARE * matrix.shape[0] * self.units else matrix

    def _rows(self, amounts: Floats, row: Ints, unit: Ints, size: int) -> Any:
        from scipy.sparse import csr_array  # slow to import

        return csr_array((amounts, (row.astype(np.int32), unit.astype(np.int32))), (size, self.units))
