"""Errors one by one: those that most systems share, or all of each run's. Both quote the gold."""

from collections.abc import Iterator, Mapping
from typing import Any

from nerscore.comparison.comparison import Comparison
from nerscore.comparison.exhibits import Exhibit
from nerscore.comparison.places import coordinates, fault_at, start_of
from nerscore.findings.errors import ERROR_KINDS
from nerscore.tables import Cell

SUSPECT_RULE = (
    "Places where more than half of the systems make the same error, the most agreed first. "
    "Some are hard cases, and some are mistakes in the gold."
)


def suspects(comparison: Comparison) -> Iterator[Exhibit]:
    found = comparison.findings["suspects"]
    rows = [[*_row(comparison, place), place["systems"]] for place in found["places"]]
    caption = SUSPECT_RULE if rows else "Nowhere do two or more systems, and most, agree against the gold."
    caption += comparison.left_out(comparison.scheme.metric(found["metric"]))
    columns = [*_columns(comparison), "The systems", f"Of {found['systems']}"]
    yield Exhibit("suspects", "Suspect gold", caption, columns, rows)


def listing(comparison: Comparison) -> Iterator[Exhibit]:
    found = comparison.findings["listing"]
    metric = comparison.scheme.metric(found["metric"])
    caption = f"Every error under {metric.title}, in reading order."
    if metric.match == "surface":
        caption += " A name counts once, so its first mention stands for it."
    if note := comparison.left_out(metric):
        yield Exhibit("listing-left-out", "Flat runs", note.strip())
    for number, (i, system) in enumerate(comparison.runs.items(), 1):
        if rows := [_row(comparison, place) for place in found["runs"][i] or ()]:
            title, columns = f"Errors of {system.name}", [*_columns(comparison), "Run"]
            yield Exhibit(f"run-{number}-listing", title, caption, columns, rows, minor=True)


def _columns(comparison: Comparison) -> list[str]:
    assert comparison.gold is not None
    return [*coordinates(comparison.gold.text, 0), "Kind", "Gold"]


def _row(comparison: Comparison, place: Mapping[str, Any]) -> list[Cell]:
    assert comparison.gold is not None
    kind, gold, run = fault_at(comparison.gold, place)
    return [*coordinates(comparison.gold.text, start_of(place)).values(), ERROR_KINDS[kind], gold, run]
