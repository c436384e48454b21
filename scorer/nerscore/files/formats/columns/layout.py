"""Which column of a file is which. It is judged from a sample, and the reader holds every row to it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nerscore.arrays import Ints
from nerscore.files.formats.columns import headings as words
from nerscore.files.formats.columns.grid import Grid
from nerscore.files.formats.columns.headings import columns_called, is_header, name_count, names_tokens, says
from nerscore.files.formats.columns.separators import DOCSTART, Separator, SplitFile, fields_of
from nerscore.files.formats.sample import most, next_line
from nerscore.files.inference import FEWEST_JUDGED
from nerscore.files.options import ReadOptions
from nerscore.grammar import PREFIXES, is_plain_tag, is_tag, is_tag_like
from nerscore.strings import Strings

Row = list[str]

# In fewer rows than this, every token may be a number.
_FEWEST_NUMBERS = 10
_LONGEST_INDEX = 12
# GermEval's gold and run side by side.
_MOST_TAG_COLUMNS = 4


class Layout(NamedTuple):
    """Columns count from 0."""

    separator: Separator
    # The number of columns in most rows.
    width: int
    # One for each column, if the file has a header.
    headings: tuple[str, ...] = ()
    # The column that numbers the tokens, and those that number the sentences or documents.
    token_index: int | None = None
    sentences: tuple[int, ...] = ()
    token: int | None = None
    # Every column that holds tags. `choose_tags` says which of them are scored.
    tags: tuple[int, ...] = ()
    # Whether each line is not a row, but the tags of one sentence.
    sentence_per_line: bool = False

    def heading(self, column: int) -> str:
        return self.headings[column] if column < len(self.headings) else ""

    def column_name(self, column: int) -> str:
        return words.column_name(column, self.heading(column))


def find_layout(table: SplitFile, options: ReadOptions) -> Layout:
    separator, grid, rows = table.separator, table.grid, token_sample(table)
    header = _header(table, rows, options)
    rows = [row for row in rows if not header or row[-1] != header[-1]] or [["", "O"]]
    if not header and _has_sentence_per_line(rows, table, options):
        return Layout(separator, 1, tags=(0,), sentence_per_line=True)
    width = _usual_width(rows, separator)
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    # R and pandas leave the first column, which numbers the rows, without a heading.
    headings = ("",) * (width - len(header)) + tuple(header) if header else ()
    layout = Layout(separator, width, headings)
    tags = _tag_columns(columns, layout, options)
    if _has_tags_only(columns, layout, tags, options):
        return layout._replace(tags=tuple(range(width)) if tags else ())
    layout = _with_token(columns, layout, tags, grid)
    tags = [column for column in tags if column not in (layout.token, layout.token_index, *layout.sentences)]
    return layout._replace(tags=tuple(tags))


def token_sample(table: SplitFile) -> list[Row]:
    """The sample without comments and -DOCSTART- rows."""
    rows = [row for row in table.sample if not any(map(is_docstart, row[:2]))]
    uncommented = [row for row in rows if not row[0].startswith("#")]
    return uncommented or [row for row in rows if is_tag(row[-1])] or rows


def is_docstart(field: str) -> bool:
    """The row is often pasted into a file with tabs, spaces and all."""
    return field.startswith("-") and field.partition(" ")[0].upper() == DOCSTART


def is_index(field: str) -> bool:
    """pandas writes '1.0' in a column that has gaps."""
    digits = field.removesuffix(".0")
    return digits.isascii() and digits.isdecimal() and len(digits) <= _LONGEST_INDEX


def counts_up(fields: Sequence[str]) -> bool:
    """Whether a column numbers its rows: a column of years does not."""
    numbers = [int(float(field)) for field in fields if is_index(field)]
    steps = list(pairwise([-1, *numbers]))
    return 2 * len(numbers) > len(fields) and most(lambda step: step[1] in (0, 1, step[0] + 1), steps)


def new_values(column: Strings) -> Ints:
    """The rows after the first whose field is filled and differs from the one above it."""
    changed = column.take(slice(1, None)).differing(column.take(slice(-1))) + 1
    return changed[column.end[changed] > column.start[changed]]


def _header(table: SplitFile, rows: list[Row], options: ReadOptions) -> Row:
    """The first row that is no comment, if it holds column names."""
    first, position = ["#"], 0
    while first[0].startswith("#") and not is_tag(first[-1]):
        line, position = next_line(table.data, position)
        first = fields_of(line.decode(errors="replace"), table.separator == "spaces")
    others = [row for row in rows if row != first]
    if table.separator == "spaces":  # 'Sentence #' is one heading
        first = [field for field in first if field != "#" or not is_header(first)]
    named = options.column or (options.scheme and options.scheme.column)
    if options.role == "text" and not most(lambda row: any(map(is_plain_tag, row)), others):
        is_numbered = counts_up([row[0] for row in others])
        return first if is_header(first) and (name_count(first) > 1 or is_numbered) else []
    if len(first) == 1 and not most(lambda row: len(row) == 1, others):
        return []
    is_named = isinstance(named, str) and not named.isdigit() and bool(columns_called(named, first))
    return first if is_header(first) or (is_named and not any(map(is_tag, first))) else []


def _has_sentence_per_line(rows: list[Row], table: SplitFile, options: ReadOptions) -> bool:
    if options.format not in (None, "tags") or not most(lambda row: all(map(is_tag_like, row)), rows):
        return False
    gold = options.against
    if gold is not None and gold.size > len(table.grid.line) == gold.sentence_count:
        return True
    [(width, count)] = Counter(map(len, rows)).most_common(1)
    are_columns = width <= _MOST_TAG_COLUMNS and 4 * count >= 3 * len(rows)
    if gold is None and table.separator == "spaces" and len(rows) < FEWEST_JUDGED:
        # A few sentences may have one length by chance. Levels come in twos, and no entity runs across them.
        runs_across = any(a[:2] == "B-" and b == f"I{a[1:]}" for row in rows for a, b in pairwise(row))
        are_columns = are_columns and len(rows) > 1 and width % 2 == 0 and not runs_across
    return not are_columns and most(lambda row: len(row) > 1 and is_plain_tag(row[0]), rows)


def _usual_width(rows: list[Row], separator: Separator) -> int:
    """Rows with a tag decide. Among spaces, those that end in it do: the others may have 'B-Work of Art'."""
    rows = [row for row in rows if any(map(is_plain_tag, row))] or rows
    ending_in_tags = [row for row in rows if is_tag(row[-1])]
    is_spaced = separator == "spaces" and 4 * len(ending_in_tags) >= len(rows)
    widths = Counter(map(len, ending_in_tags if is_spaced else rows))
    return max(widths, key=lambda width: (widths[width], width))


def _tag_columns(columns: Sequence[Sequence[str]], layout: Layout, options: ReadOptions) -> list[int]:
    classes = options.scheme.classes if options.scheme else ()

    def holds_tags(fields: Sequence[str]) -> bool:
        # A column of lone letters or zeros alone is more likely parts of speech, or numbers.
        alike = [field for field in fields if is_tag_like(field) or field in classes]
        return 2 * len(alike) > len(fields) and any(field == "O" or len(field) > 1 for field in alike)

    found = [column for column, fields in enumerate(columns) if holds_tags(fields)]
    last = layout.width - 1
    if last not in found and _may_be_labels(columns[last], layout, options):
        found.append(last)
    return found


def _may_be_labels(last: Sequence[str], layout: Layout, options: ReadOptions) -> bool:
    """Faulty labels in the last column must be refused, or the gold's tags before them would be read."""
    if options.role == "text":
        return layout.width > 1 and most(is_tag, last)
    if layout.width < 3 or says(layout.heading(layout.width - 1), words.SCORE | words.SENTENCE):
        return most(is_tag_like, last) and layout.width < 3
    [(commonest, count)] = Counter(last).most_common(1)
    are_ids = options.role == "run" and commonest.isdigit() and 2 * count > len(last)
    return are_ids or most(is_tag_like, last) or 5 * sum(map(is_plain_tag, last)) > len(last)


def _has_tags_only(
    columns: Sequence[Sequence[str]], layout: Layout, tags: list[int], options: ReadOptions
) -> bool:
    if layout.width == 1:
        return options.role != "text" or bool(tags)
    if options.format is not None or len(tags) < layout.width:
        return options.format == "tags"
    if layout.headings:
        return not any(names_tokens(heading, words.TOKEN) for heading in layout.headings)
    # Only levels give a file without a header several columns. They have no bare prefixes, so 'I' is a token.
    has_levels = options.scheme is None or options.scheme.has_levels
    starts_with_tags = most(lambda field: is_tag_like(field) and field not in PREFIXES, columns[0])
    return has_levels and layout.width in (2, 4) and starts_with_tags


def _with_token(columns: Sequence[Sequence[str]], layout: Layout, tags: list[int], grid: Grid) -> Layout:
    """The token's column is the one so headed, or else the first that holds neither numbers nor tags."""
    headings = layout.headings[: layout.width]
    named = [
        column
        for meaning in (words.TOKEN, words.TEXT)
        for column, heading in enumerate(headings)
        if names_tokens(heading, meaning)
    ]
    sentences = [n for n, heading in enumerate(headings) if says(heading, words.SENTENCE) and n not in tags]
    # Before a last column of tags, a token such as 'O' is no tag. Nor is the 1 in '1 O O' an index.
    ends_in_tags = layout.width - 1 in tags
    free = [n for n in range(layout.width - ends_in_tags) if n not in tags or (ends_in_tags and not headings)]
    index, token = None, named[0] if named else None
    for column in free:
        fields, later = columns[column], [n for n in free if n > column]
        has_room = len(later) > 1 or (len(later) == 1 and later[0] not in tags)
        if column == token:
            break
        if column in sentences:
            continue
        if has_room and _numbers_sentences(fields, grid, column, layout):
            sentences.append(column)
        elif counts_up(fields) and (has_room or headings):
            index = column
        elif token is None and not (has_room and _are_numbers(fields)):
            token = column
            break
    if token is None and not headings:
        token = 0
    if not sentences and not headings and grid.line[-1] - grid.line[0] < len(grid.line):
        # With no blank lines either, numbers after the token are the only breaks there are.
        later = [n for n in range((token or 0) + 1, layout.width) if _never_falls(columns[n])]
        sentences = [n for n in later if _numbers_sentences(columns[n], grid, n, layout)]
    return layout._replace(token_index=index, sentences=tuple(sorted(sentences)), token=token)


def _never_falls(fields: Sequence[str]) -> bool:
    numbers = [int(field) for field in fields if field.isdecimal() and is_index(field)]
    return len(numbers) == len(fields) and numbers == sorted(numbers) and numbers[0] < numbers[-1]


def _are_numbers(fields: Sequence[str]) -> bool:
    """Such as offsets, or ids like '3-12'."""
    return len(fields) >= _FEWEST_NUMBERS and all(re.fullmatch(r"\d[\d._:-]*", field) for field in fields)


def _numbers_sentences(fields: Sequence[str], grid: Grid, column: int, layout: Layout) -> bool:
    """Whether a column has an id such as '7' or 'Sentence: 7' in all rows of a sentence, or in its first."""
    repeats = sum(field in ("", above) for above, field in pairwise(fields))
    if 3 * repeats < len(fields) or not fields[0] or not all(re.search(r"\d|^$", field) for field in fields):
        return False
    rows = grid.take((grid.width == layout.width) & (grid.column(0).first_bytes() != ord("#")))
    ids = rows.column(column).take(slice(bool(layout.headings), None))
    repeated = ids.take(np.delete(np.arange(len(ids)), new_values(ids)))
    # Where sentences have one token, an index repeats too, but only its first number.
    return fields[0] not in ("0", "1") or len(repeated.find(fields[0])) < len(repeated)
