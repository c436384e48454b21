"""Users' text in a Plotly figure. `static/plots.js` says why each step is needed."""

from collections.abc import Sequence
from typing import Any

LONGEST_LABEL = 28
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "%": "&#37;", "$": "&#36;"})


def escape_for_plotly(text: str) -> str:
    """Text that Plotly shows as it is, in a label, a title or a hover template."""
    return text.translate(_ENTITIES)


def shortened(text: str) -> str:
    """Cut in the middle, since the names of related systems differ at their end."""
    half = LONGEST_LABEL // 2
    return text if len(text) <= LONGEST_LABEL else f"{text[:half]}…{text[1 - half :]}"


def named_axis(names: Sequence[str]) -> dict[str, Any]:
    """An axis whose positions 0, 1, 2, ... carry these names. A hover template's `%{x}` gives the name."""
    return {
        "type": "linear",
        "tickmode": "array",
        "tickvals": list(range(len(names))),
        "ticktext": [escape_for_plotly(shortened(name)) for name in names],
        "showgrid": False,
        "zeroline": False,
        "ticks": "",
    }
