"""Figures as PDF files for LaTeX, drawn by matplotlib at the width of an A4 page's text."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, ListedColormap
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Patch

from nerscore.comparison.exhibits import BLUE, COLOURS, GREY, SHADES, Bars, Figure, Heatmap, Ranges, Scatter
from nerscore.comparison.pdf_fonts import font_families, outline_other_fonts, printable
from nerscore.comparison.plot_text import short_labels
from nerscore.comparison.scatter_layout import ScatterLayout

_WIDTH = 6.6
_SHADES = LinearSegmentedColormap.from_list("shades", SHADES)
_STYLE = {
    "font.size": 8,
    "text.parse_math": False,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "legend.frameon": False,
    "grid.color": "#e3e3e3",
}


def pdf_figure(figure: Figure) -> bytes:
    with style.context(["default", _STYLE, {"font.family": font_families()}]):
        canvas = Canvas(layout="constrained")
        axes = canvas.add_subplot()
        match figure:
            case Heatmap():
                size = _heatmap(figure, axes, canvas)
            case Ranges():
                size = _ranges(figure, axes)
            case Scatter():
                size = _scatter(figure, axes)
            case Bars():
                size = _bars(figure, axes, canvas)
        canvas.set_size_inches(size)
        outline_other_fonts(canvas)
        output = BytesIO()
        canvas.savefig(output, format="pdf", metadata={"CreationDate": None})
    return output.getvalue()


def _labels(names: Sequence[str]) -> list[str]:
    return short_labels(list(map(printable, names)))


def _room_for(names: Sequence[str]) -> float:
    return 0.075 * max(map(len, _labels(names))) + 0.15


def _name_rows(axes: Axes, names: Sequence[str]) -> float:
    """Returns the height that the rows need."""
    axes.set_yticks(range(len(names)), _labels(names), fontsize=8 if len(names) <= 30 else 6.5)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params("y", length=0)
    return len(names) * (0.22 if len(names) <= 30 else 0.11)


def _heatmap(figure: Heatmap, axes: Axes, canvas: Canvas) -> tuple[float, float]:
    values, (low, high) = np.array(figure.values, float), figure.limits
    rows, columns = values.shape
    colours = ListedColormap(list(figure.categories.values())) if figure.categories else _SHADES
    edges = np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5
    mesh = axes.pcolormesh(
        *edges, values, cmap=colours, vmin=low, vmax=high, edgecolors="white", linewidth=0.2
    )
    for row, texts in enumerate(figure.texts or ()):
        for column, text in enumerate(texts):
            ink = "white" if values[row, column] > low + 0.6 * (high - low) else "black"
            axes.text(column, row, text, ha="center", va="center", fontsize=6.5, color=ink)
    cell = 0.5 if columns <= 6 else 0.33 if columns <= 30 else 0.11
    is_upright = _room_for(figure.columns) > cell + 0.15
    size = 8 if columns <= 30 else 6.5
    axes.set_xticks(range(columns), _labels(figure.columns), rotation=90 * is_upright, fontsize=size)
    axes.tick_params("x", length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    height = max(_name_rows(axes, figure.rows), 1) + (_room_for(figure.columns) if is_upright else 0.3) + 0.3
    width = columns * cell + _room_for(figure.rows) + 0.8
    if figure.branches:
        tree = axes.inset_axes((1.01, 0, 0.15, 1), sharey=axes)
        tree.add_collection(LineCollection(list(np.array(figure.branches)), colors="#555555", linewidths=0.7))
        tree.set_xlim(0, figure.tree_depth)
        tree.set_axis_off()
        width += 0.13 * columns * cell
    if figure.categories:
        keys = [Patch(color=colour, label=name) for name, colour in figure.categories.items()]
        canvas.legend(handles=keys, loc="outside lower center", ncols=len(keys))
        width = max(width, 4.4)
    else:
        bar = canvas.colorbar(
            mesh, ax=axes, label=printable(figure.legend), shrink=min(1, 3.5 / height), aspect=25, pad=0.02
        )
        bar.outline.set_visible(False)
    return (min(width, _WIDTH) if columns <= 30 else width), height


def _ranges(figure: Ranges, axes: Axes) -> tuple[float, float]:
    for row, each in enumerate(figure.ranges):
        axes.plot([each.low, each.high], [row, row], color="#555555", linewidth=1)
        axes.plot(each.others, [row] * len(each.others), "|", color="#555555", markersize=5)
        _mark(axes, each.value, row, is_ranked=each.ranked)
    for tier, first, last in figure.bands:
        if tier % 2:
            axes.axhspan(first - 0.5, last + 0.5, color=BLUE, alpha=0.1, linewidth=0)
        axes.text(
            1.01, first, f"Tier {tier}", transform=axes.get_yaxis_transform(), va="center", fontsize=6.5
        )
    axes.set(xlabel=printable(figure.axis), xlim=figure.limits)
    axes.grid(axis="x" if figure.bands else "both")
    return _WIDTH, _name_rows(axes, [each.name for each in figure.ranges]) + 0.7


def _mark(axes: Axes, x: float, y: float, *, is_ranked: bool) -> None:
    axes.plot(
        x, y, "o" if is_ranked else "D", color=BLUE, markersize=4, fillstyle="full" if is_ranked else "none"
    )


def _scatter(figure: Scatter, axes: Axes) -> tuple[float, float]:
    geometry = ScatterLayout(figure)
    for x, y in geometry.lines().values():
        axes.plot(x, y, ":", color=GREY, linewidth=0.6)
    for text, spot in geometry.line_labels().items():
        axes.text(
            *spot,
            text,
            ha="center",
            va="center",
            fontsize=6,
            color="#666666",
            bbox={"color": "white", "pad": 0.5},
        )
    for point, (text, (right, up)) in zip(figure.points, geometry.labels(), strict=True):
        spot = point.recall, point.precision
        _mark(axes, *spot, is_ranked=point.rank is not None)
        sides = {"ha": ("right", "center", "left")[right + 1], "va": ("top", "center", "bottom")[up + 1]}
        axes.annotate(printable(text), spot, (4 * right, 4 * up), textcoords="offset points", fontsize=7).set(
            **sides
        )
    axes.set(xlim=geometry.x, ylim=geometry.y, xlabel="Recall", ylabel="Precision")
    axes.spines[:].set_visible(True)
    return (_WIDTH, 5) if len(figure.points) > 5 else (4.4, 4.4)


def _bars(figure: Bars, axes: Axes, canvas: Canvas) -> tuple[float, float]:
    rows, left = np.arange(len(figure.names)), np.zeros(len(figure.names))
    abreast = 1 if figure.stacked else len(figure.series)
    for index, (name, values) in enumerate(figure.series.items()):
        shift = (index % abreast - (abreast - 1) / 2) * 0.8 / abreast
        axes.barh(rows + shift, values, 0.8 / abreast, left, color=COLOURS[index], label=name)
        left = left + values if figure.stacked else left
    if len(figure.series) > 1:
        canvas.legend(loc="outside upper center", ncols=3)
    axes.set_xlabel(figure.axis)
    axes.grid(axis="x")
    return _WIDTH, _name_rows(axes, figure.names) * (1 if figure.stacked else 1.8) + 1
