"""The one reader of column files: GermEval TSV, CoNLL, NameTag CoNLL, tags only and rows of text."""

import numpy as np

from nerscore.arrays import NO_INTS, Ints, changes
from nerscore.corpus.parsed import ParsedFile
from nerscore.files.formats import hipe
from nerscore.files.formats.grid import Grid, split, unquoted
from nerscore.files.formats.layout import (
    Layout,
    fields_of,
    is_header,
    is_quoted,
    layout_of,
    splits_on_spaces,
)
from nerscore.files.formats.rows import line_spacing, row_problem, token_rows, unfit_rows
from nerscore.files.formats.sample import next_line, sampled_lines
from nerscore.files.formats.tag_columns import choose_tags, holds_sparse_tags
from nerscore.files.formats.untagged import why_untagged
from nerscore.files.options import ReadOptions
from nerscore.grammar import is_tag
from nerscore.problems import MOST_PROBLEMS, refusal
from nerscore.schemes.builtin import GERMEVAL
from nerscore.strings import Strings
from nerscore.text import Text


def read(data: bytes, options: ReadOptions) -> ParsedFile:
    if options.format == "hipe" or hipe.is_hipe(data):
        return hipe.read(data, options)
    lines = sampled_lines(data)
    on_spaces = splits_on_spaces(lines)
    rows = [fields_of(line, on_spaces) for line in lines]
    if is_quoted(rows):
        data = unquoted(data, on_spaces=on_spaces)
        rows = [fields_of(line, on_spaces) for line in sampled_lines(data)]
    header = _header(data, rows, on_spaces, options)
    rows = [row for row in rows if row != header]
    layout = layout_of(rows, options)
    grid = split(data, on_spaces=on_spaces)
    spacing = line_spacing(grid, options)
    grid, breaks, marks = token_rows(grid, layout, header, spacing)
    if not len(grid.line):
        raise refusal(options.name, None, "the file has no tokens, only comments or headings")
    if options.role != "text" and (
        fault := why_untagged([row for row in rows if not row[0].startswith("#")])
    ):
        raise refusal(options.name, int(grid.line[0]), fault)
    unfit = unfit_rows(grid, layout, options)
    problems = [row_problem(grid, row, layout, options) for row in unfit[:MOST_PROBLEMS].tolist()]
    if len(unfit):
        # The other rows go on to have their tags checked, so that all problems are told at once.
        grid = grid.take(np.delete(np.arange(len(grid.line)), unfit))
        breaks, marks = NO_INTS, NO_INTS
    parsed = ParsedFile(options.name, _text(grid, layout, breaks, marks, options), problems=problems)
    if spacing > 1 and options.against is None:
        parsed.warn("a blank line follows every row, so only the wider gaps are read as sentence breaks")
    if layout.indexed and not layout.tag_count:
        parsed.scheme = GERMEVAL
    if layout.tag_count:
        choose_tags(parsed, grid, layout, header, options)
    return parsed


def _header(data: bytes, rows: list[list[str]], on_spaces: bool, options: ReadOptions) -> list[str] | None:
    line, position = next_line(data, 0)
    while line.startswith(b"#") and not is_tag(fields_of(line.decode(errors="replace"), on_spaces)[-1]):
        line, position = next_line(data, position)
    first = fields_of(line.decode(errors="replace"), on_spaces)
    others = [row for row in rows if row != first and not row[0].startswith("#")]
    return first if is_header(first, others, options) else None


def _text(grid: Grid, layout: Layout, breaks: Ints, marks: Ints, options: ReadOptions) -> Text:
    size = len(grid.line)
    if layout.indexed and size and not ((breaks > 0) & (breaks < size)).any() and options.against is None:
        breaks = _breaks_by_index(grid.column(0))
    starts = np.sort(np.concatenate([[0], breaks, [size]]), kind="stable")
    kept = layout.further_columns if options.against is None else []
    further = [_padded(grid, column, layout.tag_count) for column in kept]
    return Text(
        sentence_starts=starts[changes(starts)],
        tokens=_padded(grid, int(layout.indexed), layout.tag_count) if layout.has_tokens else None,
        lines=grid.line,
        document_marks=marks,
        columns=tuple(column for column in further if not holds_sparse_tags(column)),
    )


def _breaks_by_index(index: Strings) -> Ints:
    """Without blank lines, a sentence starts where the token's number restarts or the sentence's changes."""
    changed = index.take(slice(1, None)).differing(index.take(slice(-1))) + 1
    restarts = index.find(index[0])
    numbers_sentences = 0 < 2 * len(changed) < len(index) and restarts[-1] < changed[0]
    return changed if numbers_sentences else restarts


def _padded(grid: Grid, column: int, tag_count: int) -> Strings:
    """A column before the tags, empty in rows that are too short to have it."""
    short = np.flatnonzero(grid.width <= column + tag_count)
    if len(short):
        grid = grid._replace(first=grid.first.copy())
        grid.first[short] -= column
    strings = grid.column(column)
    strings.end[short] = strings.start[short]
    return strings
