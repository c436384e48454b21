"""Suspect gold: the places where more than half of the systems, and at least two, make the same error."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nerscore.arrays import offsets
from nerscore.findings.errors import MISSED, Errors
from nerscore.findings.tally import tally


def suspects(systems: Sequence[Errors]) -> list[dict[str, Any]]:
    """Most agreed first. A shared prediction leads a shared miss, which often is merely a hard entity."""
    found = [*_shared(systems, predicted=True), *_shared(systems, predicted=False)]
    return sorted(
        found, key=lambda each: (-each["systems"], each["run"] is None, each["run"] or each["gold"])
    )


def _shared(systems: Sequence[Errors], *, predicted: bool) -> list[dict[str, Any]]:
    """Errors are the same if they predict the same span or, predicting none, miss the same."""
    # All systems' errors are numbered in one row, so the least number of a span is the first system's error.
    starts = offsets([len(errors.kind) for errors in systems])

    def spans_and_numbers(errors: Errors, start: int) -> tuple[Any, Any]:
        gold, run = errors.outcomes[:2]
        is_clean = np.append(run.mixed == 0, False)[errors.run]
        chosen = np.flatnonzero(is_clean if predicted else errors.kind == MISSED)
        return run.take(errors.run[chosen]) if predicted else gold.take(errors.gold[chosen]), start + chosen

    shared = tally(map(spans_and_numbers, systems, starts))
    agreed = (2 * shared.runs > len(systems)) & (shared.runs > 1)
    found = []
    for number, count in zip(shared.least[agreed].astype(int), shared.runs[agreed].tolist(), strict=True):
        system = starts.searchsorted(number, "right") - 1
        found.append({"systems": count, **systems[system].place(number - starts[system])})
    return found
