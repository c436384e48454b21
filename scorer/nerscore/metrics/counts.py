"""Outcomes summed per class and per sentence, and the percentages that follow from the sums."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from nerscore.arrays import Bools, Ints
from nerscore.metrics.matchers import Outcomes
from nerscore.text import Text


def percentage(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


class Counts:
    """True positives, false positives and false negatives, with micro-averaged percentages."""

    def __init__(
        self,
        tp: int,
        fp: int,
        fn: int,
        classes: Mapping[str, "Counts"] | None = None,
        predicted_tp: int | None = None,
    ) -> None:
        self.tp, self.fp, self.fn = tp, fp, fn
        self.classes = classes or {}
        # Differs from `tp` only by depth: a right span may lie deeper in the run than in the gold.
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


class Score(Counts):
    """One metric's counts for one run."""

    def __init__(self, outcomes: Outcomes, text: Text, slices: Mapping[str, Counts], by_class: bool) -> None:
        total = summed(outcomes, by_class=by_class)
        super().__init__(total.tp, total.fp, total.fn, total.classes)
        self.outcomes = outcomes
        self.slices = slices
        self._text = text

    @cached_property
    def per_sentence(self) -> Ints:
        """A row of (tp, fp, fn) for each sentence."""
        gold, run, found, right = self.outcomes
        starts = (gold.start[found], run.start[~right], gold.start[~found])
        return np.stack([self._by_sentence(start) for start in starts], axis=1)

    def to_json(self) -> dict[str, Any]:
        figures = super().to_json()
        figures.setdefault("classes", {})
        if self.slices:
            figures["slices"] = {name: counts.to_json() for name, counts in self.slices.items()}
        return figures

    def _by_sentence(self, tokens: Ints) -> Ints:
        return np.bincount(self._text.sentences_of(tokens), minlength=self._text.sentence_count)


class Accuracy(Score):
    """The share of right tags. A wrong one is a false positive and a false negative, so `f1` equals it."""

    def __init__(self, wrong: Bools, text: Text) -> None:
        errors = int(np.count_nonzero(wrong))
        Counts.__init__(self, wrong.size - errors, errors, errors)
        self.correct, self.total, self.accuracy = self.tp, wrong.size, self.recall
        # A row per level, in place of outcomes per span.
        self.wrong = wrong
        self.slices = {}
        self._text = text

    @cached_property
    def per_sentence(self) -> Ints:
        errors = self._by_sentence(np.nonzero(self.wrong)[1])
        return np.stack(
            [len(self.wrong) * np.diff(self._text.sentence_starts) - errors, errors, errors], axis=1
        )

    def to_json(self) -> dict[str, Any]:
        return {"correct": self.correct, "total": self.total, "accuracy": self.accuracy}


def summed(outcomes: Outcomes, part: tuple[Bools, Bools] | None = None, *, by_class: bool) -> Counts:
    """The counts of all outcomes, or of the `part` chosen among the gold's and the run's."""
    gold, run, found, right = outcomes
    gold_cells, run_cells = 2 * gold.label + found, 2 * run.label + right
    if part is not None:
        gold_cells, run_cells = gold_cells[part[0]], run_cells[part[1]]
    size = 2 * len(gold.classes)
    missed_or_found = np.bincount(gold_cells, minlength=size).tolist()
    wrong_or_right = np.bincount(run_cells, minlength=size).tolist()
    tp, fp, fn, predicted_tp = (
        missed_or_found[1::2],
        wrong_or_right[::2],
        missed_or_found[::2],
        wrong_or_right[1::2],
    )
    classes = {name: Counts(tp[i], fp[i], fn[i]) for i, name in enumerate(gold.classes)} if by_class else None
    return Counts(sum(tp), sum(fp), sum(fn), classes, sum(predicted_tp))
