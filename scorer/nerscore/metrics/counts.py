"""True and false positives and negatives, and the percentages that follow from them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nerscore.arrays import Bools
from nerscore.metrics.matchers import Outcomes
from nerscore.spans import Spans


def percentage(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


class Counts:
    """Micro-averaged. The counts are whole numbers, unless the matcher gives partial credit."""

    def __init__(
        self,
        tp: float,
        fp: float,
        fn: float,
        classes: Mapping[str, "Counts"] | None = None,
        predicted_tp: float | None = None,
    ) -> None:
        self.tp, self.fp, self.fn = tp, fp, fn
        self.classes = classes or {}
        # Differs from `tp` in some slices: a right span may lie deeper in the run than in the gold.
        self.predicted_tp = tp if predicted_tp is None else predicted_tp

    def __repr__(self) -> str:
        return f"{type(self).__name__}(tp={self.tp}, fp={self.fp}, fn={self.fn}, f1={self.f1:.2f})"

    @property
    def precision(self) -> float:
        return percentage(self.predicted_tp, self.predicted_tp + self.fp)

    @property
    def recall(self) -> float:
        return percentage(self.tp, self.tp + self.fn)

    @property
    def f1(self) -> float:
        # One division of whole numbers, so that equal scores tie exactly.
        both = 2 * self.tp * self.predicted_tp
        return percentage(both, both + self.tp * self.fp + self.predicted_tp * self.fn)

    def to_json(self) -> dict[str, Any]:
        figures: dict[str, Any] = {"tp": self.tp, "fp": self.fp, "fn": self.fn}
        figures |= {"precision": self.precision, "recall": self.recall, "f1": self.f1}
        if self.predicted_tp != self.tp:
            figures["predicted_tp"] = self.predicted_tp
        if self.classes:
            figures["classes"] = {name: counts.to_json() for name, counts in self.classes.items()}
        return figures


def count_outcomes(outcomes: Outcomes, part: tuple[Bools, Bools] | None = None, *, by_class: bool) -> Counts:
    """The counts of all outcomes, or of the `part` chosen among the gold's and the run's."""
    gold, run, gold_credit, run_credit = outcomes
    tp, fn = _earned_and_lost(gold, gold_credit, part and part[0])
    predicted_tp, fp = _earned_and_lost(run, run_credit, part and part[1])
    classes = {name: Counts(tp[i], fp[i], fn[i]) for i, name in enumerate(gold.classes)} if by_class else None
    return Counts(sum(tp), sum(fp), sum(fn), classes, sum(predicted_tp))


def _earned_and_lost(spans: Spans, credit: Any, chosen: Bools | None) -> tuple[list[float], list[float]]:
    """For each class, the credit of its spans and what they lack of the full credit."""
    label, size = spans.label, len(spans.classes)
    if chosen is not None:
        label, credit = label[chosen], credit[chosen]
    if credit.dtype == bool:
        cells = np.bincount(2 * label + credit, minlength=2 * size).tolist()
        return cells[1::2], cells[::2]
    earned = np.bincount(label, credit, size).astype(np.float64)
    return earned.tolist(), (np.bincount(label, minlength=size) - earned).tolist()
