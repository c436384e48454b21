"""What to tell someone whose rows do not fit the file's columns, or hold no tags at all."""

import re

from nerscore.files.formats.columns.grid import Grid
from nerscore.files.formats.columns.layout import Layout, Row
from nerscore.files.formats.columns.separators import CSV_SEPARATORS
from nerscore.files.formats.sample import most
from nerscore.grammar import is_plain_tag, is_tag, is_tag_like
from nerscore.problems import counted, quoted

# Fewer rows than this may each have a bad tag of their own.
_FEWEST_ROWS = 5


def why_untagged(rows: list[Row]) -> str | None:
    """The one fault of a file in which no column holds tags, or None if each row is to be judged."""
    fields = [field for row in rows for field in row]
    for joint in "/|_\\:":
        if most(lambda field: joint in field and is_plain_tag(field.rpartition(joint)[2]), fields):  # noqa: B023
            pairs = f"word{joint}TAG pairs, such as {quoted(fields[0])}"
            unit = "a sentence of " if most(lambda row: len(row) > 1, rows) else ""
            return f"the lines hold {unit}{pairs}. Write one token per line, with a tab before its tag"
    if len(rows) < _FEWEST_ROWS or 5 * sum(is_tag_like(row[-1]) for row in rows) > len(rows):
        return None
    if most(lambda row: re.fullmatch(r"_|\S*[^\dA-Z_\s-]\S*", row[-1][:100]), rows):
        return "the rows have no tags, as in a test file. End each in its token's tag, such as 'O' or 'B-PER'"
    return None


def why_unfit(grid: Grid, row: int, layout: Layout) -> str:
    fields, width = grid.row(row), int(grid.width[row])
    shape = f"{quoted(' '.join(fields))} has {counted(width, 'column')} where other rows have {layout.width}"
    if fields[0].startswith("#") and width > layout.width:
        cause = "it ends in a tag, so it is no comment. Remove it, or give it the columns of a token"
    elif re.search(r" (O|[BI]-\S+)$", fields[-1]):
        cause = f"it has spaces where they have {layout.separator}. Separate all columns alike"
    elif width == layout.width - 1 and row > 0 and not is_tag_like(fields[-1]):
        cause = "its tag is empty or missing. Give every token a tag, 'O' if it is in no entity"
    elif layout.separator in CSV_SEPARATORS and width > layout.width:
        cause = (
            f"a field may hold {quoted(CSV_SEPARATORS[layout.separator])}. Put such a field in double quotes"
        )
    elif layout.width > 3 and any(field.count('"') % 2 for field in fields):
        cause = 'a CSV library may have taken the token " for a quote. Read and write with quoting off'
    elif width > 2 and all(map(is_tag, fields)):
        cause = "it holds tags alone. Give each token's tag a line, with a blank line after each sentence"
    elif not any(map(is_tag_like, fields)):
        cause = "its tag is missing. Add one, or remove the line if it is a title or a log message"
    elif width < layout.width:
        cause = "a tag or another field is missing. Give every row the same columns"
    else:
        cause = "it is unclear which is the tag. Give every token a row of its own, with the same columns"
    return f"the row {shape}: {cause}"
