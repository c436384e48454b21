"""Which of a file's trailing tag columns are the ones to score."""

import re
from collections.abc import Callable
from functools import cache

import numpy as np

from nerscore.arrays import among
from nerscore.corpus.parsed import ParsedFile
from nerscore.corpus.tags import Tags
from nerscore.files.formats.grid import Grid
from nerscore.files.formats.layout import Layout
from nerscore.files.formats.sample import most
from nerscore.files.inference import FEWEST_JUDGED, mostly
from nerscore.files.options import ReadOptions
from nerscore.grammar import is_tag_like
from nerscore.problems import Refusal, quoted, refusal
from nerscore.schemes.builtin import CONTAINERS, GERMEVAL, TYPES
from nerscore.strings import Strings

# A tag column by its position from the end, -1 being the last.
Column = Callable[[int], Tags]

_LAST_COLUMN_ONLY = ("conll", "nametag-conll")
_SAMPLE = 64


def choose_tags(
    parsed: ParsedFile, grid: Grid, layout: Layout, header: list[str] | None, options: ReadOptions
) -> None:
    column: Column = cache(lambda index: Tags.from_strings(grid.column(index)))
    count = _tag_count(grid, column, layout, options)
    layout = layout._replace(tag_count=count)
    if options.scheme is None and _is_germeval(column, layout, options):
        parsed.scheme = GERMEVAL
    scheme = options.scheme or parsed.scheme
    has_levels = scheme is not None and scheme.has_levels
    if options.role == "text":
        chosen = [-count] if has_levels else [-1]
    elif count == 1 or options.format in _LAST_COLUMN_ONLY:
        chosen = [-1]
    elif has_levels or options.format == "germeval":
        if count not in (2, 4):
            raise _refusal(
                parsed,
                f"rows end in {count} tag columns. GermEval files have one (outer), two (outer and inner) "
                "or four (gold, then run). Remove the other columns",
            )
        chosen = [-count, 1 - count] if options.role == "gold" else [-2, -1]
        if not has_levels and len(column(chosen.pop()).at):
            parsed.warn("only the outer level is read, because the scheme has no inner one")
    else:
        _check_last_column(parsed, column, layout, options)
        chosen = [-1]
    if header and options.role == "run" and count > len(chosen):
        _check_header(parsed, header, chosen)
    parsed.tags = [column(index) for index in chosen]


def holds_sparse_tags(column: Strings) -> bool:
    """Whether a column holds tags, with '_' or nothing where O belongs."""
    return most(is_tag_like, _some_long_fields(column))


def _some_long_fields(column: Strings) -> list[str]:
    long = np.flatnonzero(column.end - column.start > 1)
    return [column[row] for row in long[:: len(long) // _SAMPLE + 1].tolist()]


def _tag_count(grid: Grid, column: Column, layout: Layout, options: ReadOptions) -> int:
    """An outer level with '_' or nothing for O does not look like tags, but must not be passed over."""
    count, scheme = layout.tag_count, options.scheme or GERMEVAL
    if not scheme.has_levels or layout.width - count - 1 not in layout.further_columns:
        return count
    fields = _some_long_fields(grid.column(-count - 1))
    return count + (
        most(lambda field: field in scheme.classes or field[2:] in scheme.classes, fields)
        or any(name in scheme.classes for name in column(-count - 1).class_counts())
    )


def _is_germeval(column: Column, layout: Layout, options: ReadOptions) -> bool:
    if options.format == "germeval":
        return True
    if layout.tag_count == 1 or options.format in _LAST_COLUMN_ONLY:
        return False
    first, last = column(-layout.tag_count).class_counts(), column(-1).class_counts()
    if layout.indexed or not layout.has_tokens:
        return not (first or last) or mostly(first or last, GERMEVAL.classes)
    # CoNLL's gold beside a prediction has MISC, which GermEval lacks.
    return mostly(first, GERMEVAL.classes) and "MISC" not in first


def _check_last_column(parsed: ParsedFile, column: Column, layout: Layout, options: ReadOptions) -> None:
    """The column before it may be chunks or the gold. If it is an outer level, the last is the wrong one."""
    before, last = column(-2), column(-1)
    if _are_cnec_depths(before, last):
        message = "the tag columns look like CNEC's depths, and only the last would be read"
        raise _refusal(parsed, f"{message}. Join each row's tags with '|', outermost first, as in 'B-P|B-pf'")
    shares_classes = bool(before.class_counts().keys() & last.class_counts().keys())
    if not shares_classes and not (layout.indexed and len(before.at) and not len(last.at)):
        return
    like_inner = 4 * len(last.at) < len(before.at)
    unsure = like_inner or options.role == "gold"
    if unsure and (layout.indexed or options.scheme is None):
        raise _refusal(
            parsed,
            "rows end in several tag columns, and it is unclear which to score. Keep only that one. Or name "
            "the format: conll reads the last, and germeval reads them as the outer and the inner level",
        )
    if unsure:
        parsed.warn("rows end in several tag columns. Only the last is read")


def _are_cnec_depths(before: Tags, last: Tags) -> bool:
    """A prediction would mostly repeat the gold beside it, and somewhere reach outside its entities."""
    if (
        len(last.at) < FEWEST_JUDGED
        or not mostly(last.class_counts(), TYPES)
        or not among(last.at, before.at).all()
    ):
        return False
    around = np.array(before.names, object)[before.code[before.at.searchsorted(last.at)]]
    repeated = int(np.count_nonzero(around == np.array(last.names, object)[last.code]))
    return mostly(before.class_counts(), {*TYPES, *CONTAINERS}) and 2 * repeated < len(last.at)


def _check_header(parsed: ParsedFile, header: list[str], chosen: list[int]) -> None:
    for name in header[max(chosen[0], -len(header)) :]:
        if re.match(r"(gold|true|truth|reference|expected)(?![a-z])", name, re.IGNORECASE):
            raise _refusal(
                parsed,
                f"the column {quoted(name)} would be scored as the prediction. Remove the gold's columns",
            )


def _refusal(parsed: ParsedFile, message: str) -> Refusal:
    return Refusal([*parsed.problems, *refusal(parsed.name, parsed.text.line_of(0), message).problems])
