"""Which rows of a column file are tokens, which are comments or boundaries, and which do not fit."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nerscore.arrays import NO_INTS, Bools, Ints, offsets, ranges
from nerscore.files.formats.columns.grid import Grid
from nerscore.files.formats.columns.layout import Layout, is_docstart, is_index
from nerscore.files.formats.columns.separators import CSV_SEPARATORS
from nerscore.files.options import ReadOptions
from nerscore.grammar import clean_label, is_plain_tag, is_tag, is_tag_like
from nerscore.strings import Strings

CONLLU_WIDTH = 10
# A gold with fewer rows than this may have sentences of one token each.
_FEWEST_SPACED = 5


class TokenRows(NamedTuple):
    grid: Grid
    # The number of tokens before each blank line or -DOCSTART- row, and before each -DOCSTART- row.
    breaks: Ints
    marks: Ints
    is_double_spaced: bool = False


def token_rows(grid: Grid, layout: Layout, options: ReadOptions) -> TokenRows:
    opening = np.frombuffer(grid.fields.buffer, np.uint8).take(grid.fields.start.take(grid.first))
    hashed = np.flatnonzero(opening == ord("#"))
    if layout.sentence_per_line:
        return _row_per_field(grid.take(opening != ord("#")))
    grid = _join_spaced_classes(grid, layout)
    kept = np.ones(len(grid.line), bool)
    kept[hashed[_are_comments(grid, hashed, layout)]] = False
    if layout.headings:
        kept[kept] = ~grid.take(kept).repeats_first()
    if layout.token_index == 0 and layout.width >= CONLLU_WIDTH:
        # CoNLL-U's rows for a contraction ('1-2') and for an empty node ('8.1') are not words.
        kept &= ~which_pass(grid.column(0), re.compile(r"\d+(-\d+|\.[1-9]\d*)").fullmatch)
    docstarts = _docstarts(grid, layout, opening)
    kept[docstarts] = False
    spacing = _line_spacing(grid, options)
    after_blank = np.flatnonzero(grid.line[1:] - grid.line[:-1] > spacing) + 1
    dropped = np.flatnonzero(~kept)
    marks = docstarts - dropped.searchsorted(docstarts)
    breaks = np.concatenate([after_blank - dropped.searchsorted(after_blank), marks])
    return TokenRows(grid.take(kept) if len(dropped) else grid, breaks, marks, spacing > 1)


def tag_fields(grid: Grid, layout: Layout, column: int) -> Strings:
    """A tag column. In a row of another width, a tag at the row's end stands for the only one."""
    uneven = np.flatnonzero(grid.width != layout.width)
    if not len(uneven) and column < layout.width:
        return grid.column(column)
    fields = grid.padded_column(column)
    if layout.tags == (column,):
        last = grid.take(uneven).column(-1)
        moved = which_pass(last, lambda field: is_tag(clean_label(field)))
        fields.start[uneven[moved]], fields.end[uneven[moved]] = last.start[moved], last.end[moved]
    return fields


def unfit_rows(grid: Grid, layout: Layout, options: ReadOptions) -> Ints:
    """Rows may differ in their further columns, but never so that another column could be the tag."""
    uneven = np.flatnonzero(grid.width != layout.width)
    if not len(uneven):
        return uneven
    rows = grid.take(uneven)
    if options.role == "text":
        return (
            NO_INTS
            if layout.token_index is None
            else uneven[~which_pass(rows.padded_column(layout.token_index), is_index)]
        )
    if layout.token is None or (len(layout.tags) > 1 and layout.tags[-1] == layout.width - 1):
        return uneven
    if not layout.tags:
        return uneven[rows.width < layout.width - 1]
    unfit = rows.width <= layout.token + (layout.token < layout.tags[0])
    for column in layout.tags:
        unfit |= ~which_pass(tag_fields(rows, layout, column), is_plain_tag)
    first = np.minimum(rows.first + layout.token + 1, rows.first + rows.width)
    is_alike = which_pass(grid.fields.take(ranges(first, rows.first + rows.width)), is_tag_like)
    row_of_field = np.repeat(np.arange(len(uneven)), rows.first + rows.width - first)
    unfit |= np.bincount(row_of_field[is_alike], minlength=len(uneven)) > len(layout.tags)
    # '# text = die U-Bahn' ends in a valid tag, and would pass for a token with further columns.
    is_suspect = rows.column(0).first_bytes() == ord("#")
    if layout.separator == "spaces" and layout.tags[-1] == layout.width - 1:
        is_suspect |= ~which_pass(rows.column(-1), is_tag)
    elif layout.separator in CSV_SEPARATORS:
        is_suspect |= rows.width > len(layout.headings)
    unfit |= is_suspect & (rows.width > layout.width)
    return uneven.compress(unfit)


def which_pass(strings: Strings, test: Callable[[str], object]) -> Bools:
    """Which strings pass a test, which is run once for each distinct one."""
    names, code = strings.coded()
    return np.array([bool(test(name)) for name in names], bool)[code]


def _row_per_field(lines: Grid) -> TokenRows:
    first = ranges(lines.first, lines.first + lines.width)
    grid = Grid(lines.fields, np.repeat(lines.line, lines.width), first, np.ones(len(first), np.int8))
    return TokenRows(grid, offsets(lines.width), NO_INTS)


def _join_spaced_classes(grid: Grid, layout: Layout) -> Grid:
    """Where spaces part the columns and the tag is last, 'B-Company Name' is one field."""
    if layout.separator != "spaces" or layout.tags[-1:] != (layout.width - 1,):
        return grid
    wide = np.flatnonzero(grid.width > layout.width)
    if not len(wide):
        return grid
    tag, last = grid.first[wide] + layout.width - 1, grid.first[wide] + grid.width[wide] - 1
    joined = Strings(grid.fields.buffer, grid.fields.start[tag], grid.fields.end[last])
    spaced = which_pass(joined, lambda tag: re.fullmatch(r"\w-\S+( (?!\w-)[^\s\d_]+)+", tag) and is_tag(tag))
    end, width = grid.fields.end.copy(), grid.width.copy()
    end[tag[spaced]], width[wide[spaced]] = joined.end[spaced], layout.width
    return grid._replace(fields=Strings(joined.buffer, grid.fields.start, end), width=width)


def _line_spacing(grid: Grid, options: ReadOptions) -> int:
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


def _are_comments(grid: Grid, hashed: Ints, layout: Layout) -> Bools:
    """Which of the rows that start with '#' are comments, and not tokens such as hashtags."""
    # Under a header, a row may start with a spreadsheet's '#N/A'.
    if (
        not len(hashed)
        or layout.token is None
        or (layout.token > 0 and not (layout.headings and layout.tags))
    ):
        return np.ones(len(hashed), bool)
    rows = grid.take(hashed)
    first, fits = rows.column(0), rows.width == layout.width
    second_byte = np.frombuffer(first.buffer, np.uint8).take(first.start + 1)
    is_hashtag = (first.end - first.start > 1) & (second_byte != ord(" "))
    in_sentence = (hashed > 0) & (grid.line[hashed - 1] == rows.line - 1)
    if layout.tags:
        return ~_are_tagged_tokens(rows, is_hashtag, in_sentence, layout)
    comments: Bools = rows.width != layout.width
    comments[fits] = which_pass(first.take(fits), _has_space)
    if layout.separator == "spaces":  # '# id 7 domain=en' may have as many fields as a row
        comments |= (
            ~is_hashtag & ~in_sentence & which_pass(rows.padded_column(1), re.compile("[a-z]{2}").match)
        )
    return comments


def _are_tagged_tokens(rows: Grid, is_hashtag: Bools, in_sentence: Bools, layout: Layout) -> Bools:
    """A mistyped or missing tag must be refused, so its row must not pass for a comment."""
    tags, fits = tag_fields(rows, layout, layout.tags[-1]), rows.width == layout.width
    # '# text = vitamin B' ends in what could be a tag, but does not fit the columns.
    is_token = which_pass(rows.column(-1), lambda field: is_plain_tag(clean_label(field)))
    is_token[fits] |= which_pass(tags.take(fits), lambda field: is_tag_like(clean_label(field)))
    unsure = is_hashtag & ~is_token & (fits | (in_sentence & (rows.width < layout.width)))
    if unsure.any():
        is_prose = which_pass(rows.column(0).take(unsure), _has_space)
        if layout.separator == "spaces":  # '#begin document'
            is_prose |= ~in_sentence[unsure] & which_pass(tags.take(unsure), str.islower)
        is_token[unsure] = ~is_prose
    return is_token


def _has_space(field: str) -> bool:
    return " " in field


def _docstarts(grid: Grid, layout: Layout, opening: Ints) -> Ints:
    """The rows that have -DOCSTART- first, or in the token's column."""
    rows = np.flatnonzero(opening == ord("-"))
    fields = grid.first[rows]
    if layout.token:
        starts = grid.fields.start.take(np.add(grid.first, layout.token, dtype=np.intp), mode="clip")
        dashed = np.flatnonzero(np.frombuffer(grid.fields.buffer, np.uint8).take(starts) == ord("-"))
        dashed = dashed[(grid.width[dashed] > layout.token) & (opening[dashed] != ord("#"))]
        rows, fields = np.append(rows, dashed), np.append(fields, grid.first[dashed] + layout.token)
    return np.sort(rows[which_pass(grid.fields.take(fields), is_docstart)])
