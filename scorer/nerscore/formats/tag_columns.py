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


def choose_tags(draft: Draft, grid: Grid, layout: Layout, header: list[str] | None, request: Request) -> None:
    column: Column = cache(lambda index: Tags.from_strings(grid.column(index)))
    count = layout.tag_count
    if request.scheme is None and _is_germeval(draft, column, layout, request):
        draft.scheme = GERMEVAL
    scheme = request.scheme or draft.scheme
    has_levels = scheme is not None and scheme.structure == "two-level"
    if request.role == "text":
        chosen = [-count] if has_levels else [-1]
    elif count == 1 or request.format in ("conll", "nametag-conll"):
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


def _is_germeval(draft: Draft, column: Column, layout: Layout, request: Request) -> bool:
    if request.format == "germeval":
        return True
    if layout.tag_count == 1 or request.format in ("conll", "nametag-conll"):
        return False
    first, last = column(-layout.tag_count).class_counts(), column(-1).class_counts()
    if mostly(first or last, GERMEVAL.classes) if first or layout.indexed else False:
        # CoNLL's gold beside a prediction has MISC, which GermEval lacks.
        return layout.indexed or "MISC" not in first
    return not first and not last and (layout.indexed or not layout.has_tokens)


def _check_last_column(draft: Draft, column: Column, layout: Layout, request: Request) -> None:
    """The column before it may be chunks or the gold, but if it is the outer level, the last is the wrong one."""
    before, last = column(-2), column(-1)
    related = not len(last.at) or bool(before.class_counts().keys() & last.class_counts().keys())
    if not related or not len(before.at):
        return
    sparse = 4 * len(last.at) < len(before.at)
    if layout.indexed and (sparse or request.role == "gold"):
        raise _refusal(
            draft,
            "rows have an index and end in several tag columns, as GermEval's outer and inner level do, but the "
            "scheme is not germeval. Keep only the column to score, or name the scheme or the format",
        )
    if request.role == "gold" or sparse:
        draft.warn(
            "rows end in several tag columns, and only the last is read. Remove any that follow the right one"
        )


def _check_header(draft: Draft, header: list[str], chosen: list[int]) -> None:
    for name in header[max(chosen[0], -len(header)) :]:
        if re.match(r"(gold|true|truth|reference|expected)(?![a-z])", name, re.IGNORECASE):
            raise _refusal(
                draft,
                f"the column {quoted(name)} would be scored as the prediction. Remove the gold's columns",
            )


def _refusal(draft: Draft, message: str) -> Refusal:
    return Refusal([*draft.problems, *refusal(draft.name, draft.text.line_of(0), message).problems])
