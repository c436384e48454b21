"""Slices split a metric's counts by a property of the entities."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from nerscore.arrays import Ints, distinct
from nerscore.metrics.counts import Counts, count_outcomes
from nerscore.metrics.matchers import Outcomes
from nerscore.metrics.views import LEVELS
from nerscore.text import Text


class Slicer(NamedTuple):
    # Its last argument says whether the metric has figures for each class.
    split: Callable[[Outcomes, Text, bool], dict[str, Counts]]
    # The values of a scheme's `entities` that it is for.
    structures: tuple[str, ...]


def _count_parts(
    outcomes: Outcomes, gold: Ints, run: Ints, parts: Mapping[str, int], by_class: bool = False
) -> dict[str, Counts]:
    return {
        name: count_outcomes(outcomes, (gold == value, run == value), by_class=by_class)
        for name, value in parts.items()
    }


def _by_level(outcomes: Outcomes, text: Text, by_class: bool) -> dict[str, Counts]:
    parts = {name: level for level, name in enumerate(LEVELS)}
    return _count_parts(outcomes, outcomes.gold.level, outcomes.run.level, parts, by_class)


def _by_length(outcomes: Outcomes, text: Text, by_class: bool) -> dict[str, Counts]:
    gold, run = outcomes.gold.word_counts(text), outcomes.run.word_counts(text)
    return _count_parts(outcomes, gold, run, {"one-word": 1, "two-word": 2})


def _by_depth(outcomes: Outcomes, text: Text, by_class: bool) -> dict[str, Counts]:
    gold, run = outcomes.gold.nested().level, outcomes.run.nested().level
    parts = {f"depth {level + 1}": level for level in distinct(np.concatenate([gold, run])).tolist()}
    return _count_parts(outcomes, gold, run, parts)


SLICERS: Mapping[str, Slicer] = {
    "level": Slicer(_by_level, ("two-level",)),
    "length": Slicer(_by_length, ("flat", "two-level", "nested", "cnec")),
    "depth": Slicer(_by_depth, ("nested", "cnec")),
}
