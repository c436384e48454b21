from dataclasses import replace
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from nerboard.competitions.access import Viewer
from nerboard.competitions.views.guards import page, subtask_filter, task_view, team_of, team_view
from nerboard.pages.arrival import arrived_at
from nerboard.results import charts
from nerboard.results.boards import Board, board_of
from nerboard.results.breakdowns import class_rows, slice_rows
from nerboard.results.reports import RunReport, report_on, reports_on, run_on_board
from nerboard.runs.participation import participation_in

RUNS_PER_PAGE = 100
# A list over all subtasks has no chart to fill, and stands below a table of them.
MIXED_RUNS_PER_PAGE = 20


@task_view
def run(request: HttpRequest, viewer: Viewer, run_id: int) -> HttpResponse:
    found = get_object_or_404(viewer.task.runs.select_related("team", "phase", "track"), pk=run_id)
    revision = request.GET.get("revision", "")
    report = report_on(viewer, found, revision)
    board = board_of(report.access, found.subtask_id, found.track, revision=revision)
    row = board.row_of(run_id) if report.score else None
    report = replace(report, board_run_id=run_on_board(found, board.entries))
    figures = _figures(report, board, request.GET.get("metric", "")) if report.metrics else {}
    return page(
        request,
        viewer,
        "results/run.html",
        report=report,
        run=found,
        board=board,
        row=row,
        system=_system(report, board) if report.known else None,
        revision_query=f"revision={board.revision_name}" if revision else "",
        **figures,
    )


def _system(report: RunReport, board: Board) -> object:
    """The team's system description: as it was published with the run, or else as it is now."""
    team = report.run.team
    if board.revision and report.is_on_board:
        return board.revision.descriptions.get(str(team.pk))
    return team if team.is_described else None


def _figures(report: RunReport, board: Board, requested: str) -> dict[str, Any]:
    assert report.score is not None
    scheme = board.scheme if report.score.gold_id == board.contents.gold_id else report.score.gold.scheme
    metrics, ranking_metric = report.metrics or {}, board.ranking_metric
    applicable = [(metric, metrics[metric.name]) for metric in scheme.metrics if metric.name in metrics]
    headline = next((each for each in applicable if each[0].name == ranking_metric), applicable[0])
    context: dict[str, Any] = {"all_metrics": applicable, "headline": headline}
    by_class = [metric for metric, figures in applicable if figures.get("classes") or figures.get("slices")]
    if by_class:
        names = [metric.name for metric in by_class]
        name = next(name for name in (requested, ranking_metric, names[0]) if name in names)
        classes = class_rows(metrics[name], scheme)
        context |= {
            "by_class": by_class,
            "metric": scheme.metric(name),
            "classes": classes,
            "slices": slice_rows(metrics[name], scheme),
            "chart": charts.class_bars(classes) if classes else None,
        }
    return context


@team_view
def history(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    runs = team_of(viewer).runs.select_related("team", "phase", "track")
    subtask = subtask_filter(request, viewer)
    if subtask:
        runs = runs.filter(subtask=subtask)
    is_mixed = viewer.task.has_subtasks and not subtask
    shown = Paginator(runs, MIXED_RUNS_PER_PAGE if is_mixed else RUNS_PER_PAGE).get_page(
        request.GET.get("page")
    )
    reports = reports_on(viewer, list(shown))
    # Scores of different subtasks do not belong on one axis.
    chart = charts.scores_over_time(reports) if len({run.subtask_id for run in shown}) == 1 else None
    phase = reports[0].access.phase if reports and viewer.task.has_subtasks else None
    is_pending = any(report.run.is_pending for report in reports)
    return page(
        request,
        viewer,
        "results/history.html",
        shown=shown,
        subtask=subtask,
        phase=phase,
        participation=participation_in(phase, team_of(viewer), arrived_at()) if phase else [],
        reports=reports,
        chart=chart,
        is_pending=is_pending,
    )
