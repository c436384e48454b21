"""The error browser: sentences with the gold's and one or two runs' entities drawn over them."""

from contextlib import suppress

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.safestring import mark_safe

from nerboard.analysis.studies import name_of, sees_labels
from nerboard.analysis.views.frame import SENTENCES_PER_PAGE, analysis_page, chosen_board
from nerboard.analysis.views.runs import errors_in, title_of
from nerboard.competitions.access import Viewer
from nerboard.competitions.views.guards import task_view
from nerboard.results.boards import Board
from nerboard.results.reports import Report, report_on
from nerscore.comparison.errors import kinds_of
from nerscore.comparison.markup import passage_html
from nerscore.comparison.passages import run_passage, sentences_with

TITLE = "Error browser"


@task_view
def browser(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    board = chosen_board(request, viewer)
    if board.gold is None or not sees_labels(board) or not board.sight.own_scores:
        return analysis_page(request, board, "withheld", TITLE, about_labels=True)
    choices = _choices(board)
    asked = [request.GET.get(key, "") for key in ("run", "beside")]
    reports = _reports(board, asked) or _reports(board, [str(pk) for pk in list(choices)[:1]])
    if not reports:
        return analysis_page(request, board, "browser", TITLE)
    gold = board.gold.reading_by(board.scorer_version).corpus()
    metric, errors = errors_in(gold, [each.score for each in reports if each.score], board.ranking_metric)
    kinds = kinds_of(gold.scheme)
    classes = sorted(
        {name for each in errors for side in each.outcomes[:2] for name in side.class_counts() if name}
    )
    kind, name = request.GET.get("kind", ""), request.GET.get("class", "")
    kind, name = (kind if kind in kinds else ""), (name if name in classes else "")
    sentences = sentences_with(gold, errors, kind, name).tolist()
    shown = Paginator(sentences, SENTENCES_PER_PAGE).get_page(request.GET.get("page"))
    passages = [
        (
            sentence + 1,
            gold.text.line_of(int(gold.sentence_starts[sentence])),
            [
                mark_safe(passage_html(run_passage(gold, each, sentence, kind, name), "run"))
                for each in errors
            ],
        )
        for sentence in shown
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
        metric=metric,
        shown=shown,
        passages=passages,
    )


def _choices(board: Board) -> dict[int, str]:
    """The runs on the board, and the viewer's own."""
    choices = {row.run_id: name_of(row) for row in board.rows if row.run_id}
    if team := board.sight.viewer.team:
        own = team.runs.standing().filter(phase=board.phase, track=board.track).exclude(pk__in=choices)
        choices |= {run.pk: f"{team}: {run.name or run}" for run in own.only("team", "name")}
    return choices


def _reports(board: Board, run_ids: list[str]) -> list[Report]:
    """Those of these runs that the viewer may see on this gold. A switch of phase leaves others behind."""
    reports, runs = [], board.phase.runs.filter(track=board.track)
    for run_id in dict.fromkeys(int(text) for text in run_ids if text.isdecimal() and len(text) < 18):
        with suppress(Http404):
            reports.append(
                report_on(board.sight.viewer, get_object_or_404(runs, pk=run_id), board.revision_name)
            )
    return [each for each in reports if each.score and each.score.gold == board.gold]
