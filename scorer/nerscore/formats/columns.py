"""The one reader of column files: GermEval TSV, CoNLL, NameTag CoNLL, tags only and rows of text."""

import re
from collections.abc import Callable

import numpy as np

from nerscore.arrays import NO_INTS, Bools, Ints, changes, ranges
from nerscore.formats.grid import Grid, split, unquoted
from nerscore.formats.layout import (
    DOCSTART,
    Layout,
    fields_of,
    is_header,
    is_quoted,
    layout_of,
    splits_on_spaces,
)
from nerscore.formats.request import Request
from nerscore.formats.sample import next_line, sampled_lines
from nerscore.formats.tag_columns import choose_tags
from nerscore.labels.draft import Draft
from nerscore.labels.grammar import is_tag, is_tag_like, why_malformed
from nerscore.problems import MOST_PROBLEMS, Problem, counted, quoted, refusal
from nerscore.schemes.germeval import GERMEVAL
from nerscore.strings import Strings
from nerscore.text import Text


def read(data: bytes, request: Request) -> Draft:
    lines = sampled_lines(data)
    on_spaces = splits_on_spaces(lines)
    rows = [fields_of(line, on_spaces) for line in lines]
    if is_quoted(rows):
        data = unquoted(data, on_spaces=on_spaces)
        rows = [fields_of(line, on_spaces) for line in sampled_lines(data)]
    header = _header(data, rows, on_spaces, request)
    layout = layout_of([row for row in rows if row != header], request)
    grid, breaks, marks = _token_rows(split(data, on_spaces=on_spaces), layout, header)
    if not len(grid.line):
        raise refusal(request.name, None, "the file has no tokens, only comments or headings")
    unfit = _unfit_rows(grid, layout, request)
    problems = [_row_problem(grid, row, layout, request) for row in unfit[:MOST_PROBLEMS].tolist()]
    if len(unfit):
        # The other rows go on to have their tags checked, so that all problems are told at once.
        grid = grid.take(np.delete(np.arange(len(grid.line)), unfit))
        breaks, marks = NO_INTS, NO_INTS
    draft = Draft(request.name, _text(grid, layout, breaks, marks, request), problems=problems)
    if layout.indexed and not layout.tag_count:
        draft.scheme = GERMEVAL
    if layout.tag_count:
        choose_tags(draft, grid, layout, header, request)
    return draft


def _header(data: bytes, rows: list[list[str]], on_spaces: bool, request: Request) -> list[str] | None:
    line, position = next_line(data, 0)
    while line.startswith(b"#") and not is_tag(fields_of(line.decode(errors="replace"), on_spaces)[-1]):
        line, position = next_line(data, position)
    first = fields_of(line.decode(errors="replace"), on_spaces)
    others = [row for row in rows if row != first and not row[0].startswith("#")]
    return first if is_header(first, others, request) else None


def _token_rows(grid: Grid, layout: Layout, header: list[str] | None) -> tuple[Grid, Ints, Ints]:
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
    after_blank = np.flatnonzero(grid.line[1:] - grid.line[:-1] > 1) + 1
    dropped = np.flatnonzero(~kept)
    marks = docstarts - dropped.searchsorted(docstarts)
    breaks = np.concatenate([after_blank - dropped.searchsorted(after_blank), marks])
    return grid.take(kept) if len(dropped) else grid, breaks, marks


def _are_comments(hashed: Grid, layout: Layout) -> Bools:
    if layout.indexed:
        return np.ones(len(hashed.line), bool)
    if layout.tag_count:
        # '# text = vitamin B' ends in what could be a tag, but does not fit the columns.
        fits = hashed.width == layout.width
        last = hashed.column(-1)
        return ~_holds(last, is_tag) | (
            ~fits & (last.end - last.start == 1) & (last.first_bytes() != ord("O"))
        )
    if layout.width == 1:
        return (hashed.width > 1) | _holds(hashed.column(0), lambda field: " " in field)
    unfit: Bools = hashed.width != layout.width
    return unfit


def _docstarts(grid: Grid, layout: Layout, opening: Ints) -> Ints:
    rows = np.flatnonzero(opening == ord("-"))
    fields = grid.first[rows]
    if layout.indexed and b"-" in grid.fields.buffer:
        wide = np.flatnonzero(grid.width > 1)
        second = grid.first.take(wide) + 1
        dashed = np.frombuffer(grid.fields.buffer, np.uint8).take(grid.fields.start.take(second)) == ord("-")
        dashed &= opening.take(wide) != ord("#")
        rows, fields = np.append(rows, wide[dashed]), np.append(fields, second[dashed])
    candidates = grid.fields.take(fields)
    return np.sort(rows[np.append(candidates.find(DOCSTART), candidates.find(DOCSTART.lower()))])


def _unfit_rows(grid: Grid, layout: Layout, request: Request) -> Ints:
    """Rows may differ in their further columns, but never so that another column could be the tag."""
    uneven = np.flatnonzero(grid.width != layout.width)
    if not len(uneven):
        return uneven
    rows = grid.take(uneven)
    if request.role == "text":
        return uneven[rows.width <= layout.indexed] if layout.width > 2 else NO_INTS
    if layout.tag_count > 1 or not layout.has_tokens:
        return uneven
    last = rows.column(-1)
    unfit = (rows.width < 2 + layout.indexed) | ~_holds(
        last, lambda tag: tag == "O" or (is_tag(tag) and len(tag) > 1)
    )
    inner_start = rows.first + 1 + layout.indexed
    inner_end = np.maximum(rows.first + rows.width - 1, inner_start)
    has_tag = _holds(grid.fields.take(ranges(inner_start, inner_end)), is_tag_like)
    unfit[np.repeat(np.arange(len(uneven)), inner_end - inner_start)[has_tag]] = True
    return uneven[unfit]


def _row_problem(grid: Grid, row: int, layout: Layout, request: Request) -> Problem:
    fields = grid.row(row)
    count = int(grid.width[row])
    shape = f"the row {quoted(' '.join(fields))} has {counted(count, 'column')} where the others have {layout.width}"
    if count == layout.width - 1 and not is_tag_like(fields[-1]) and " " not in fields[-1]:
        cause = "its tag is empty or missing. Give every token a tag, 'O' if it is in no entity"
    elif any(field.startswith('"') and field.count('"') % 2 for field in fields) or fields[-1].endswith('"'):
        cause = 'a CSV library seems to have taken a " token for a quote. Read and write with quoting off'
    elif re.search(r" (O|[BI]-\S+)$", fields[-1]):
        cause = "it has spaces where they have tabs. Put a tab between all columns"
    elif count < layout.width:
        cause = "a tag or another field is missing. Give every row the same columns"
    elif is_tag_like(fields[-1]):
        cause = "it is unclear which is the tag. Give every row the same columns, and every token a row of its own"
    else:
        cause = why_malformed(fields[-1], request.scheme.classes if request.scheme else ())
    return Problem(request.name, int(grid.line[row]), f"{shape}: {cause}")


def _text(grid: Grid, layout: Layout, breaks: Ints, marks: Ints, request: Request) -> Text:
    size = len(grid.line)
    if layout.indexed and size and not ((breaks > 0) & (breaks < size)).any() and request.against is None:
        # Without blank lines, the index tells where sentences start.
        index = grid.column(0)
        breaks = index.find(index[0])
    starts = np.sort(np.concatenate([[0], breaks, [size]]), kind="stable")
    further = layout.further_columns if request.against is None else []
    return Text(
        sentence_starts=starts[changes(starts)],
        tokens=_padded(grid, int(layout.indexed), layout.tag_count) if layout.has_tokens else None,
        lines=grid.line,
        document_marks=marks,
        columns=tuple(_padded(grid, column, layout.tag_count) for column in further),
    )


def _padded(grid: Grid, column: int, tag_count: int) -> Strings:
    """A column before the tags, empty in rows that are too short to have it."""
    short = np.flatnonzero(grid.width <= column + tag_count)
    if len(short):
        grid = grid._replace(first=grid.first.copy())
        grid.first[short] -= column
    strings = grid.column(column)
    strings.end[short] = strings.start[short]
    return strings


def _holds(strings: Strings, test: Callable[[str], bool]) -> Bools:
    names, code = strings.coded()
    return np.array([test(name) for name in names], bool)[code]
