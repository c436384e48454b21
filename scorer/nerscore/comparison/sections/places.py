"""Errors one by one: those that most systems share, or all of each run's. Both quote the gold."""

from collections.abc import Iterator, Mapping
from typing import Any

from nerscore.comparison.comparison import Comparison
from nerscore.comparison.exhibits import Exhibit
from nerscore.comparison.passages import fault_at, position_of
from nerscore.findings.errors import ERROR_KINDS
from nerscore.tables import Cell

SUSPECT_RULE = (
    "Places where more than half of the systems make the same error, the most agreed first. "
    "Some are hard cases, and some are mistakes in the gold."
)
_COLUMNS = ("Sentence", "Line", "Kind", "Gold")


def suspects(comparison: Comparison) -> Iterator[Exhibit]:
    found = comparison.findings["suspects"]
    rows = [[*_row(comparison, place), place["systems"]] for place in found["places"]]
    caption = SUSPECT_RULE if rows else "Nowhere do two or more systems, and most, agree against the gold."
    yield Exhibit(
        "suspects", "Suspect gold", caption, [*_COLUMNS, "The systems", f"Of {found['systems']}"], rows
    )


def listing(comparison: Comparison) -> Iterator[Exhibit]:
    found = comparison.findings["listing"]
    caption = f"Every error under {comparison.scheme.metric(found['metric']).title}, in reading order."
    for number, (i, system) in enumerate(comparison.runs.items(), 1):
        if rows := [_row(comparison, place) for place in found["runs"][i] or ()]:
            title = f"Errors of {system.name}"
            yield Exhibit(f"run-{number}-listing", title, caption, [*_COLUMNS, "Run"], rows, minor=True)


def _row(comparison: Comparison, place: Mapping[str, Any]) -> list[Cell]:
    assert comparison.gold is not None
    kind, gold, run = fault_at(comparison.gold, place)
    return [*position_of(comparison.gold, place), ERROR_KINDS[kind], gold, run]
