"""Coarser views of a task's classes, from which a rare class can borrow evidence."""

import re
from collections.abc import Callable, Sequence

from nerbaselines.arrays import Ints
from nerbaselines.columns import Strings
from nerbaselines.recipes import Grouping

# GermEval's `LOCderiv` and CNEC's `gu`. Any other class is its own base.
BASE_AND_SUBTYPE = re.compile(r"(.+)(deriv|part)|([a-z])[a-z_]")


def _base(name: str) -> str:
    found = BASE_AND_SUBTYPE.fullmatch(name)
    return (found[1] or found[3]) if found else name


def _subtype(name: str) -> str:
    found = BASE_AND_SUBTYPE.fullmatch(name)
    return (found[2] or "") if found else ""


GROUP_OF: dict[Grouping, Callable[[str], str]] = {
    "class": lambda name: name,
    "base": _base,
    "subtype": _subtype,
    "span": lambda name: "",
}


def grouped(classes: Sequence[str], grouping: Grouping) -> Ints:
    """Each class's group, as a number."""
    return Strings.of(map(GROUP_OF[grouping], classes)).codes
