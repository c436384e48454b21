"""Suspect gold: the places where more than half of the systems, and at least two, make the same error."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nerscore.arrays import offsets
from nerscore.findings.ensembles import tally
from nerscore.findings.errors import MISSED, Errors


def suspects(systems: Sequence[Errors]) -> list[dict[str, Any]]:
    """Most agreed first. A shared prediction leads a shared miss, which often is merely a hard entity."""
    found = [*_shared(systems, predicted=True), *_shared(systems, predicted=False)]
    return sorted(
        found, key=lambda each: (-each["systems"], each["run"] is None, each["run"] or each["gold"])
    )


def _shared(systems: Sequence[Errors], *, predicted: bool) -> list[dict[str, Any]]:
    """Errors are the same if they predict the same span or, predicting none, miss the same."""
    chosen, sides = [], []
    for errors in systems:
        gold, run = errors.outcomes[:2]
        is_clean = np.append(run.mixed == 0, False)[errors.run]
        chosen.append(np.flatnonzero(is_clean if predicted else errors.kind == MISSED))
        sides.append(run.take(errors.run[chosen[-1]]) if predicted else gold.take(errors.gold[chosen[-1]]))
    _, _, first, size = tally(sides)
    agreed = (2 * size > len(systems)) & (size > 1)
    starts, positions = offsets([len(side) for side in sides]), np.concatenate(chosen)
    found = []
    for member, count in zip(first[agreed].tolist(), size[agreed].tolist(), strict=True):
        errors, error = systems[starts.searchsorted(member, "right") - 1], positions[member]
        found.append({"systems": count, **errors.place(error)})
    return found
