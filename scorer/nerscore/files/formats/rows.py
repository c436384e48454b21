"""Which rows of a column file are tokens, which are comments or boundaries, and which do not fit."""

import re
from collections.abc import Callable

import numpy as np

from nerscore.arrays import NO_INTS, Bools, Ints, ranges
from nerscore.files.formats.grid import Grid
from nerscore.files.formats.layout import Layout, is_docstart, is_index
from nerscore.files.options import ReadOptions
from nerscore.grammar import cleaned, is_tag, is_tag_like
from nerscore.problems import Problem, counted, quoted
from nerscore.strings import Strings

# A gold with fewer rows than this may have sentences of one token each.
_FEWEST_SPACED = 5


def line_spacing(grid: Grid, options: ReadOptions) -> int:
    """The lines from one row of a sentence to the next: more than 1 if blank lines follow every row."""
    if (np.diff(grid.line[:_FEWEST_SPACED]) == 1).any():
        return 1
    steps = np.diff(grid.line)
    spacing = int(steps.min()) if len(steps) else 1
    wide = np.count_nonzero(steps > spacing)
    if not wide:
        return 1
    if options.against is not None:
        return 1 if options.against.sentence_count == options.against.token_count else spacing
    # Printing lines that have their line ends already doubles every gap. Stray blank lines would not.
    is_regular = len(grid.line) >= _FEWEST_SPACED and 3 * wide <= len(steps) and not (steps % spacing).any()
    return spacing if is_regular else 1


def token_rows(grid: Grid, layout: Layout, header: list[str] | None, spacing: int) -> tuple[Grid, Ints, Ints]:
    """The rows that are tokens, and the offsets among them of sentence breaks and -DOCSTART- rows."""
    opening = np.frombuffer(grid.fields.buffer, np.uint8).take(grid.fields.start.take(grid.first))
    hashed = np.flatnonzero(opening == ord("#"))
    comments = hashed[_are_comments(grid.take(hashed), layout)]
    kept = np.ones(len(grid.line), bool)
    kept[comments] = False
    if header is not None:
        kept[kept.argmax()] = False
    docstarts = _docstarts(grid, layout, opening)
    kept[docstarts] = False
    after_blank = np.flatnonzero(grid.line[1:] - grid.line[:-1] > spacing) + 1
    dropped = np.flatnonzero(~kept)
    marks = docstarts - dropped.searchsorted(docstarts)
    breaks = np.concatenate([after_blank - dropped.searchsorted(after_blank), marks])
    return grid.take(kept) if len(dropped) else grid, breaks, marks


def unfit_rows(grid: Grid, layout: Layout, options: ReadOptions) -> Ints:
    """Rows may differ in their further columns, but never so that another column could be the tag."""
    uneven = np.flatnonzero(grid.width != layout.width)
    if not len(uneven):
        return uneven
    rows = grid.take(uneven)
    if options.role == "text":
        return uneven[~_holds(rows.column(0), is_index)] if layout.indexed else NO_INTS
    if layout.tag_count > 1 or not layout.has_tokens:
        return uneven
    last = rows.column(-1)
    unfit = (rows.width < 2 + layout.indexed) | ~_holds(
        last, lambda tag: tag == "O" or (is_tag(tag) and len(tag) > 1)
    )
    # '# text = die U-Bahn' ends in a valid tag, and would pass for a token with further columns.
    unfit |= (rows.width > layout.width) & (rows.column(0).first_bytes() == ord("#"))
    inner_start = rows.first + 1 + layout.indexed
    inner_end = np.maximum(rows.first + rows.width - 1, inner_start)
    has_tag = _holds(grid.fields.take(ranges(inner_start, inner_end)), is_tag_like)
    unfit[np.repeat(np.arange(len(uneven)), inner_end - inner_start)[has_tag]] = True
    return uneven[unfit]


def row_problem(grid: Grid, row: int, layout: Layout, options: ReadOptions) -> Problem:
    fields, width = grid.row(row), int(grid.width[row])
    shape = f"{quoted(' '.join(fields))} has {counted(width, 'column')} where other rows have {layout.width}"
    if fields[0].startswith("#") and width > layout.width:
        cause = "it ends in a tag, so it is no comment. Remove it, or give it the columns of a token"
    elif re.search(r" (O|[BI]-\S+)$", fields[-1]):
        cause = "it has spaces where they have tabs. Put a tab between all columns"
    elif width == layout.width - 1 and not is_tag_like(fields[-1]):
        cause = "its tag is empty or missing. Give every token a tag, 'O' if it is in no entity"
    elif layout.width > 3 and any(field.count('"') % 2 for field in fields):
        cause = 'a CSV library may have taken the token " for a quote. Read and write with quoting off'
    elif width > 2 and all(map(is_tag, fields)):
        cause = "it holds tags alone. Give each token's tag a line, with a blank line after each sentence"
    elif not any(map(is_tag_like, fields)):
        cause = "it has no tag. Add one, or remove the line if it is a title or a log message"
    elif width < layout.width:
        cause = "a tag or another field is missing. Give every row the same columns"
    else:
        cause = "it is unclear which is the tag. Give every token a row of its own, with the same columns"
    return Problem(options.name, int(grid.line[row]), f"the row {shape}: {cause}")


def _are_comments(hashed: Grid, layout: Layout) -> Bools:
    if layout.indexed:
        return np.ones(len(hashed.line), bool)
    if layout.tag_count:
        # '# text = vitamin B' ends in what could be a tag, but does not fit the columns.
        fits = hashed.width == layout.width
        last = hashed.column(-1)
        comments: Bools = ~_holds(last, lambda field: is_tag(cleaned(field))) | (
            ~fits & (last.end - last.start == 1) & (last.first_bytes() != ord("O"))
        )
        return comments
    if layout.width == 1:
        return (hashed.width > 1) | _holds(hashed.column(0), lambda field: " " in field)
    unfit: Bools = hashed.width != layout.width
    return unfit


def _docstarts(grid: Grid, layout: Layout, opening: Ints) -> Ints:
    rows = np.flatnonzero(opening == ord("-"))
    fields = grid.first[rows]
    if layout.indexed:
        wide = np.flatnonzero(grid.width > 1)
        second = grid.first.take(wide) + 1
        dashed = np.frombuffer(grid.fields.buffer, np.uint8).take(grid.fields.start.take(second)) == ord("-")
        dashed &= opening.take(wide) != ord("#")
        rows, fields = np.append(rows, wide[dashed]), np.append(fields, second[dashed])
    return np.sort(rows[_holds(grid.fields.take(fields), is_docstart)])


def _holds(strings: Strings, test: Callable[[str], bool]) -> Bools:
    names, code = strings.coded()
    return np.array([test(name) for name in names], bool)[code]
