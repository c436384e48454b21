"""The one reader of column files. It finds the layout, holds every row to it, and says what it read."""

import numpy as np

from nerscore.arrays import NO_INTS, changes
from nerscore.corpus.parsed import ParsedFile
from nerscore.files.formats.columns.layout import Layout, find_layout, new_values, token_sample
from nerscore.files.formats.columns.row_faults import why_unfit, why_untagged
from nerscore.files.formats.columns.rows import TokenRows, token_rows, unfit_rows
from nerscore.files.formats.columns.separators import split_table
from nerscore.files.formats.columns.tag_columns import Choice, UnclearColumnError, choose_tags, has_misc_tags
from nerscore.files.options import ReadOptions
from nerscore.problems import MOST_PROBLEMS, Problem, Refusal, refusal
from nerscore.schemes.builtin import SCHEMES
from nerscore.text import Text


def read(data: bytes, options: ReadOptions) -> ParsedFile:
    table = split_table(data)
    layout = find_layout(table, options)
    rows = token_rows(table.grid, layout, options)
    if not len(rows.grid.line):
        raise refusal(options.name, None, "the file has no tokens, only comments or headings")
    first_line = int(rows.grid.line[0])
    if options.role != "text" and not layout.tags and not has_misc_tags(rows.grid, layout):
        if fault := why_untagged(token_sample(table)):
            raise refusal(options.name, first_line, fault)
        # What stands where the tags belong is refused row by row.
        layout = layout._replace(tags=(layout.width - 1,))
    rows, problems = _fitting_rows(rows, layout, options)
    try:
        choice = choose_tags(rows.grid, layout, options)
    except UnclearColumnError as error:
        raise Refusal([*problems, Problem(options.name, first_line, str(error))]) from None
    # Tags first: reading them takes the most memory, and the text's arrays would add to it.
    tags = [column.tags for column in choice.scored]
    text = _text(rows, layout, choice, options)
    parsed = ParsedFile(options.name, text, tags, problems=problems, layout=_describe(layout, choice))
    if parsed.text.format == "germeval" or len(choice.scored) == 2:
        parsed.scheme = SCHEMES["germeval"]
    if choice.warning:
        parsed.warn(choice.warning)
    if rows.is_double_spaced and options.against is None:
        parsed.warn("a blank line follows every row, so only the wider gaps are read as sentence breaks")
    return parsed


def _fitting_rows(rows: TokenRows, layout: Layout, options: ReadOptions) -> tuple[TokenRows, list[Problem]]:
    """The other rows go on to have their tags checked, so that all problems are told at once."""
    grid = rows.grid
    unfit = unfit_rows(grid, layout, options)
    if not len(unfit):
        return rows, []
    problems = [
        Problem(options.name, int(grid.line[row]), why_unfit(grid, row, layout))
        for row in unfit[:MOST_PROBLEMS].tolist()
    ]
    return TokenRows(grid.take(np.delete(np.arange(len(grid.line)), unfit)), NO_INTS, NO_INTS), problems


def _text(rows: TokenRows, layout: Layout, choice: Choice, options: ReadOptions) -> Text:
    grid, size = rows.grid, len(rows.grid.line)
    breaks = np.concatenate([rows.breaks, *(new_values(grid.padded_column(n)) for n in layout.sentences)])
    has_breaks = ((breaks > 0) & (breaks < size)).any()
    if layout.token_index is not None and size and not has_breaks and options.against is None:
        index = grid.padded_column(layout.token_index)
        breaks = index.find(index[0])
    starts = np.sort(np.concatenate([[0], breaks, [size]]), kind="stable")
    further = _further_columns(layout, choice) if options.against is None else []
    # A row may lack further columns, and its tag must not be taken for one.
    spare = int(layout.tags[-1:] == (layout.width - 1,))
    return Text(
        sentence_starts=starts[changes(starts)],
        tokens=None if layout.token is None else grid.padded_column(layout.token, spare),
        lines=grid.line.copy(),  # a view would keep the rows' other arrays in memory
        document_marks=rows.marks,
        columns=tuple(grid.padded_column(column, spare) for column in further),
        format=options.format or _format(layout, choice),
    )


def _further_columns(layout: Layout, choice: Choice) -> list[int]:
    """Those between the token and its tag. Later ones, such as links or annotators, give the labels away."""
    if layout.token is None:
        return []
    end = min((column.number for column in choice.scored), default=layout.width)
    taken = {*layout.sentences, *(column.number for column in choice.others)}
    return [column for column in range(layout.token + 1, end) if column not in taken]


def _format(layout: Layout, choice: Choice) -> str:
    if layout.token is None:
        return "tags"
    is_germeval_text = layout.token_index is not None and not choice.scored and not layout.headings
    return "germeval" if len(choice.scored) == 2 or is_germeval_text else "conll"


def _describe(layout: Layout, choice: Choice) -> str:
    """Such as "columns separated by tabs: tokens in column 1, tags in column 3 ('pred')"."""
    if layout.sentence_per_line:
        return "tags only, a sentence on each line"
    if layout.width == 1 and len(layout.headings) < 2:
        return "tags only, one on each line" if choice.scored else "tokens only, one on each line"
    parts = [f"sentences by {layout.column_name(column)}" for column in layout.sentences]
    parts.append("no tokens" if layout.token is None else f"tokens in {layout.column_name(layout.token)}")
    levels = ("outer tags", "inner tags") if len(choice.scored) == 2 else ("tags",)
    parts += [f"{level} in {column}" for level, column in zip(levels, choice.scored, strict=False)]
    unread = (
        f"; the tags in {' and '.join(map(str, choice.others[:8]))} are not read" if choice.others else ""
    )
    return f"columns separated by {layout.separator}: {', '.join(parts)}{unread}"
