"""The error browser: sentences with the gold's and one or two runs' entities drawn over them."""

from contextlib import suppress

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.safestring import mark_safe

from nerboard.analysis.comparisons import name_of
from nerboard.analysis.views.frame import SENTENCES_PER_PAGE, analysis_page, chosen_board
from nerboard.analysis.views.runs import errors_in, title_of
from nerboard.competitions.access import Viewer
from nerboard.competitions.views.guards import task_view
from nerboard.results.boards import Board
from nerboard.results.reports import Report, report_on
from nerscore import error_kinds, error_windows, locate, passage_html, run_passage

TITLE = "Error browser"


@task_view
def browser(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    board = chosen_board(request, viewer)
    if board.gold is None or not board.access.can_browse_errors:
        return analysis_page(request, board, "withheld", TITLE, about_labels=True)
    choices = _choices(board)
    first = request.GET.get("run") or str(next(iter(choices), ""))
    asked = [_report(board, text) for text in dict.fromkeys([first, request.GET.get("beside")]) if text]
    reports = [each for each in asked if each]
    if not reports or asked[0] is None:
        return analysis_page(request, board, "browser", TITLE, choices=choices, lacks_run=bool(asked))
    gold = board.gold.reading_by(board.scorer_version).corpus()
    metric, errors = errors_in(gold, [each.score for each in reports if each.score], board.ranking_metric)
    kinds = error_kinds(gold.scheme, metric)
    classes = sorted(
        {name for each in errors for side in each.outcomes[:2] for name in side.class_counts() if name}
    )
    kind, name = request.GET.get("kind", ""), request.GET.get("class", "")
    kind, name = (kind if kind in kinds else ""), (name if name in classes else "")
    windows = error_windows(gold, errors, kind, name)
    shown = Paginator(windows, SENTENCES_PER_PAGE).get_page(request.GET.get("page"))
    passages = [
        (
            locate(gold, window[0]),
            [mark_safe(passage_html(run_passage(gold, each, window, kind, name), "run")) for each in errors],
        )
        for window in shown
    ]
    sides = [
        {"id": report.run.pk, "name": title_of(report), "errors": int(each.matching(kind, name).sum())}
        for report, each in zip(reports, errors, strict=True)
    ]
    choices |= {report.run.pk: title_of(report) for report in reports if report.run.pk not in choices}
    filters = {"choices": choices, "kinds": kinds, "kind": kind, "classes": classes, "class_name": name}
    return analysis_page(
        request,
        board,
        "browser",
        TITLE,
        **filters,
        sides=sides,
        lacks_beside=None in asked,
        metric=metric,
        shown=shown,
        passages=passages,
    )


def _choices(board: Board) -> dict[int, str]:
    """The runs on the board, and the viewer's own."""
    choices = {row.run_id: name_of(row) for row in board.rows if row.run_id}
    if team := board.phase_access.viewer.team:
        own = team.runs.standing().filter(phase=board.phase, subtask=board.subtask, track=board.track)
        choices |= {
            run.pk: f"{team}: {run.name or run}" for run in own.exclude(pk__in=choices).only("team", "name")
        }
    return choices


def _report(board: Board, run_id: str) -> Report | None:
    """The run's report, if the run has a score on this board's gold and the viewer may see it."""
    if run_id.isdecimal() and len(run_id) < 18:
        with suppress(Http404):
            run = get_object_or_404(
                board.phase.runs, subtask=board.subtask, track=board.track, pk=int(run_id)
            )
            report = report_on(board.phase_access.viewer, run, board.revision_name)
            if report.score and report.score.gold == board.gold:
                return report
    return None
