"""A page for each section of the comparison, and each of its tables as a file."""

from dataclasses import replace
from typing import cast

from django.core.cache import caches
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from nerboard.analysis.comparisons import comparison_of, file_name
from nerboard.analysis.current import AnalysisState, digest, inputs_of
from nerboard.analysis.overall import KEY, TITLE, overall_chapter
from nerboard.analysis.views.frame import analysis_page, chosen_board, nothing_new, query_of
from nerboard.competitions.access import Viewer
from nerboard.competitions.downloads import attachment
from nerboard.competitions.views.guards import page, task_view
from nerboard.results.boards import Board
from nerscore import Exhibit, exhibit_html, table_html
from nerscore.comparison.sections import SECTIONS, USUAL_SECTIONS, chapters

# A larger table is fetched when the reader unfolds it or scrolls to it.
MOST_CELLS_AT_ONCE = 1000
# Excel takes a CSV file for UTF-8 only if it starts with a byte order mark.
FILE_STYLES = {"csv": ("csv", "text/csv", "utf-8-sig"), "tex": ("latex", "application/x-tex", "utf-8")}


@task_view
def section(request: HttpRequest, viewer: Viewer, section: str = "results") -> HttpResponse:
    if section not in USUAL_SECTIONS:
        raise Http404
    if not viewer.task.phases.exists():
        return page(request, viewer, "analysis/no_phase.html")
    board, title = chosen_board(request, viewer), SECTIONS[section].title
    if not board.access.can_view_section(section):
        return analysis_page(request, board, "withheld", title)
    shown, state = _drawn(board, section)
    if response := nothing_new(request, state.progress):
        return response
    runs = [row for row in board.rows if row.run_id and section == "errors"]
    return analysis_page(
        request, board, "section", title, section=section, exhibits=shown, state=state, runs=runs
    )


@task_view
def overall(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """All overall boards of a phase and track, whichever subtask the other pages show."""
    board = chosen_board(request, viewer)
    if not board.access.can_view_section(KEY):
        return analysis_page(request, board, "withheld", TITLE, subtasks=[])
    chapter = overall_chapter(board)
    progress = "" if chapter.is_complete else KEY
    if response := nothing_new(request, progress):
        return response
    shown = caches["drawings"].get_or_set(
        digest([board.task.slug, query_of(board), chapter.content]),
        lambda: [_html(board, KEY, each) for each in chapter.exhibits],
    )
    return analysis_page(request, board, "overall", TITLE, exhibits=shown, progress=progress, subtasks=[])


@task_view
def table(request: HttpRequest, viewer: Viewer, part: str, exhibit: str, style: str) -> HttpResponseBase:
    board = chosen_board(request, viewer)
    if part not in (*USUAL_SECTIONS, "suspects", KEY) or not board.access.can_view_section(part):
        raise Http404
    if part == KEY:
        exhibits = overall_chapter(board).exhibits
    else:
        exhibits = chapters(comparison_of(board, [part])[0], [part]).get(SECTIONS[part], [])
    found = next((each for each in exhibits if each.key == exhibit), None)
    if style == "html":
        return HttpResponse(table_html(found) if found else "<p>The board has changed. Reload the page.</p>")
    if found is None or found.table is None or style not in FILE_STYLES:
        raise Http404
    renderer, content_type, encoding = FILE_STYLES[style]
    content = found.file(renderer).encode(encoding)
    name = file_name(board, f"{exhibit}.{style}", quotes_gold=part == "suspects")
    return attachment(content, name, f"{content_type}; charset=utf-8")


def _drawn(board: Board, section: str) -> tuple[list[SafeString], AnalysisState]:
    """A finished section is drawn once for each thing that a viewer can be shown."""
    access = board.phase_access
    rows = [(row.team, row.role, row.own, row.known, row.score_id or row.metrics) for row in board.rows]
    seen = [access.can_view_detail, access.viewer.organizes, query_of(board), rows]
    key = digest([section, board.task.slug, board.phase.pk, board.phase.stamp, inputs_of(board), *seen])
    if drawn := caches["drawings"].get(key):
        return cast(tuple[list[SafeString], AnalysisState], drawn)
    comparison, state = comparison_of(board, [section])
    shown = [
        _html(board, section, each) for found in chapters(comparison, [section]).values() for each in found
    ]
    if not state.missing and section != "data":  # teams edit their descriptions at any time
        caches["drawings"].set(key, (shown, replace(state, ready={})))
    return shown, state


def _html(board: Board, section: str, exhibit: Exhibit) -> SafeString:
    if not exhibit.rows:
        return mark_safe(exhibit_html(exhibit))
    html, csv, tex = (
        reverse("analysis-table", args=[board.task.slug, section, exhibit.key, extension]) + query_of(board)
        for extension in ("html", *FILE_STYLES)
    )
    links = format_html(
        '<p class="links">Table as <a href="{}">CSV</a> · <a href="{}">LaTeX</a></p>', csv, tex
    )
    later = format_html(
        '<p class="muted" hx-get="{}" hx-trigger="intersect once" hx-swap="outerHTML">Loading…</p>',
        html,
    )
    is_large = len(exhibit.rows) * len(exhibit.columns) > MOST_CELLS_AT_ONCE
    return mark_safe(exhibit_html(exhibit, later if is_large else None, links))
