"""Views choose the entities that a metric sees. Most belong to GermEval's levels or CNEC's types."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np

from nerscore.arrays import Ints, changes, ranges
from nerscore.spans import MIXED_BASE, Spans
from nerscore.text import Text

LEVELS = ("outer", "inner")
_SUFFIXES = ("deriv", "part")
# The classes of CNEC's flat view, after Konkol and Konopík 2013.
SUPERTYPES = {
    "A": "Numbers in addresses",
    "G": "Geographical names",
    "I": "Institutions",
    "M": "Media names",
    "O": "Artifact names",
    "P": "Personal names",
    "T": "Time expressions",
}


class Side(Protocol):
    """The gold or a run: the part of a `Corpus` that metrics read."""

    @property
    def text(self) -> Text: ...
    @property
    def spans(self) -> Spans: ...
    @property
    def tags(self) -> Ints | None: ...
    @property
    def flat(self) -> bool: ...


class View(NamedTuple):
    spans: Callable[[Side], Spans]
    # The values of a scheme's `entities` that it is for.
    structures: tuple[str, ...]
    # Whether it can show a CNEC run that has supertypes only.
    takes_flat_runs: bool = True
    # Whether its classes are others than the scheme's.
    renames: bool = False


def base_class(name: str) -> str:
    """A GermEval class without its deriv or part."""
    return next((name.removesuffix(s) for s in _SUFFIXES if name.endswith(s) and name != s), name)


def flat_view(side: Side) -> Spans:
    """CNEC's outermost entities among those that have a flat class."""
    spans = side.spans
    if not side.flat:
        spans = spans.take(spans.in_classes(lambda name: name in ("P", "T") or _has_flat_class(name)))
    return _under_supertypes(spans.take(spans.nested().level == 0))


def _innermost(side: Side) -> Spans:
    """Each stretch of tokens that have the same innermost entity."""
    spans = side.spans.take(side.spans.in_classes(_has_flat_class))
    # Inner spans come later, so the highest number on a token is its innermost entity's.
    owner = np.full(side.text.size + 1, -1, np.int32)
    numbers = np.repeat(np.arange(len(spans), dtype=np.int32), spans.end - spans.start)
    np.maximum.at(owner, ranges(spans.start, spans.end), numbers)
    cuts = np.flatnonzero(changes(owner))
    owned = np.flatnonzero(owner[cuts] >= 0)
    start, end = cuts[owned], cuts[owned + 1]
    return _under_supertypes(Spans.of(spans.classes, start, end, spans.label[owner[start]]))


def _has_flat_class(name: str) -> bool:
    return len(name) == 2 and name[0].upper() in SUPERTYPES and name != "mi"


def _under_supertypes(spans: Spans) -> Spans:
    return spans.renamed(lambda name: name[0].upper(), SUPERTYPES).without_levels()


def _first_letters(side: Side) -> Spans:
    return side.spans.renamed(lambda name: name[0]).without_levels().distinct()


def _base_classes(side: Side) -> Spans:
    spans = side.spans.renamed(base_class)
    return replace(spans, mixed=(spans.mixed == MIXED_BASE).astype(np.int8))


# The first view of each structure is its default.
VIEWS: Mapping[str, View] = {
    "entities": View(lambda side: side.spans.without_levels(), ("flat", "nested")),
    "levels": View(lambda side: side.spans, ("two-level",)),
    "outer": View(lambda side: side.spans.take(side.spans.level == 0), ("two-level",)),
    "inner": View(lambda side: side.spans.take(side.spans.level == 1), ("two-level",)),
    "base-classes": View(_base_classes, ("two-level",), renames=True),
    "types": View(lambda side: side.spans.without_levels(), ("cnec",), takes_flat_runs=False),
    "supertypes": View(_first_letters, ("cnec",), takes_flat_runs=False, renames=True),
    "innermost": View(_innermost, ("cnec",), takes_flat_runs=False, renames=True),
    "outermost": View(flat_view, ("cnec",), renames=True),
}


def views_for(structure: str) -> list[str]:
    """The names of the views for a structure, the default first."""
    return [name for name, view in VIEWS.items() if structure in view.structures]
