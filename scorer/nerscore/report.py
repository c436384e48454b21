"""A result as tables."""

from collections.abc import Mapping

from nerscore.corpus.corpus import Corpus
from nerscore.metrics.counts import Counts
from nerscore.metrics.scores import Accuracy
from nerscore.problems import counted
from nerscore.scoring import Result
from nerscore.tables import Cell, Table

FIGURES = ("Precision", "Recall", "F1", "TP", "FP", "FN")


def tables(result: Result, *, all_classes: bool = False) -> list[Table]:
    """The metrics, their slices, and the classes under the ranking metric or under every metric."""
    metrics = result.metrics
    rows = [
        (with_average(name, result.scheme.metric(name).average), *_figures(each))
        for name, each in metrics.items()
    ]
    shown = [Table("Metrics", ("Metric", *FIGURES), rows)]
    if slices := [
        (name, key, *_figures(part)) for name, m in metrics.items() for key, part in m.slices.items()
    ]:
        shown.append(Table("Slices", ("Metric", "Slice", *FIGURES), slices))
    for name, metric in metrics.items():
        if all_classes or name == result.ranking_metric:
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
    return Table("Scores", ("metric", "slice", "class", *(name.lower() for name in FIGURES)), rows)


def sizes_of(corpus: Corpus) -> str:
    """Such as "2 sentences, 10 tokens, 3 entities"."""
    text = corpus.text
    if text.is_raw:
        sizes = [counted(len(text.document_ids), "document")]
    else:
        sizes = [counted(text.sentence_count, "sentence"), counted(text.token_count, "token")]
    return ", ".join([*sizes, counted(len(corpus.spans), "entity", "entities")])


def with_average(metric: str, average: str) -> str:
    """A mean's figures do not follow from the counts beside them, so its row says what they are."""
    return metric if average == "micro" else f"{metric} (mean of {average})"


def _class_table(metric: str, classes: Mapping[str, Counts]) -> list[Table]:
    rows = [
        (name, *_figures(counts)) for name, counts in classes.items() if counts.tp + counts.fp + counts.fn
    ]
    return [Table(f"Classes under {metric}", ("Class", *FIGURES), rows)] if rows else []


def _figures(counts: Counts) -> tuple[Cell, ...]:
    if isinstance(counts, Accuracy):
        return None, None, counts.accuracy, None, None, None
    return counts.precision, counts.recall, counts.f1, counts.tp, counts.fp, counts.fn
