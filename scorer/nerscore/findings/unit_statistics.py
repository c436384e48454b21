"""Many systems' statistics in each unit, and their sums under many weightings of the units at once."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from nerscore.arrays import Floats, Ints, changes, offsets
from nerscore.findings.units import Units
from nerscore.metrics.ratios import Ratios

# A dense product is faster than a sparse one once this share of the cells is filled.
_DENSE_SHARE = 1 / 20
# With fewer rows, as a few systems have, picking out the weights of some units costs more than it saves.
_FEW_ROWS = 40
# Single precision is twice as fast. It holds whole numbers up to 2²⁴, which leaves a resample room.
_SINGLE_PRECISION_SUM = 1 << 22
_MOST_SUMS = 1 << 21


class Sums(NamedTuple):
    """Each has the axes (system, ratio, trial)."""

    numerator: Floats
    denominator: Floats
    support: Floats


class _Entries(NamedTuple):
    """The cells of a matrix that are not 0, in order. It has a column for each unit."""

    row: Ints
    unit: Ints
    amount: Floats


class _Matrix:
    """Blocks of rows, one below the other. Rows without an entry are left out, and so are most such units."""

    def __init__(self, blocks: Sequence[tuple[_Entries, int]], units: int) -> None:
        """Each block comes with its number of rows."""
        starts = offsets([height for _, height in blocks]).astype(np.int32)
        self.height = int(starts[-1])
        row = np.concatenate([block.row + start for (block, _), start in zip(blocks, starts, strict=False)])
        unit = np.concatenate([block.unit for block, _ in blocks])
        amount = np.concatenate([block.amount for block, _ in blocks])
        (self._rows, row), (self._units, column) = _renumber(row, self.height), _renumber(unit, units)
        shape = len(self._rows), len(self._units)
        self._cells: Any
        if len(amount) >= _DENSE_SHARE * shape[0] * shape[1]:
            if len(self._rows) < _FEW_ROWS:
                self._units, column = np.arange(units), unit
            self._cells = np.zeros((len(self._rows), len(self._units)), amount.dtype)
            self._cells[row, column] = amount
        else:
            from scipy.sparse import csr_array  # slow to import

            self._cells = csr_array((amount, (row, column)), shape)

    def times(self, weights: Floats | Ints) -> Floats:
        """A column of weighted sums for each row of weights."""
        if len(self._units) < weights.shape[1]:
            weights = weights.take(self._units, axis=1, mode="clip")
        product = np.zeros((self.height, len(weights)))
        product[self._rows] = self._cells @ weights.astype(self._cells.dtype, copy=False).T
        return product


def _renumber(values: Ints, size: int) -> tuple[Ints, Ints]:
    """The distinct values, which are below `size`, and each value's position among them."""
    occurs = np.zeros(size, bool)
    occurs[values] = True
    return np.flatnonzero(occurs), (occurs.cumsum(dtype=np.int32) - 1)[values]


class UnitStatistics:
    """One metric's `Ratios` of many systems, added up within each unit.

    Systems agree in most units, so each is kept as its difference from the first. Where the first has the
    numerators [2, 0, 4, 2], the numerators [2, 0, 2, 2] are one entry: -2 in the third unit. That makes a
    macro average, whose classes each occur in few units, about as quick as a micro average.
    """

    def __init__(self, units: Units) -> None:
        self.units, self._unit_of_sentence = units.size, units.of_sentence
        self.ratios = 0
        # A system has a row for each ratio's numerator, and then one for each denominator.
        self._differences: list[_Entries] = []
        self._kind: type[np.floating[Any]] = np.float32

    def __len__(self) -> int:
        return len(self._differences)

    def add(self, ratios: Ratios) -> None:
        """Takes in one more system. All must be added before the first sum."""
        unit = self._unit_of_sentence.take(ratios.sentence, mode="clip")
        amount = np.concatenate([ratios.numerator, ratios.denominator])
        own = _Entries(np.concatenate([ratios.ratio, ratios.ratio + ratios.size]), np.tile(unit, 2), amount)
        if amount.sum() >= _SINGLE_PRECISION_SUM or (amount != amount.round()).any():
            self._kind = np.float64
        if not self._differences:
            self.ratios, self._first = ratios.size, self._add_up(own)
            self._support = self._add_up(_Entries(ratios.ratio, unit, ratios.support))
        self._differences.append(self._add_up(own, self._first._replace(amount=-self._first.amount)))

    @cached_property
    def totals(self) -> Sums:
        """The sums over the whole text, as one trial."""
        return next(self.sums(np.ones((1, self.units))))

    def sums(self, weights: Floats | Ints) -> Iterator[Sums]:
        """The weighted sums over the units, a few trials at a time. `weights` has a row for each trial."""
        return (sums for (sums,) in self._alone.sums(weights))

    def difference(self, a: int, b: int, factors: Floats) -> Floats:
        """For each unit, a's statistics less b's, times a factor for each numerator and then denominator."""
        first, second = (
            np.bincount(unit, factors.take(row) * amount, self.units)
            for row, unit, amount in (self._differences[a], self._differences[b])
        )
        return np.subtract(first, second, dtype=np.float64)

    @cached_property
    def _alone(self) -> "Stack":
        return Stack([self])

    def blocks(self) -> list[tuple[_Entries, int]]:
        """Each with its number of rows: the support, the first system, and every system's difference."""
        systems = [(block, 2 * self.ratios) for block in (self._first, *self._differences)]
        return [(self._support, self.ratios), *systems]

    def _add_up(self, *parts: _Entries) -> _Entries:
        """One entry for each cell, in the smallest types that hold it exactly."""
        row, unit, amount = map(np.concatenate, zip(*parts, strict=True))
        cell = row.astype(np.int64) * self.units + unit
        order = cell.argsort(kind="stable")
        first = np.flatnonzero(changes(cell[order]))
        sums = np.add.reduceat(amount[order], first)
        kept = order[first[sums != 0]]
        return _Entries(
            row[kept].astype(np.int16), unit[kept].astype(np.int32), sums[sums != 0].astype(self._kind)
        )


class Stack:
    """Several metrics' statistics in one matrix, since each product has to read all the weights."""

    def __init__(self, metrics: Sequence[UnitStatistics]) -> None:
        self._shapes = [(len(each), each.ratios) for each in metrics]
        self._starts = offsets([sum(height for _, height in each.blocks()) for each in metrics])
        self._matrix = _Matrix([block for each in metrics for block in each.blocks()], metrics[0].units)

    def sums(self, weights: Floats | Ints) -> Iterator[list[Sums]]:
        """Each metric's weighted sums, a few trials at a time."""
        step = max(_MOST_SUMS // max(self._matrix.height, 1), 1)
        for first in range(0, len(weights), step):
            products = np.split(self._matrix.times(weights[first : first + step]), self._starts[1:-1])
            yield [_sums(product, *shape) for product, shape in zip(products, self._shapes, strict=True)]


def _sums(product: Floats, systems: int, ratios: int) -> Sums:
    support, of_first, differences = np.split(product, [ratios, 3 * ratios])
    both = differences.reshape(systems, 2 * ratios, product.shape[1]) + of_first
    numerator, denominator = np.split(both, 2, 1)
    # The gold gives the support, alike for all. Only a mean over documents adds a run's own to it.
    return Sums(numerator, denominator, np.minimum(support, denominator))
