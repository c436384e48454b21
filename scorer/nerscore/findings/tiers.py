"""From p-values to statements: Holm's correction, and tiers of systems that cannot be told apart."""

from collections.abc import Callable, Sequence

import numpy as np

from nerscore.arrays import Floats

ALPHA = 0.05


def holm(p_values: Floats) -> Floats:
    """A symmetric matrix of p-values, corrected across its pairs."""
    pairs = np.triu_indices(len(p_values), 1)
    order = p_values[pairs].argsort()
    stepped = np.maximum.accumulate(p_values[pairs][order] * np.arange(len(order), 0, -1))
    corrected = np.ones(p_values.shape)
    corrected[pairs[0][order], pairs[1][order]] = np.minimum(stepped, 1)
    return np.minimum(corrected, corrected.T)


def tiers(ranking: Sequence[int], is_better: Callable[[int, int], bool]) -> dict[int, int]:
    """A new tier starts at the first system that is significantly worse than the current tier's best."""
    tier_of: dict[int, int] = {}
    leaders: list[int] = []
    for system in ranking:
        if not leaders or is_better(leaders[-1], system):
            leaders.append(system)
        tier_of[system] = len(leaders)
    return tier_of
