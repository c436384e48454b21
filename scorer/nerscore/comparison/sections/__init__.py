"""The chapters of a comparison. The site, the report, the paper kit and the terminal all show these."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from nerscore.comparison.comparison import Comparison
from nerscore.comparison.exhibits import Exhibit
from nerscore.comparison.sections import (
    classes,
    combinations,
    data,
    errors,
    overlap,
    places,
    results,
    runs,
    significance,
)
from nerscore.comparison.sections.places import SUSPECT_RULE as SUSPECT_RULE
from nerscore.comparison.sections.runs import run_exhibits as run_exhibits


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    exhibits: Callable[[Comparison], Iterator[Exhibit]]
    # It is empty without the findings that it `needs`, and says more with those that it `uses`.
    needs: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()


SECTIONS: Mapping[str, Section] = {
    each.key: each
    for each in (
        Section("results", "Results", results.exhibits, uses=("intervals", "combinations")),
        Section("significance", "Significance", significance.exhibits, ("intervals",), ("significance",)),
        Section("classes", "Classes", classes.exhibits),
        Section("overlap", "Overlap", overlap.exhibits, ("overlap",)),
        Section("combinations", "Combinations", combinations.exhibits, ("combinations",)),
        Section("errors", "Errors", errors.exhibits, ("errors",)),
        Section("data", "Data and participants", data.exhibits),
        Section("runs", "Each run", runs.exhibits, ("errors",)),
        Section("suspects", "Suspect gold", places.suspects, ("suspects",)),
        Section("listing", "Every error", places.listing, ("listing",)),
    )
}
# `runs` is long, and the other two quote the gold.
USUAL_SECTIONS = tuple(key for key in SECTIONS if key not in ("runs", "suspects", "listing"))


def findings_for(keys: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(name for key in keys for name in SECTIONS[key].needs + SECTIONS[key].uses))


def chapters(comparison: Comparison, keys: Iterable[str] = USUAL_SECTIONS) -> dict[Section, list[Exhibit]]:
    """The sections that have something to show."""
    sections = [
        SECTIONS[key] for key in keys if all(name in comparison.findings for name in SECTIONS[key].needs)
    ]
    return {section: shown for section in sections if (shown := list(section.exhibits(comparison)))}
