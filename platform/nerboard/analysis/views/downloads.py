"""The self-contained report and the paper kit."""

from dataclasses import replace

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from nerboard.analysis.comparisons import comparison_of, file_name
from nerboard.analysis.current import find_analysis
from nerboard.analysis.kits import current_kit, kit_state, order_kit
from nerboard.analysis.overall import overall_chapter
from nerboard.analysis.views.frame import analysis_page, chosen_board, nothing_new, query_of
from nerboard.competitions.access import Viewer
from nerboard.competitions.downloads import attachment
from nerboard.competitions.views.guards import organizer_view, task_view
from nerboard.results.boards import Board
from nerscore import html_report
from nerscore.comparison.sections import USUAL_SECTIONS, findings_for

TITLE = "Report and paper kit"


@task_view
def downloads(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    board = chosen_board(request, viewer)
    if request.method == "POST" and not viewer.organizes:
        raise PermissionDenied("The paper kit is for the task's organizers.")
    if not board.access.can_view_analysis:
        return analysis_page(request, board, "withheld", TITLE)
    state = find_analysis(board, findings_for(USUAL_SECTIONS))
    if request.method == "POST":
        order_kit(board)
        return _to_downloads(board)
    kit = kit_state(board, state) if viewer.organizes else ""
    overall = overall_chapter(board)
    progress = "kit" if kit == "making" else state.progress or ("" if overall.is_complete else "overall")
    return nothing_new(request, progress) or analysis_page(
        request, board, "downloads", TITLE, state=state, overall=overall, progress=progress, kit=kit
    )


@task_view
def report(request: HttpRequest, viewer: Viewer) -> HttpResponseBase:
    board = chosen_board(request, viewer)
    if not board.access.can_view_analysis:
        raise Http404
    # A report gets passed on, so it says no more than a visitor may know, where a visitor may see it at all.
    is_public = board.access.public.can_view_analysis
    shown = replace(board, phase_access=board.phase_access.public) if is_public else board
    comparison, state = comparison_of(shown, USUAL_SECTIONS)
    overall = overall_chapter(shown)
    if not state.is_complete or not overall.is_complete:
        return _to_downloads(board)
    return attachment(
        html_report(overall.before(comparison)).encode(),
        file_name(shown, "report.html"),
        "text/html; charset=utf-8",
    )


@organizer_view
def kit(request: HttpRequest, viewer: Viewer) -> HttpResponseBase:
    board = chosen_board(request, viewer)
    content = current_kit(board).values_list("content", flat=True).first()
    if content is None:
        return _to_downloads(board)
    return attachment(bytes(content), file_name(board, "paper-kit.zip"), "application/zip")


def _to_downloads(board: Board) -> HttpResponse:
    return redirect(reverse("analysis-downloads", args=[board.task.slug]) + query_of(board))
