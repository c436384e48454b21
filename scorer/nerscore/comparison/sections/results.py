"""Headline figures: systems by metrics, a ranking for each metric, the two levels, and each team's spread."""

from collections.abc import Iterator, Sequence

from nerscore.comparison.comparison import MEDIAN, VOTE, Comparison, Place, System, median_of
from nerscore.comparison.exhibits import Exhibit, Point, Range, Ranges, Scatter
from nerscore.comparison.labels import how_counted, score_name
from nerscore.metrics.metric import Metric
from nerscore.metrics.views import LEVELS
from nerscore.tables import Cell

FIGURES = {"precision": "Precision", "recall": "Recall", "f1": "F1"}


def exhibits(comparison: Comparison) -> Iterator[Exhibit]:
    if not comparison.systems:
        return
    yield _by_metrics(comparison)
    yield from _scatter(comparison)
    yield from _levels(comparison)
    yield from _spread(comparison)
    others = [metric for metric in comparison.scheme.metrics if metric is not comparison.metric]
    yield from (
        _ranking(comparison, metric)
        for metric in (comparison.metric, *others)
        if comparison.ranking(metric.name)
    )


def vote_of(comparison: Comparison) -> list[Place]:
    """The vote as an unranked system, if there is one."""
    metrics = comparison.findings.get("combinations", {}).get("vote")
    return [Place(None, System(VOTE, metrics, role="vote"))] if metrics else []


def _rows(places: Sequence[Place], figures: Sequence[tuple[str, str]]) -> list[list[Cell]]:
    return [[rank, each.name, *(each.figure(*figure) for figure in figures)] for rank, each in places]


def _median_row(comparison: Comparison, figures: Sequence[tuple[str, str]]) -> list[Cell]:
    return [
        None,
        MEDIAN,
        *(median_of((s, s.figure(*figure)) for s in comparison.systems) for figure in figures),
    ]


def _by_metrics(comparison: Comparison) -> Exhibit:
    figures = [(metric.name, "f1") for metric in comparison.scheme.metrics]
    caption = f"F1 in percent, ranked by {comparison.metric.title}."
    caption += "".join(map(how_counted, comparison.scheme.metrics))
    caption += " The median is over the ranked systems."
    if any(each.figure(*figure) is None for each in comparison.systems for figure in figures):
        caption += " A dash marks a metric that does not apply to a system."
    if any(map(comparison.flat_runs, comparison.scheme.metrics)):
        caption += (
            " A flat run has supertypes only, so it lacks the metrics that need finer classes or nesting."
        )
    if comparison.flat_runs(comparison.metric):
        caption += " It therefore has no rank."
    if vote := vote_of(comparison):
        caption += " The vote has the entities that more than half of the ranked systems predict."
    return Exhibit(
        "metrics",
        "Systems by metrics",
        caption,
        ["Rank", "System", *(metric.title for metric in comparison.scheme.metrics)],
        _rows(comparison.places, figures),
        [_median_row(comparison, figures), *_rows(vote, figures)],
        stub=2,
    )


def _scatter(comparison: Comparison) -> Iterator[Exhibit]:
    points = [
        Point(each.name, recall, precision, rank)
        for rank, each in (*vote_of(comparison), *comparison.places)
        if (recall := each.figure(comparison.metric_name, "recall")) is not None
        and (precision := each.figure(comparison.metric_name, "precision")) is not None
    ]
    metric = comparison.metric
    has_lines = metric.average == "micro"
    lines = " Dotted lines join points of equal F1." if has_lines else ""
    caption = (
        f"Under {metric.title}.{how_counted(metric)}{lines} "
        "Where names do not fit, a point carries its rank; diamonds have no rank."
        f"{comparison.left_out(metric)}"
    )
    if points:
        yield Exhibit("precision-recall", "Precision and recall", caption, figure=Scatter(points, has_lines))


def _levels(comparison: Comparison) -> Iterator[Exhibit]:
    """If the scheme has a metric for each level alone."""
    of_view = {metric.view_name: metric for metric in reversed(comparison.scheme.metrics)}
    metrics = [of_view[level] for level in LEVELS if level in of_view]
    if len(metrics) < len(LEVELS):
        return
    figures = [(metric.name, name) for metric in metrics for name in FIGURES]
    yield Exhibit(
        "levels",
        "Outer and inner level",
        f"Precision, recall and F1 on each level alone.{''.join(map(how_counted, metrics))}",
        ["Rank", "System", *(f"{metric.title} {short}" for metric in metrics for short in ("P", "R", "F1"))],
        _rows(comparison.places, figures),
        [_median_row(comparison, figures)],
        stub=2,
    )


def _spread(comparison: Comparison) -> Iterator[Exhibit]:
    ranges: list[Range] = []
    rows: list[list[Cell]] = []
    for rank, each in comparison.ranking(comparison.metric_name):
        if each.attempts:
            counting, (runs, worst, best, figures) = each.figure(comparison.metric_name) or 0.0, each.attempts
            ranges.append(Range(each.name, counting, worst, best, figures, ranked=rank is not None))
            rows.append([each.name, runs, counting, worst, best, best - worst])
    name = score_name(comparison.metric)
    caption = f"{name} from worst to best run, for teams with several. The dot is the run that counts."
    caption += comparison.left_out(comparison.metric)
    if rows:
        columns = ["System", "Runs", "Counting", "Worst", "Best", "Spread"]
        yield Exhibit(
            "spread", "Spread among a team's runs", caption, columns, rows, figure=Ranges(ranges, name)
        )


def _ranking(comparison: Comparison, metric: Metric) -> Exhibit:
    names = {"f1": "Accuracy"} if metric.is_accuracy else FIGURES
    figures, places = [(metric.name, name) for name in names], comparison.ranking(metric.name)
    columns, rows, summary = (
        ["Rank", "System", *names.values()],
        _rows(places, figures),
        _median_row(comparison, figures),
    )
    intervals = [comparison.interval(each, metric.name) for _, each in places]
    if any(intervals):
        columns += ["95% from", "95% to"]
        for row, interval in zip([*rows, summary], [*intervals, None], strict=True):
            row += interval or (None, None)
    caption = metric.description
    if "mean" not in caption and metric.average != "micro":  # a scheme's own description may not say so
        caption += how_counted(metric)
    if reason := comparison.findings.get("intervals", {}).get("unavailable", {}).get(metric.name):
        caption += f" {reason}"
    caption += comparison.left_out(metric)
    title = f"Ranking by {metric.title}"
    return Exhibit(f"ranking-{metric.name}", title, caption, columns, rows, [summary], stub=2, minor=True)
