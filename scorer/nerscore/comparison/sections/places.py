"""Errors one by one: those that most systems share, or all of each run's. Both quote the gold."""

from collections.abc import Iterator, Mapping
from typing import Any

from nerscore.comparison.errors import KINDS
from nerscore.comparison.exhibits import Exhibit
from nerscore.comparison.passages import fault_at, position_of
from nerscore.comparison.study import Study
from nerscore.tables import Cell

SUSPECT_RULE = (
    "Places where more than half of the systems make the same error, the most agreed first. "
    "Some are hard cases, and some are mistakes in the gold."
)
_COLUMNS = ("Sentence", "Line", "Kind", "Gold")


def suspects(study: Study) -> Iterator[Exhibit]:
    found = study.findings["suspects"]
    rows = [[*_row(study, place), place["systems"]] for place in found["places"]]
    caption = SUSPECT_RULE if rows else "Nowhere do two or more systems, and most, agree against the gold."
    yield Exhibit(
        "suspects", "Suspect gold", caption, [*_COLUMNS, "The systems", f"Of {found['systems']}"], rows
    )


def listing(study: Study) -> Iterator[Exhibit]:
    found = study.findings["listing"]
    caption = f"Every error under {study.scheme.metric(found['metric']).title}, in reading order."
    for number, (i, system) in enumerate(study.runs.items(), 1):
        if rows := [_row(study, place) for place in found["runs"][i] or ()]:
            title = f"Errors of {system.name}"
            yield Exhibit(f"run-{number}-listing", title, caption, [*_COLUMNS, "Run"], rows, minor=True)


def _row(study: Study, place: Mapping[str, Any]) -> list[Cell]:
    assert study.gold is not None
    kind, gold, run = fault_at(study.gold, place)
    return [*position_of(study.gold, place), KINDS[kind], gold, run]
