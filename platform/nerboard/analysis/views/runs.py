"""One run's errors in numbers. That is quick, so it needs no job."""

from collections.abc import Sequence

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.safestring import mark_safe

from nerboard.analysis.views.frame import analysis_page
from nerboard.competitions.access import Viewer
from nerboard.competitions.views.guards import task_view
from nerboard.results.boards import board_of
from nerboard.results.contents import training_corpus
from nerboard.results.reports import RunReport, report_on
from nerboard.runs.models import Score
from nerscore import (
    ComparisonInput,
    Corpus,
    Errors,
    Metric,
    error_metric,
    exhibit_html,
    find_errors,
    on_text_of,
)
from nerscore.comparison.sections import run_exhibits


@task_view
def run_analysis(request: HttpRequest, viewer: Viewer, run_id: int) -> HttpResponse:
    run, revision = get_object_or_404(viewer.task.runs, pk=run_id), request.GET.get("revision", "")
    report = report_on(viewer, run, revision)
    if report.score is None:
        raise Http404
    board = board_of(report.access, run.subtask_id, run.track, revision=revision)
    if not report.access.can_view_detail:
        return analysis_page(request, board, "withheld", "Errors", fixed_board=True)
    gold = report.score.gold_corpus()
    runs = [on_text_of(gold, report.score.corpus())]
    training = [training_corpus(name) for name in board.contents.training]
    # The score may be on a gold under another scheme than the board's.
    has_metric = any(metric.name == board.ranking_metric for metric in gold.scheme.metrics)
    metric = board.ranking_metric if has_metric else gold.scheme.ranking_metric
    found = find_errors(ComparisonInput(gold, runs, metric, (), training))
    exhibits = run_exhibits(found["runs"][0], gold.scheme, gold.scheme.metric(found["metric"]))
    return analysis_page(
        request,
        board,
        "run",
        "Errors",
        fixed_board=True,
        run_id=run.pk,
        name=title_of(report),
        exhibits=[mark_safe(exhibit_html(each)) for each in exhibits],
    )


def title_of(report: RunReport) -> str:
    return f"{report.team}: {report.run.name if report.known and report.run.name else report.run}"


def errors_in(gold: Corpus, scores: Sequence[Score], ranking_metric: str) -> tuple[Metric, list[Errors]]:
    """Under a metric that applies to all of these runs."""
    runs = [on_text_of(gold, score.corpus()) for score in scores]
    metric = error_metric(gold, ranking_metric, flat=any(run.flat for run in runs))
    return metric, list(ComparisonInput(gold, runs, metric.name, ranked=()).errors.values())
