"""Bootstrap intervals and approximate randomisation, for any metric and many systems at once.

A metric's value comes from sums over the units (see `nerscore.metrics.ratios`). So one random matrix,
multiplied in blocks with every system's statistics, gives all their trials. A system's figures depend on the
seed and its own statistics, never on which other systems take part.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import exp

import numpy as np
from threadpoolctl import threadpool_limits

from nerscore.arrays import Floats, Ints
from nerscore.findings.unit_statistics import Stack, Sums, UnitStatistics
from nerscore.metrics.ratios import value_from_sums

SEED = 2014
RESAMPLES = 10_000
FEWEST_TRIALS, MOST_TRIALS, TRIALS_PER_PAIR = 10_000, 50_000, 40
# Equal differences must tie, though their floats were rounded along different ways.
_ROUNDING = 1e-12
_BLOCK_CELLS = 1 << 21
_BLOCK_ROWS = 2048
# So many values at a time stay in the processor's cache.
_CACHED_CELLS = 1 << 16
# BLAS threads wait for each other by spinning, which on a busy machine is many times slower than one thread.
_one_thread = partial(threadpool_limits, 1, "blas")


def bootstrap(
    metrics: Sequence[UnitStatistics], resamples: int = RESAMPLES, seed: int | Sequence[int] = SEED
) -> list[Floats]:
    """For each metric, a row for each system with its value in each resample. All share the resamples."""
    units, generator = metrics[0].units, np.random.default_rng(seed)
    stack = Stack(metrics)
    blocks: list[list[Floats]] = [[] for _ in metrics]
    with _one_thread():
        for size in _blocks(resamples, units):
            weights = np.empty((size, units), np.float32)
            for row, drawn in zip(weights, generator.integers(units, size=weights.shape), strict=True):
                row[:] = np.bincount(drawn, minlength=units)
            for of_each_metric in stack.sums(weights):
                for sums, values in zip(of_each_metric, blocks, strict=True):
                    values.append(value_from_sums(*(each.swapaxes(1, 2) for each in sums)))
    return [np.hstack(values) for values in blocks]


def percentile_intervals(values: Floats) -> list[list[float]]:
    """The ends of the middle 95% of each row."""
    ends: list[list[float]] = np.percentile(values, [2.5, 97.5], axis=1).T.tolist()
    return ends


def needed_trials(systems: int) -> int:
    """Enough that the smallest p-value survives Holm's correction."""
    return max(FEWEST_TRIALS, TRIALS_PER_PAIR * (systems * (systems - 1) // 2))


def randomisation(
    statistics: UnitStatistics, trials: int, seed: int = SEED, after_block: Callable[[], None] = lambda: None
) -> Floats:
    """The two-sided p-value of each pair's difference in value. `after_block` may raise to give up."""
    units, generator = statistics.units, np.random.default_rng(seed)
    extreme = np.zeros((len(statistics), len(statistics)), np.int64)
    with _one_thread():
        for size in _blocks(trials, units):
            bits = generator.integers(256, size=(size, (units + 7) // 8), dtype=np.uint8)
            extreme += count_extreme(statistics, np.unpackbits(bits, axis=1, count=units))
            after_block()
    p_values = (1 + extreme + extreme.T) / (1 + trials)
    np.fill_diagonal(p_values, 1)
    return p_values


def count_extreme(statistics: UnitStatistics, swapped: Ints) -> Ints:
    """Above the diagonal: how many of these ways to swap units part two systems as far or farther.

    A swap changes no gold, so all ratios stay in the mean, and their sum can stand for it.
    """
    systems, totals = len(statistics), statistics.totals
    # A ratio without support is 0, and this keeps it from being 0 / 0.
    totals = totals._replace(denominator=totals.denominator + (totals.support == 0))
    observed = (totals.numerator / totals.denominator).sum(axis=1)
    least = np.abs(observed - observed.T) - _ROUNDING * statistics.ratios
    extreme = np.zeros((systems, systems), np.int64)
    for given in statistics.sums(swapped):
        kept = Sums(totals.numerator - given.numerator, totals.denominator - given.denominator, given.support)
        step = max(_CACHED_CELLS // max(given.numerator[0].size, 1), 1)
        for a in range(systems):
            for first in range(a + 1, systems, step):
                others = slice(first, first + step)
                distance = _sum_of_ratios(kept, a, given, others)
                distance -= _sum_of_ratios(given, a, kept, others)
                is_extreme = np.abs(distance, out=distance) >= least[a, others, None]
                extreme[a, others] += is_extreme.sum(axis=1, dtype=np.uint32)
    return extreme


def tail_bound(statistics: UnitStatistics, a: int, b: int) -> float:
    """A p-value for two systems that are too far apart for trials to measure it. It errs on the high side.

    To first order, each unit adds an amount c to the difference in value, and a swap changes its sign.
    By Hoeffding's inequality, random signs reach ±Σc at most 2·exp(−(Σc)² / 2Σc²) of the time.
    """
    numerator, denominator, _ = (each[a, :, 0] + each[b, :, 0] for each in statistics.totals)
    denominator = np.maximum(denominator, 1)
    amounts = statistics.difference(a, b, np.concatenate([1 / denominator, -numerator / denominator**2]))
    squares = float(np.square(amounts).sum())
    return min(2 * exp(-(float(amounts.sum()) ** 2) / (2 * squares)), 1) if squares else 1


def with_tail_bounds(p_values: Floats, statistics: UnitStatistics, trials: int) -> Floats:
    """The p-values, where a pair without any extreme trial gets its `tail_bound` if that is lower.

    They stay valid: one falls below 1 / (1 + trials) only if the bound does, which is a p-value itself.
    """
    least, bounded = 1 / (1 + needed_trials(len(statistics))), p_values.copy()
    for a, b in np.argwhere(np.triu(p_values == 1 / (1 + trials))).tolist():
        bounded[a, b] = bounded[b, a] = min(p_values[a, b], max(tail_bound(statistics, a, b), least))
    return bounded


def _sum_of_ratios(own: Sums, system: int, taken: Sums, others: slice) -> Floats:
    """For each of the others and each trial: of a run made from units of this system and of the other."""
    ratios = own.numerator[system] + taken.numerator[others]
    ratios /= own.denominator[system] + taken.denominator[others]
    total: Floats = ratios[:, 0] if ratios.shape[1] == 1 else ratios.sum(axis=1)
    return total


def _blocks(trials: int, units: int) -> Iterator[int]:
    size = min(max(_BLOCK_CELLS // units, 16), _BLOCK_ROWS)
    return (min(size, trials - done) for done in range(0, trials, size))
