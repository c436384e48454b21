"""What the analysis pages share: the chosen board, the navigation, and waiting for a job."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from nerboard.analysis import overall
from nerboard.competitions.access import Viewer
from nerboard.competitions.views.guards import page
from nerboard.results.boards import Board, find_board
from nerboard.results.views.switches import switches
from nerscore.comparison.sections import SECTIONS, USUAL_SECTIONS

CHOICES = ("phase", "subtask", "track", "revision")
SENTENCES_PER_PAGE = 20


def chosen_board(request: HttpRequest, viewer: Viewer) -> Board:
    """Always under its ranking metric."""
    return find_board(viewer, **{name: request.GET.get(name, "") for name in CHOICES})


def query_of(board: Board) -> str:
    """The query string that leads to the same board."""
    return board.query + (f"&revision={board.revision_name}" if board.phase.published_at else "")


def analysis_page(
    request: HttpRequest, board: Board, template: str, here: str, **context: Any
) -> HttpResponse:
    slug, query = board.task.slug, query_of(board)
    links = [(SECTIONS[key].title, reverse("analysis-section", args=[slug, key])) for key in USUAL_SECTIONS]
    choices = switches(board)
    if choices["overalls"]:
        links.insert(0, (overall.TITLE, reverse("analysis-overall", args=[slug])))
    if board.access.can_view_labels:
        links += [("Error browser", reverse("error-browser", args=[slug]))]
        links += [("Suspect gold", reverse("suspect-gold", args=[slug]))]
    links += [("Report and paper kit", reverse("analysis-downloads", args=[slug]))]
    context = choices | context | {"here": here, "links": links, "query": query}
    return page(request, board.phase_access.viewer, f"analysis/{template}.html", **context)


def nothing_new(request: HttpRequest, progress: str) -> HttpResponse | None:
    """A waiting page polls with the `progress` that it shows, and is left alone until that changes."""
    return HttpResponse(status=204) if progress and request.headers.get("X-Progress") == progress else None
