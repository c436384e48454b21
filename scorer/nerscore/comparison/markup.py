"""Exhibits as HTML, for the site and the report. All text is escaped here."""

import json
from collections.abc import Sequence
from html import escape

from nerscore.comparison.exhibits import Exhibit, Figure, Heatmap
from nerscore.comparison.plotly_specs import plotly_spec
from nerscore.tables import Cell

# A figure's table starts folded when it has more rows than this.
_OPEN_ROWS = 8


def exhibit_html(exhibit: Exhibit, table: str | None = None, links: str = "") -> str:
    """`table` is HTML to stand in place of the exhibit's table, and `links` is HTML to close it with."""
    title, caption = (
        f"<h3>{escape(exhibit.title)}</h3>",
        f'<p class="caption">{escape(exhibit.caption)}</p>',
    )
    table = table_html(exhibit) if table is None else table
    plot = plot_html(exhibit.figure, exhibit.title) if exhibit.figure else ""
    if plot and len(exhibit.rows) > _OPEN_ROWS:
        table = f'<details class="as-table"><summary>As a table</summary>{table}</details>'
    body = caption + plot + table + links
    if exhibit.minor:
        return (
            f'<details class="exhibit" id="{escape(exhibit.key)}"><summary>{title}</summary>{body}</details>'
        )
    return f'<section class="exhibit" id="{escape(exhibit.key)}">{title}{body}</section>'


def plot_html(figure: Figure, title: str) -> str:
    spec = json.dumps(plotly_spec(figure), separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    script = f'<script type="application/json">{spec}</script>'
    plot = f'<div class="plot" role="figure" aria-label="{escape(title)}" tabindex="0">{script}</div>'
    return _key_html(figure) + plot


def _key_html(figure: Figure) -> str:
    """What a heatmap's categories look like. It stands outside the plot, which may scroll sideways."""
    if not isinstance(figure, Heatmap) or not figure.categories:
        return ""
    swatch = '<svg width="12" height="12" aria-hidden="true"><rect width="12" height="12" fill="{}"/></svg>'
    keys = (f"<li>{swatch.format(colour)} {escape(name)}</li>" for name, colour in figure.categories.items())
    return f'<ul class="plot-key">{"".join(keys)}</ul>'


def table_html(exhibit: Exhibit) -> str:
    if not exhibit.rows:
        return ""
    # Counts such as 7/9 are text, but line up like numbers.
    is_text = [
        any(isinstance(cell, str) and _is_prose(cell) for cell in column)
        for column in zip(*exhibit.rows, strict=True)
    ]
    name = exhibit.stub - 1 if is_text[exhibit.stub - 1] else None
    is_text[: exhibit.stub] = [True] * exhibit.stub
    looks = ["text" if text else "number" for text in is_text]
    slots = ['<td class="text">{}</td>' if text else "<td>{}</td>" for text in is_text]
    if name is not None:
        looks[name], slots[name] = "text pinned-name", '<th scope="row">{}</th>'
    if name == 1:
        looks[0], slots[0] = "text pinned-number", '<td class="text pinned-number">{}</td>'
    template, fraction = f"<tr>{''.join(slots)}</tr>", f".{exhibit.decimals}f"

    def written(cell: Cell) -> str:
        if isinstance(cell, float):
            return format(cell, fraction)
        return "–" if cell is None else escape(cell) if isinstance(cell, str) else f"{cell:,}"

    def rows(cells: Sequence[Sequence[Cell]]) -> str:
        return "".join(template.format(*map(written, row)) for row in cells)

    heads = "".join(
        f'<th scope="col" class="{look}">{escape(head)}</th>'
        for head, look in zip(exhibit.columns, looks, strict=True)
    )
    foot = f"<tfoot>{rows(exhibit.summary)}</tfoot>" if exhibit.summary else ""
    table = f"<table><thead><tr>{heads}</tr></thead><tbody>{rows(exhibit.rows)}</tbody>{foot}</table>"
    return f'<div class="sheet" tabindex="0">{table}</div>'


def _is_prose(cell: str) -> bool:
    return len(cell) > 1 and not ("/" in cell and cell.replace("/", "").isdecimal())
