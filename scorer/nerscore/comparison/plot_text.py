"""Users' text in a Plotly figure. `static/plots.js` says why each step is needed."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count, takewhile
from operator import eq
from typing import Any

LONGEST_LABEL = 28
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "%": "&#37;", "$": "&#36;"})


def escape_for_plotly(text: str) -> str:
    """Text that Plotly shows as it is, in a label, a title or a hover template."""
    return text.translate(_ENTITIES)


def short_labels(names: Sequence[str], longest: int = LONGEST_LABEL) -> list[str]:
    """A label for each name, cut to about so many characters. Different names never share one."""
    names_by_label: dict[str, list[str]] = defaultdict(list)
    for name in dict.fromkeys(names):
        names_by_label[_by_its_ends(name, longest)].append(name)
    labels, taken = {}, set()
    for label, alike in names_by_label.items():
        for name in alike:
            wanted = label if len(alike) == 1 else _by_its_difference(name, alike, longest)
            options = chain([wanted], (f"{wanted} ({number})" for number in count(2)))
            labels[name] = next(each for each in options if each not in taken)
            taken.add(labels[name])
    return [labels[name] for name in names]


def _by_its_ends(name: str, longest: int) -> str:
    """Cut in the middle, since the names of related systems mostly differ at their end."""
    half = longest // 2
    return name if len(name) <= longest else f"{name[:half]}…{name[1 - half :]}"


def _by_its_difference(name: str, alike: Sequence[str], longest: int) -> str:
    """Its start, and the part from the word in which it parts from the name that is most like it."""
    shared = max(sum(takewhile(bool, map(eq, name, other))) for other in alike if other != name)
    head = longest // 4
    start = max(name.rfind(" ", 0, shared) + 1, shared - head)
    end = start + longest - head - 2
    return f"{name[:head]}…{name[start:end]}{'…' if end < len(name) else ''}"


def named_axis(names: Sequence[str]) -> dict[str, Any]:
    """An axis whose positions 0, 1, 2, ... carry these names. A hover template's `%{x}` gives the name."""
    return {
        "type": "linear",
        "tickmode": "array",
        "tickvals": list(range(len(names))),
        "ticktext": list(map(escape_for_plotly, short_labels(names))),
        "showgrid": False,
        "zeroline": False,
        "ticks": "",
    }
