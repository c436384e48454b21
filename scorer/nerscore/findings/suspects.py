"""Suspect gold: the places where more than half of the systems, and at least two, make the same error."""

from collections.abc import Sequence
from itertools import groupby, starmap
from typing import Any

import numpy as np

from nerscore.findings.errors import MISSED, Errors
from nerscore.findings.tally import tally

# An error's number is its system's position times this, plus its position among that system's errors.
_ERRORS_PER_SYSTEM = 1 << 32


def suspects(systems: Sequence[Errors]) -> list[dict[str, Any]]:
    """The shared errors, most agreed first. A prediction leads a miss, which often is just a hard entity."""
    shared = sorted(
        (_count_shared(systems, predicted=True) | _count_shared(systems, predicted=False)).items()
    )
    found = []
    for system, group in groupby(shared, lambda pair: pair[0] // _ERRORS_PER_SYSTEM):
        errors = systems[system]
        found += [{"systems": count, **errors.place(number % _ERRORS_PER_SYSTEM)} for number, count in group]
    return sorted(
        found, key=lambda each: (-each["systems"], each["run"] is None, each["run"] or each["gold"])
    )


def _count_shared(systems: Sequence[Errors], *, predicted: bool) -> dict[int, int]:
    """How many systems make each shared error, by its number in the first of them.

    Errors are the same if they predict the same span or, predicting none, miss the same.
    """

    def spans_and_numbers(system: int, errors: Errors) -> tuple[Any, Any]:
        gold, run = errors.outcomes[:2]
        is_clean = np.append(run.mixed == 0, False)[errors.run]
        chosen = np.flatnonzero(is_clean if predicted else errors.kind == MISSED)
        spans = run.take(errors.run[chosen]) if predicted else gold.take(errors.gold[chosen])
        return spans, system * _ERRORS_PER_SYSTEM + chosen

    shared = tally(starmap(spans_and_numbers, enumerate(systems)))
    agreed = (2 * shared.runs > len(systems)) & (shared.runs > 1)
    return dict(
        zip(shared.least[agreed].astype(np.int64).tolist(), shared.runs[agreed].tolist(), strict=True)
    )
