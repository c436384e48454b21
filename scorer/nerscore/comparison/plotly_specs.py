"""Figures as plain Plotly specifications, for `static/plots.js`."""

from collections.abc import Sequence
from typing import Any

from nerscore.comparison.exhibits import COLOURS, SHADES, Bars, Figure, Heatmap, Ranges, Scatter
from nerscore.comparison.plot_text import escape_for_plotly, named_axis, short_labels
from nerscore.comparison.scatter_layout import HEIGHT, ScatterLayout

Spec = dict[str, Any]

_ACCENT, _MUTED, _LINE = "var(--accent)", "var(--muted)", "var(--line)"
_POSITIONS = {(1, 0): "middle right", (-1, 0): "middle left", (0, 1): "top center", (0, -1): "bottom center"}
_LEGEND = {"orientation": "h", "x": 0, "xref": "container", "yref": "container", "traceorder": "normal"}


def plotly_spec(figure: Figure) -> Spec:
    match figure:
        case Heatmap():
            return _heatmap(figure)
        case Ranges():
            return _ranges(figure)
        case Scatter():
            return _scatter(figure)
        case Bars():
            return _bars(figure)


def _names_axis(names: Sequence[str], size: int) -> Spec:
    return named_axis(names) | {"tickfont": {"size": size}, "ticklabelstandoff": 4}


def _rows_axis(names: Sequence[str], size: int = 12) -> Spec:
    return _names_axis(names, size) | {"range": [len(names) - 0.5, -0.5]}


def _room_for(names: Sequence[str], size: int = 12) -> int:
    return round(0.56 * size * max(map(len, short_labels(names)))) + 12


def _heatmap(figure: Heatmap) -> Spec:
    rows, columns = len(figure.rows), len(figure.columns)
    # Sixty systems must fit beside a page's navigation.
    size = 9 if columns > 52 else 11 if columns > 40 else 12
    narrowest = size + 4 if columns <= 30 else size  # upright names touch in columns of their own size
    cell_width = 56 if columns <= 4 else 34 if figure.texts else narrowest
    height = max(rows * (50 if rows <= 5 else 28 if rows <= 20 else size + 3), 130)
    is_upright = _room_for(figure.columns, size) > cell_width + 6
    head = _room_for(figure.columns, size) if is_upright else 24
    beside = _room_for(figure.rows, size) + (20 if figure.categories else 80) + (70 if figure.branches else 0)
    on_top = {"side": "top", "tickangle": -90 if is_upright else 0, "range": [-0.5, columns - 0.5]}
    layout: Spec = {
        "height": height + head + 36,
        "meta": {"minWidth": beside + columns * cell_width, "maxWidth": max(beside + columns * 80, 480)},
        "xaxis": _names_axis(figure.columns, size) | on_top,
        "yaxis": _rows_axis(figure.rows, size),
        "showlegend": False,
    }
    data = [_cells(figure, height)]
    if figure.branches:
        x, y = zip(*(point for branch in figure.branches for point in (*branch, (None, None))), strict=True)
        line = {"color": _MUTED, "width": 1.1}
        data.append({"x": x, "y": y, "xaxis": "x2", "mode": "lines", "line": line, "hoverinfo": "skip"})
        share = 0.88 if columns > 20 else 0.8
        layout["xaxis"]["domain"] = [0, share]
        tree = {"range": [0, figure.tree_depth], "visible": False, "fixedrange": True}
        layout["xaxis2"] = tree | {"domain": [share + 0.005, 1]}
    return {"data": data, "layout": layout}


def _cells(figure: Heatmap, height: int) -> Spec:
    colours = list(figure.categories.values()) if figure.categories else SHADES
    bar = {"thickness": 10, "outlinewidth": 0, "lenmode": "pixels", "len": min(height, 280), "ypad": 0}
    cells = {
        "type": "heatmap",
        "z": figure.values,
        "zmin": figure.limits[0],
        "zmax": figure.limits[1],
        "customdata": figure.details,
        "hovertemplate": "%{y} · %{x}<br>%{customdata}<extra></extra>",
        "hoverongaps": False,
        "xgap": 1,
        "ygap": 1,
        "colorscale": [[i / (len(colours) - 1), colour] for i, colour in enumerate(colours)],
        "showscale": not figure.categories,
        "colorbar": bar
        | {"y": 1, "yanchor": "top", "title": {"text": escape_for_plotly(figure.legend), "side": "right"}},
    }
    texts = {"text": figure.texts, "texttemplate": "%{text}", "textfont": {"size": 11}}
    return cells | texts if figure.texts else cells


def _ranges(figure: Ranges) -> Spec:
    ranges = figure.ranges
    rows = list(range(len(ranges)))
    lines = {
        "x": [x for each in ranges for x in (each.low, each.high, None)],
        "y": [y for row in rows for y in (row, row, None)],
        "mode": "lines",
        "line": {"color": _MUTED, "width": 2},
        "hoverinfo": "skip",
    }
    others = {
        "x": [value for each in ranges for value in each.others],
        "y": [row for row in rows for _ in ranges[row].others],
        "mode": "markers",
        "marker": {"symbol": "line-ns-open", "size": 9, "color": _MUTED},
        "hovertemplate": "%{y}<br>%{x:.2f}<extra></extra>",
    }
    values = {
        "x": [each.value for each in ranges],
        "y": rows,
        "mode": "markers",
        "marker": {
            "size": 8,
            "color": _ACCENT,
            "symbol": ["circle" if r.ranked else "diamond-open" for r in ranges],
        },
        "hovertext": [
            f"{escape_for_plotly(r.name)}<br>{r.value:.2f} ({r.low:.2f} to {r.high:.2f})" for r in ranges
        ],
        "hoverinfo": "text",
    }
    across = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "layer": "below", "line": {"width": 0}}
    beside = {
        "xref": "paper",
        "x": 1,
        "xanchor": "left",
        "showarrow": False,
        "font": {"size": 11, "color": _MUTED},
    }
    layout = {
        "height": len(ranges) * (28 if len(ranges) <= 20 else 18) + 90,
        "meta": {"minWidth": _room_for([each.name for each in ranges]) + 170},
        "showlegend": False,
        "margin": {"r": 52 if figure.bands else 10},
        "xaxis": {
            "title": {"text": escape_for_plotly(figure.axis)},
            "zeroline": False,
            "range": figure.limits,
        },
        "yaxis": _rows_axis([each.name for each in ranges]) | {"showgrid": not figure.bands},
        "shapes": [
            across | {"y0": first - 0.5, "y1": last + 0.5, "fillcolor": _ACCENT, "opacity": 0.1}
            for tier, first, last in figure.bands
            if tier % 2
        ],
        "annotations": [beside | {"y": first, "text": f"Tier {tier}"} for tier, first, _ in figure.bands],
    }
    return {"data": [lines, others, values], "layout": layout}


def _scatter(figure: Scatter) -> Spec:
    geometry, points = ScatterLayout(figure), figure.points
    lines, labels = geometry.lines(), geometry.labels()
    faint = {"mode": "lines", "line": {"color": _MUTED, "width": 0.7, "dash": "dot"}, "hoverinfo": "skip"}
    marks = {
        "x": [point.recall for point in points],
        "y": [point.precision for point in points],
        "mode": "markers+text",
        "marker": {
            "size": 8,
            "color": _ACCENT,
            "symbol": ["circle" if p.rank else "diamond-open" for p in points],
        },
        "text": [escape_for_plotly(label.text) for label in labels],
        "textposition": [_POSITIONS.get(label.side, "top center") for label in labels],
        "textfont": {"size": 11},
        "hovertext": [
            f"{escape_for_plotly(p.name)}<br>precision {p.precision:.2f}, recall {p.recall:.2f}"
            for p in points
        ],
        "hoverinfo": "text",
    }
    note = {"showarrow": False, "bgcolor": "var(--surface)", "font": {"size": 10, "color": _MUTED}}
    frame = {"showgrid": False, "zeroline": False, "showline": True, "mirror": True, "ticks": "outside"}
    layout = {
        "height": HEIGHT + 80,
        "meta": {"minWidth": geometry.width + 70, "maxWidth": 860},
        "showlegend": False,
        "xaxis": frame | {"title": {"text": "Recall"}, "range": geometry.x, "tickcolor": _LINE},
        "yaxis": frame | {"title": {"text": "Precision"}, "range": geometry.y, "tickcolor": _LINE},
        "annotations": [
            note | {"x": x, "y": y, "text": text} for text, (x, y) in geometry.line_labels().items()
        ],
    }
    return {"data": [*(faint | {"x": x, "y": y} for x, y in lines.values()), marks], "layout": layout}


def _bars(figure: Bars) -> Spec:
    data = [
        {
            "type": "bar",
            "orientation": "h",
            "name": escape_for_plotly(name),
            "x": values,
            "y": list(range(len(values))),
            "marker": {"color": colour, "line": {"width": 0}},
            "hovertemplate": f"%{{y}}<br>{escape_for_plotly(name)}: %{{x:,.2~f}}<extra></extra>",
        }
        for (name, values), colour in zip(figure.series.items(), COLOURS, strict=False)
    ]
    row = (28 if len(figure.names) <= 20 else 18) if figure.stacked else 14 * len(data) + 12
    layout = {
        "height": len(figure.names) * row + 150,
        "meta": {"minWidth": _room_for(figure.names) + 120},
        "barmode": "stack" if figure.stacked else "group",
        "showlegend": len(data) > 1,
        "legend": _LEGEND | {"y": 1, "yanchor": "top"},
        "xaxis": {"title": {"text": escape_for_plotly(figure.axis)}, "rangemode": "tozero"},
        "yaxis": _rows_axis(figure.names),
    }
    return {"data": data, "layout": layout}
