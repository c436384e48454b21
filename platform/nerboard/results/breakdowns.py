"""A metric's counts by class and by slice, as table rows in a fixed order."""

from dataclasses import dataclass
from typing import Any

import nerscore


@dataclass(frozen=True)
class BreakdownRow:
    name: str
    figures: dict[str, Any]
    nested: bool = False

    @property
    def in_gold(self) -> int:
        return round(float(self.figures["tp"] + self.figures["fn"]))


def class_rows(figures: dict[str, Any], scheme: nerscore.Scheme, nested: bool = False) -> list[BreakdownRow]:
    """Classes that occur in the gold or the run. PostgreSQL keeps no order in JSON, so it is set here."""
    classes = figures.get("classes", {})
    place = {name: index for index, name in enumerate(scheme.classes)}
    order = sorted(classes, key=place.__getitem__ if classes.keys() <= place.keys() else str)
    return [
        BreakdownRow(name, classes[name], nested)
        for name in order
        if any(classes[name][n] for n in ("tp", "fp", "fn"))
    ]


def slice_rows(figures: dict[str, Any], scheme: nerscore.Scheme) -> list[BreakdownRow]:
    def place(name: str) -> tuple[bool, bool, int, str]:
        return name.startswith("depth"), name == "inner", len(name), name

    slices = figures.get("slices", {})
    return [
        part
        for name in sorted(slices, key=place)
        for part in [BreakdownRow(name, slices[name]), *class_rows(slices[name], scheme, nested=True)]
    ]
