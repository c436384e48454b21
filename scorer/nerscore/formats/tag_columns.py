"""Which of a file's trailing tag columns are the ones to score."""

import re
from collections.abc import Callable
from functools import cache

from nerscore.formats.grid import Grid
from nerscore.formats.layout import Layout
from nerscore.formats.request import Request
from nerscore.labels.draft import Draft
from nerscore.labels.inference import mostly
from nerscore.labels.tags import Tags
from nerscore.problems import Refusal, quoted, refusal
from nerscore.schemes.germeval import GERMEVAL

# A tag column by its position from the end, -1 being the last.
Column = Callable[[int], Tags]

_LAST_COLUMN_ONLY = ("conll", "nametag-conll")


def choose_tags(draft: Draft, grid: Grid, layout: Layout, header: list[str] | None, request: Request) -> None:
    column: Column = cache(lambda index: Tags.from_strings(grid.column(index)))
    count = _tag_count(column, layout, request)
    layout = layout._replace(tag_count=count)
    if request.scheme is None and _is_germeval(column, layout, request):
        draft.scheme = GERMEVAL
    scheme = request.scheme or draft.scheme
    has_levels = scheme is not None and scheme.structure == "two-level"
    if request.role == "text":
        chosen = [-count] if has_levels else [-1]
    elif count == 1 or request.format in _LAST_COLUMN_ONLY:
        chosen = [-1]
    elif has_levels or request.format == "germeval":
        if count not in (2, 4):
            raise _refusal(
                draft,
                f"rows end in {count} tag columns. GermEval files have one (outer), two (outer and inner) "
                "or four (gold, then run). Remove the other columns",
            )
        chosen = [-count, 1 - count] if request.role == "gold" else [-2, -1]
        if not has_levels and len(column(chosen.pop()).at):
            draft.warn("only the outer level is read, because the scheme has no inner one")
    else:
        _check_last_column(draft, column, layout, request)
        chosen = [-1]
    if header and request.role == "run" and count > 1:
        _check_header(draft, header, chosen)
    draft.tags = [column(index) for index in chosen]


def _tag_count(column: Column, layout: Layout, request: Request) -> int:
    """An outer level with '_' or nothing for O does not look like tags, but must not be passed over."""
    count, scheme = layout.tag_count, request.scheme or GERMEVAL
    if scheme.structure != "two-level" or layout.width - count - 1 not in layout.further_columns:
        return count
    return count + any(name in scheme.classes for name in column(-count - 1).class_counts())


def _is_germeval(column: Column, layout: Layout, request: Request) -> bool:
    if request.format == "germeval":
        return True
    if layout.tag_count == 1 or request.format in _LAST_COLUMN_ONLY:
        return False
    first, last = column(-layout.tag_count).class_counts(), column(-1).class_counts()
    if layout.indexed or not layout.has_tokens:
        return not (first or last) or mostly(first or last, GERMEVAL.classes)
    # CoNLL's gold beside a prediction has MISC, which GermEval lacks.
    return mostly(first, GERMEVAL.classes) and "MISC" not in first


def _check_last_column(draft: Draft, column: Column, layout: Layout, request: Request) -> None:
    """The column before it may be chunks or the gold. If it is an outer level, the last is the wrong one."""
    before, last = column(-2), column(-1)
    shares_classes = bool(before.class_counts().keys() & last.class_counts().keys())
    if not shares_classes and not (layout.indexed and len(before.at) and not len(last.at)):
        return
    like_inner = 4 * len(last.at) < len(before.at)
    unsure = like_inner or request.role == "gold"
    if unsure and (layout.indexed or request.scheme is None):
        raise _refusal(
            draft,
            "rows end in several tag columns, and it is unclear which to score. Keep only that one. Or name "
            "the format: conll reads the last, and germeval reads them as the outer and the inner level",
        )
    if unsure:
        draft.warn("rows end in several tag columns. Only the last is read")


def _check_header(draft: Draft, header: list[str], chosen: list[int]) -> None:
    for name in header[max(chosen[0], -len(header)) :]:
        if re.match(r"(gold|true|truth|reference|expected)(?![a-z])", name, re.IGNORECASE):
            raise _refusal(
                draft,
                f"the column {quoted(name)} would be scored as the prediction. Remove the gold's columns",
            )


def _refusal(draft: Draft, message: str) -> Refusal:
    return Refusal([*draft.problems, *refusal(draft.name, draft.text.line_of(0), message).problems])
