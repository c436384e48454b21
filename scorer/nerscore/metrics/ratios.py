"""The statistics that every metric gives, and the one function from their sums to its value.

A value is the mean of some ratios, and each ratio is one sum over the sentences divided by another:

    micro F1        one ratio         2·tp / (gold + predicted)
    macro F1        one for a class   the same, within the class
    by document     one ratio         the sum of the documents' F1 / their number
    accuracy        one ratio         right tags / tags

So intervals and tests only draw or swap sentences, add up, and call `value_from_sums`.
"""

from typing import NamedTuple

import numpy as np

from nerscore.arrays import Floats, Ints


class Ratios(NamedTuple):
    """Sparse: each entry adds three amounts to one ratio, on behalf of one sentence."""

    # How many ratios there are. Scores of one gold and metric agree in this, and in their order.
    size: int
    sentence: Ints
    ratio: Ints
    numerator: Floats
    denominator: Floats
    # A ratio is in the mean only if this adds up to more than 0: a class has to occur in the gold.
    support: Floats

    def sums(self) -> tuple[Floats, Floats, Floats]:
        """The numerator, the denominator and the support of each ratio, over the whole text."""
        numerator, denominator, support = (
            np.bincount(self.ratio, amounts, self.size).astype(np.float64)
            for amounts in (self.numerator, self.denominator, self.support)
        )
        return numerator, denominator, support


def value_from_sums(numerator: Floats, denominator: Floats, support: Floats) -> Floats:
    """A percentage. The ratios lie along the last axis; axes before it, such as resamples, are kept."""
    is_counted = support > 0
    ratios = np.divide(numerator, denominator, out=np.zeros(np.shape(numerator)), where=is_counted)
    value: Floats = 100 * ratios.sum(axis=-1) / np.maximum(is_counted.sum(axis=-1), 1)
    return value
