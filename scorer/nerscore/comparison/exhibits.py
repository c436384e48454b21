"""Tables and figures as data. `plotly_specs` draws the figures for a browser and `pdf_figures` for LaTeX."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from nerscore.tables import Cell, Table, render

# Okabe and Ito's colours, which stay apart for colour-blind readers and on light and dark pages.
BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY = "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #999999".split()  # noqa: SIM905
COLOURS = (BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY)
# A heatmap's scale, from low to high.
SHADES = ("#f4f9d8", "#a1dab4", "#41b6c4", "#2c7fb8", "#253494")
# Up to this many rows or columns, a heatmap writes its values into the cells.
FEW = 16


@dataclass(frozen=True)
class Heatmap:
    rows: Sequence[str]
    columns: Sequence[str]
    # None leaves a cell empty.
    values: Sequence[Sequence[float | None]]
    # What a cell says when pointed at; and what stands in it, where there is room.
    details: Sequence[Sequence[str]]
    texts: Sequence[Sequence[str]] | None
    legend: str
    limits: tuple[float, float]
    # In place of a colour scale: the values 0, 1, ... stand for these names, with these colours.
    categories: Mapping[str, str] | None = None
    # A dendrogram beside the rows, as lines through (distance, row).
    branches: Sequence[Sequence[Sequence[float]]] = ()

    @property
    def tree_depth(self) -> float:
        return 1.05 * max(distance for branch in self.branches for distance, _ in branch) or 1


class Range(NamedTuple):
    name: str
    value: float
    low: float
    high: float
    # Further values to mark on the line.
    others: Sequence[float] = ()
    tier: int | None = None
    ranked: bool = True


@dataclass(frozen=True)
class Ranges:
    ranges: Sequence[Range]
    axis: str

    @property
    def limits(self) -> tuple[float, float]:
        ends = [end for each in self.ranges for end in (each.value, each.low, each.high)]
        margin = max((max(ends) - min(ends)) / 25, 0.2)
        return min(ends) - margin, max(ends) + margin

    @property
    def bands(self) -> list[tuple[int, int, int]]:
        """Each tier with its first and last row."""
        rows: dict[int, list[int]] = {}
        for row, each in enumerate(self.ranges):
            if each.tier:
                rows.setdefault(each.tier, []).append(row)
        return [(tier, members[0], members[-1]) for tier, members in rows.items()]


class Point(NamedTuple):
    name: str
    recall: float
    precision: float
    rank: int | None


@dataclass(frozen=True)
class Scatter:
    """Precision against recall."""

    points: Sequence[Point]
    # Lines of equal F1 hold only where F1 follows from precision and recall, which a mean F1 does not.
    has_lines: bool = True


@dataclass(frozen=True)
class Bars:
    """Horizontal bars: one for each name and series, or one for each name if `stacked`."""

    names: Sequence[str]
    series: Mapping[str, Sequence[float]]
    axis: str
    stacked: bool = False


Figure = Heatmap | Ranges | Scatter | Bars


@dataclass(frozen=True)
class Exhibit:
    """A table, a figure of it, or only a caption that says why there is neither. `key` names its files."""

    key: str
    title: str
    caption: str
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[Cell]] = ()
    # Rows that close the table, such as the median.
    summary: Sequence[Sequence[Cell]] = ()
    decimals: int = 2
    figure: Figure | None = None
    # How many leading columns say what a row is about. They repeat when a wide table is cut up.
    stub: int = 1
    # A page shows it folded.
    minor: bool = False

    @property
    def table(self) -> Table | None:
        return (
            Table(self.title, self.columns, [*self.rows, *self.summary], self.decimals) if self.rows else None
        )

    def with_note(self, note: str) -> "Exhibit":
        """With this text at the end of its caption."""
        return replace(self, caption=self.caption + note)

    def file(self, style: str) -> str:
        """The whole table as "csv" or "latex". In LaTeX a rule sets the summary apart."""
        assert self.table is not None
        lines = render(self.table, style).splitlines(keepends=True)
        if style == "latex" and self.summary:
            lines.insert(-2 - len(self.summary), "\\midrule\n")
        return "".join(lines)


def square_table(
    names: Sequence[str], cells: Sequence[Sequence[Cell]]
) -> tuple[list[str], list[list[Cell]], int]:
    """The columns, rows and stub of a table of pairs. Many systems get numbers, for narrow columns."""
    if len(names) <= 8:
        return ["System", *names], [[name, *row] for name, row in zip(names, cells, strict=True)], 1
    rows: list[list[Cell]] = [[i + 1, name, *cells[i]] for i, name in enumerate(names)]
    return ["No.", "System", *(str(i + 1) for i in range(len(names)))], rows, 2
