"""Cutting a table into pieces that each fit on an A4 page."""

from collections.abc import Iterator

from nerscore.comparison.plot_text import short_labels
from nerscore.tables import Cell, Table

# In characters. A table up to the second width is scaled down rather than cut.
_WIDTH, _SCALED_WIDTH, _LONGEST_CELL = 128, 165, 60
_ROWS = 64


def split_table(table: Table, stub: int) -> list[Table]:
    """The table itself, if it fits. Otherwise each piece repeats the first `stub` columns."""
    whole = [list(row) for row in (table.columns, *table.rows)]
    # One endless name would shrink the whole table past reading.
    texts = [cell for row in whole for cell in row if isinstance(cell, str)]
    short: dict[Cell, Cell] = dict(zip(texts, short_labels(texts, _LONGEST_CELL), strict=True))
    head, *rows = cells = [[short.get(cell, cell) for cell in row] for row in whole]
    widths = [2 + max(_width(cell, table.decimals) for cell in column) for column in zip(*cells, strict=True)]
    groups = [list(range(len(head)))] if sum(widths) <= _SCALED_WIDTH else list(_groups(widths, stub))
    if len(groups) == 1 and len(rows) <= _ROWS and cells == whole:
        return [table]
    return [
        table._replace(
            columns=[str(head[i]) for i in group],
            rows=[[row[i] for i in group] for row in rows[first : first + _ROWS]],
        )
        for group in groups
        for first in range(0, len(rows), _ROWS)
    ]


def _width(cell: Cell, decimals: int) -> int:
    return len(f"{cell:.{decimals}f}" if isinstance(cell, float) else str(cell))


def _groups(widths: list[int], stub: int) -> Iterator[list[int]]:
    group = list(range(stub))
    for index in range(stub, len(widths)):
        if len(group) > stub and sum(widths[i] for i in (*group, index)) > _WIDTH:
            yield group
            group = list(range(stub))
        group.append(index)
    yield group
