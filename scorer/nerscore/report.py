"""A result as tables."""

from collections.abc import Mapping

from nerscore.metrics.counts import Counts
from nerscore.metrics.scores import Accuracy
from nerscore.scoring import Result
from nerscore.tables import Cell, Table

_FIGURES = ("Precision", "Recall", "F1", "TP", "FP", "FN")


def tables(result: Result, *, all_classes: bool = False) -> list[Table]:
    """The metrics, their slices, and the classes under the ranking metric or under every metric."""
    metrics = result.metrics
    shown = [Table("Metrics", ("Metric", *_FIGURES), [(name, *_figures(m)) for name, m in metrics.items()])]
    if slices := [
        (name, key, *_figures(part)) for name, m in metrics.items() for key, part in m.slices.items()
    ]:
        shown.append(Table("Slices", ("Metric", "Slice", *_FIGURES), slices))
    # A flat run has no figure for the ranking metric.
    ranking = result.scheme.ranking_metric if result.scheme.ranking_metric in metrics else next(iter(metrics))
    for name, metric in metrics.items():
        if all_classes or name == ranking:
            shown += _class_table(name, metric.classes)
        for key, part in metric.slices.items() if all_classes else ():
            shown += _class_table(f"{name}, {key}", part.classes)
    return shown


def long_table(result: Result) -> Table:
    """Every figure in one table, for a spreadsheet or a script."""
    rows: list[tuple[Cell, ...]] = []
    for name, metric in result.metrics.items():
        for key, part in {"": metric, **metric.slices}.items():
            rows += [(name, key, label, *_figures(c)) for label, c in {"": part, **part.classes}.items()]
    return Table("Scores", ("metric", "slice", "class", *(name.lower() for name in _FIGURES)), rows)


def _class_table(metric: str, classes: Mapping[str, Counts]) -> list[Table]:
    rows = [
        (name, *_figures(counts)) for name, counts in classes.items() if counts.tp + counts.fp + counts.fn
    ]
    return [Table(f"Classes under {metric}", ("Class", *_FIGURES), rows)] if rows else []


def _figures(counts: Counts) -> tuple[Cell, ...]:
    if isinstance(counts, Accuracy):
        return None, None, counts.accuracy, None, None, None
    return counts.precision, counts.recall, counts.f1, counts.tp, counts.fp, counts.fn
