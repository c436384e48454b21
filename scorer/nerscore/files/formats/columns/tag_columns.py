"""Which of the columns that hold tags are scored.

An option decides, then the scheme, then the header, and last the conventions of CoNLL and GermEval.
"""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nerscore.arrays import among
from nerscore.corpus.tags import Tags
from nerscore.files.formats.columns import headings as words
from nerscore.files.formats.columns.grid import Grid
from nerscore.files.formats.columns.headings import column_name, columns_called, names_prediction, says
from nerscore.files.formats.columns.layout import Layout
from nerscore.files.formats.columns.rows import tag_fields
from nerscore.files.formats.sample import most
from nerscore.files.inference import FEWEST_JUDGED, are_mostly
from nerscore.files.options import ReadOptions
from nerscore.grammar import OUTSIDE, is_tag_like
from nerscore.problems import counted, listed, quoted
from nerscore.schemes.builtin import CONTAINERS, SCHEMES, cnec_types
from nerscore.strings import Strings

_LAST_COLUMN_FORMATS = ("conll", "nametag-conll")
# The phrases of CoNLL-2000 and CoNLL-2003, in English and German.
_CHUNKS = ("NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP", "NC", "VC", "PC")
_SAMPLE = 64
_CHUNK_SAMPLE = 500
_MOST_KEYS = 8


class UnclearColumnError(Exception):
    """The cause and the fix. The reader adds the file and the line."""


class TagColumn:
    def __init__(self, number: int, heading: str, fields: Callable[[slice], Strings]) -> None:
        self.number = number
        # In CoNLL-U's MISC, the key before the tag.
        self.heading = heading
        # The fields of a stretch of rows.
        self.fields = fields

    @cached_property
    def tags(self) -> Tags:
        return Tags.from_strings(self.fields(slice(None)))

    @cached_property
    def classes(self) -> dict[str, int]:
        return self.tags.class_counts()

    def holds_chunks(self) -> bool:
        """Nearly every token is in a chunk, so the first rows tell."""
        return are_mostly(Tags.from_strings(self.fields(slice(_CHUNK_SAMPLE))).class_counts(), _CHUNKS)

    def __str__(self) -> str:
        return column_name(self.number, self.heading)


class Choice(NamedTuple):
    # One column, or those of the outer and the inner level, or none in a text without labels.
    scored: list[TagColumn]
    others: list[TagColumn]
    warning: str = ""


def choose_tags(grid: Grid, layout: Layout, options: ReadOptions) -> Choice:
    columns, scheme = _tag_columns(grid, layout, options), options.scheme
    rest = [column for column in columns[:-1] if not column.holds_chunks()] + columns[-1:]
    rest = _by_headings(rest, options)
    warning = ""
    if options.column:
        scored = _with_inner(_named_column(options.column, columns, grid, layout, options), columns, options)
    elif scheme and scheme.column and (named := _find_by_name(scheme.column, columns, layout)):
        if options.role != "text" and (len(named) > 1 or _is_the_other_side(named[0], rest, options)):
            raise _unclear(list(dict.fromkeys([*named, *rest])), options)
        scored = _with_inner(named[0], columns, options)
    elif len(rest) < 2 or options.format in _LAST_COLUMN_FORMATS:
        scored = rest[-1:]
    elif options.format == "germeval" or (scheme.has_levels if scheme else _are_germeval(rest, layout)):
        scored = _levels(rest, options)
        if scheme and not scheme.has_levels and scored.pop().classes:
            warning = "only the outer level is read, because the scheme has no inner one"
    else:
        scored = rest[-1:]
        if options.role != "text" and _is_last_in_doubt(rest, layout, options):
            warning = "rows have several tag columns. Only the last is read"
    return Choice(scored, [column for column in columns if column not in scored], warning)


def has_misc_tags(grid: Grid, layout: Layout) -> bool:
    return bool(_misc_columns(grid, layout))


def _column_at(grid: Grid, layout: Layout, number: int) -> TagColumn:
    return TagColumn(number, layout.heading(number), lambda rows: tag_fields(grid.take(rows), layout, number))


def _tag_columns(grid: Grid, layout: Layout, options: ReadOptions) -> list[TagColumn]:
    """The layout's, and those that a sample does not show. Failing all these, the keys of CoNLL-U's MISC."""
    numbers = set(layout.tags)
    classes = (options.scheme or SCHEMES["germeval"]).classes
    for number in range((layout.token or 0) + 1, max(layout.width, len(layout.headings))):
        if number not in numbers and _holds_sparse_tags(grid.padded_column(number), classes):
            numbers.add(number)
    # Whatever a run has under 'prediction' must be judged, or the gold's tags beside it would be scored.
    predicted = [number for number, heading in enumerate(layout.headings) if names_prediction(heading)]
    if options.role == "run" and numbers.isdisjoint(predicted):
        numbers.update(predicted)
    return [_column_at(grid, layout, number) for number in sorted(numbers)] or _misc_columns(grid, layout)


def _holds_sparse_tags(column: Strings, classes: Sequence[str]) -> bool:
    """Whether a column holds tags, with '_' or nothing where O belongs."""
    long = np.flatnonzero(column.end - column.start > 1)
    fields = [column[row] for row in long[:: len(long) // _SAMPLE + 1].tolist()]
    return most(lambda field: is_tag_like(field) or field in classes, fields)


def _misc_columns(grid: Grid, layout: Layout) -> list[TagColumn]:
    """One for each key that has tags, as in 'SpaceAfter=No|name=B-PER'. A word without the key is O."""
    if layout.token_index is None or layout.token == layout.width - 1:
        return []
    number = layout.width - 1
    # A line for each row, with '|' before each key. In blocks, so that a large file's lists stay short.
    texts = [
        f"|{block.joined().decode()}".replace("\0", "\n|").removesuffix("|")
        for _, block in grid.padded_column(number).blocks()
    ]
    keys = {key for text in texts for key in re.findall(r"\|([^|=\n]++)=(?:O[|\n]|[BIESLUM]-)", text)}
    found = {key: _tags_under(key, texts) for key in sorted(keys)[:_MOST_KEYS]}
    return [TagColumn(number, key, tags.take) for key, tags in found.items() if tags is not None]


def _tags_under(key: str, texts: list[str]) -> Strings | None:
    """Each row's value for a key of MISC, or None if the values are no tags."""
    # A value ends at the next key, so it may be a stack of tags.
    pattern = re.compile(rf"(?m)^(?:.*\|{re.escape(key)}=(.*?)(?:\|[^|=\n]++=|$)|\|)")
    seen: set[str] = set()
    pieces = []
    for text in texts:
        values = pattern.findall(text)
        seen.update(values)
        pieces.append("\0".join([value or OUTSIDE for value in values]).encode() + b"\0")
    return Strings.from_joined(b"".join(pieces)) if most(is_tag_like, list(seen - {""})) else None


def _find_by_name(name: str | int, columns: list[TagColumn], layout: Layout) -> list[TagColumn]:
    numbers = columns_called(name, [layout.heading(number) for number in range(layout.width)])
    return [column for column in columns if column.number in numbers or column.heading == name]


def _named_column(
    name: str | int, columns: list[TagColumn], grid: Grid, layout: Layout, options: ReadOptions
) -> TagColumn:
    every = [_column_at(grid, layout, number) for number in range(layout.width) if number != layout.token]
    named = _find_by_name(name, columns, layout) or _find_by_name(name, every, layout)
    if len(named) > 1:
        raise _unclear(named, options)
    if not named:
        headed = f", headed {listed(layout.headings)}" if layout.headings else " and no header"
        raise UnclearColumnError(
            f"there is no tag column {quoted(str(name))}. The file has {counted(layout.width, 'column')}"
            f"{headed}, with tags in {_name_columns(columns)}. Name one with {options.column_option}"
        )
    return named[0]


def _with_inner(outer: TagColumn, columns: list[TagColumn], options: ReadOptions) -> list[TagColumn]:
    """Under two levels a named column is the outer one, and tags of the same side after it are the inner."""
    after = [
        column for column in columns if column.number == outer.number + 1 and _side(column) == _side(outer)
    ]
    has_levels = options.scheme.has_levels if options.scheme else options.format == "germeval"
    return [outer, *after] if has_levels else [outer]


def _side(column: TagColumn) -> str | None:
    if says(column.heading, words.PREDICTION):
        return "run"
    return "gold" if says(column.heading, words.GOLD) else None


def _by_headings(columns: list[TagColumn], options: ReadOptions) -> list[TagColumn]:
    """The columns headed as the file's own side, or else those not headed as the other's, or else all."""
    own = [column for column in columns if _side(column) == options.role]
    return own or [column for column in columns if _side(column) is None] or columns


def _is_the_other_side(named: TagColumn, headed: list[TagColumn], options: ReadOptions) -> bool:
    """A run that adds its column to the gold's file leaves the gold's tags where the scheme points."""
    return options.role == "run" and named not in headed and (_side(named), _side(headed[0])) != (None, None)


def _are_germeval(columns: list[TagColumn], layout: Layout) -> bool:
    filled = [column.classes for column in columns if column.classes]
    if not all(are_mostly(classes, SCHEMES["germeval"].classes) for classes in filled):
        return False
    if layout.token_index is not None or layout.token is None:
        return True
    # CoNLL's gold beside a prediction has MISC, which GermEval lacks.
    return bool(columns[0].classes) and "MISC" not in columns[0].classes


def _levels(columns: list[TagColumn], options: ReadOptions) -> list[TagColumn]:
    if len(columns) not in (2, 4) and options.role != "text":
        raise UnclearColumnError(
            f"rows have {len(columns)} tag columns. GermEval files have one (outer), two (outer and inner) "
            f"or four (gold, then run). Remove the others, or name the outer one with {options.column_option}"
        )
    levels = columns[-2:] if options.role == "run" else columns[:2]
    return sorted(levels, key=lambda column: says(column.heading, words.INNER))


def _is_last_in_doubt(columns: list[TagColumn], layout: Layout, options: ReadOptions) -> bool:
    """By CoNLL's convention the last column is read. Refuses where another is as likely to be meant."""
    *others, last = columns
    scheme, stack = options.scheme, "join each row's tags with '|', outermost first, as in 'B-P|B-pf'"
    if _are_cnec_depths(others[-1], last):
        raise UnclearColumnError(f"the tag columns look like CNEC's depths. To have all read, {stack}")
    rivals = [column for column in others if column.classes]
    if rivals and scheme and scheme.nests and not scheme.is_cnec:
        raise _unclear(columns, options, f". If they are levels of nesting, {stack}")
    # The convention is for a row's last field, in a file that nothing else describes.
    if last.number < layout.width - 1 or last.heading or (scheme and scheme.column):
        raise _unclear(columns, options)
    alike = [rival for rival in rivals if not last.classes or rival.classes.keys() & last.classes.keys()]
    # In a run the column before the last is usually the gold. An outer level would have far more entities.
    if options.role == "run":
        rivals = alike = [rival for rival in alike if 4 * len(last.tags.at) < len(rival.tags.at)]
    is_beside = others[-1].number == last.number - 1
    if is_beside and ((rivals and scheme is None) or (alike and layout.token_index is not None)):
        raise _unclear(columns, options, ". If they are an outer and an inner level, name a two-level scheme")
    return bool(rivals)


def _are_cnec_depths(before: TagColumn, last: TagColumn) -> bool:
    """A prediction would mostly repeat the gold beside it, and somewhere reach outside its entities."""
    outer, inner = before.tags, last.tags
    if (
        len(inner.at) < FEWEST_JUDGED
        or not are_mostly(last.classes, cnec_types())
        or not among(inner.at, outer.at).all()
    ):
        return False
    around = np.array(outer.names, object)[outer.code[outer.at.searchsorted(inner.at)]]
    repeated = int(np.count_nonzero(around == np.array(inner.names, object)[inner.code]))
    return are_mostly(before.classes, {*cnec_types(), *CONTAINERS}) and 2 * repeated < len(inner.at)


def _unclear(columns: list[TagColumn], options: ReadOptions, otherwise: str = "") -> UnclearColumnError:
    cause = f"there are tags in {_name_columns(columns)}, and it is unclear which to score"
    return UnclearColumnError(f"{cause}. Name it with {options.column_option}{otherwise}")


def _name_columns(columns: list[TagColumn]) -> str:
    return " and ".join(map(str, columns[:8]))
