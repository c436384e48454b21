"""One metric's result for one run, under each kind of average."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from math import fsum
from typing import Any

import numpy as np

from nerscore.arrays import Bools, Floats, Ints
from nerscore.metrics.counts import Counts, percentage
from nerscore.metrics.matchers import Outcomes
from nerscore.metrics.ratios import Ratios
from nerscore.text import Text


class Score(Counts, ABC):
    """What every metric gives: a `value` that ranks, and the `ratios` that it can be computed from."""

    slices: Mapping[str, Counts] = {}

    @property
    def value(self) -> float:
        """A percentage: F1 under the metric's average, or the accuracy."""
        return self.f1

    @property
    @abstractmethod
    def ratios(self) -> Ratios: ...

    @property
    @abstractmethod
    def per_sentence(self) -> Ints | Floats:
        """A row of (tp, fp, fn) for each sentence."""


class SpanScore(Score):
    """Entities were matched. Precision, recall and F1 come from the summed counts."""

    def __init__(self, outcomes: Outcomes, total: Counts, text: Text, slices: Mapping[str, Counts]) -> None:
        super().__init__(total.tp, total.fp, total.fn, total.classes, total.predicted_tp)
        self.outcomes, self.slices, self._text = outcomes, slices, text

    @cached_property
    def per_sentence(self) -> Ints | Floats:
        return self._count_within(self._text.sentence_starts[:-1])

    @cached_property
    def ratios(self) -> Ratios:
        return self._f1_ratios(1, np.zeros(len(self.outcomes.gold.classes), np.int64))

    def to_json(self) -> dict[str, Any]:
        figures = super().to_json()
        figures.setdefault("classes", {})
        if self.slices:
            figures["slices"] = {name: counts.to_json() for name, counts in self.slices.items()}
        return figures

    def _count_within(self, starts: Ints) -> Ints | Floats:
        """A row of (tp, fp, fn) for each stretch of the text. An entity belongs where it starts."""
        gold, run, gold_credit, run_credit = self.outcomes
        columns = [
            np.bincount(starts.searchsorted(spans.start, "right") - 1, amounts, len(starts))
            for spans, amounts in ((gold, gold_credit), (run, 1.0 - run_credit), (gold, 1.0 - gold_credit))
        ]
        counts = np.stack(columns, axis=1)
        return counts.astype(np.int64) if gold_credit.dtype == bool else counts.astype(np.float64)

    def _f1_ratios(self, size: int, ratio_of_class: Ints) -> Ratios:
        """An entry for each span of either side, except those whose class has the ratio -1."""
        gold, run, gold_credit, _ = self.outcomes
        ratio = ratio_of_class[np.concatenate([gold.label, run.label])]
        kept = ratio >= 0
        sentence = self._text.sentences_of(np.concatenate([gold.start, run.start])[kept])
        numerator = np.concatenate([2.0 * gold_credit, np.zeros(len(run))])[kept]
        in_gold = np.concatenate([np.ones(len(gold)), np.zeros(len(run))])[kept]
        return Ratios(size, sentence, ratio[kept], numerator, np.ones(len(sentence)), in_gold)


class _MeanScore(SpanScore):
    """Precision, recall and F1 are each the mean over some parts. The counts are still the totals."""

    average: str

    @property
    @abstractmethod
    def _parts(self) -> Floats:
        """A row of (tp, fp, fn) for each part."""

    @cached_property
    def _figures(self) -> Floats:
        """A row of precision, recall and F1 for each part, from 0 to 1."""
        tp, fp, fn = self._parts.T
        wholes = np.stack([tp + fp, tp + fn, tp + (fp + fn) / 2], axis=1)
        figures: Floats = np.divide(tp[:, None], wholes, out=np.zeros(wholes.shape), where=wholes > 0)
        return figures

    def _mean(self, column: int) -> float:
        return percentage(fsum(self._figures[:, column].tolist()), len(self._figures))

    @property
    def precision(self) -> float:
        return self._mean(0)

    @property
    def recall(self) -> float:
        return self._mean(1)

    @property
    def f1(self) -> float:
        return self._mean(2)

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"average": self.average}


class ClassMean(_MeanScore):
    """Over the classes that occur in the gold, so that all runs share one denominator."""

    average = "classes"

    @property
    def _parts(self) -> Floats:
        rows = [(each.tp, each.fp, each.fn) for each in self.classes.values() if each.tp + each.fn]
        return np.array(rows, np.float64).reshape(-1, 3)

    @cached_property
    def ratios(self) -> Ratios:
        gold = self.outcomes.gold
        position = {name: ratio for ratio, name in enumerate(sorted(gold.class_counts()))}
        ratio_of_class = np.array([position.get(name, -1) for name in gold.classes], np.int64)
        return self._f1_ratios(len(position), ratio_of_class)


class DocumentMean(_MeanScore):
    """Over the documents, or else the sentences, that have a gold or a predicted entity."""

    average = "documents"

    @cached_property
    def _documents(self) -> tuple[Ints, Floats]:
        """The first position and the counts of each document that is in the mean."""
        starts = self._text.document_starts
        starts = starts if len(starts) else self._text.sentence_starts[:-1]
        counts = self._count_within(starts).astype(np.float64)
        has_entities = counts.any(axis=1)
        return starts[has_entities], counts[has_entities]

    @property
    def _parts(self) -> Floats:
        return self._documents[1]

    @cached_property
    def ratios(self) -> Ratios:
        """A document's entry stands at its first sentence, so only whole documents can be resampled."""
        sentence, ones = self._text.sentences_of(self._documents[0]), np.ones(len(self._figures))
        return Ratios(1, sentence, np.zeros_like(sentence), self._figures[:, 2], ones, ones)


class Accuracy(Score):
    """The share of right tags. A wrong one is a false positive and a false negative."""

    def __init__(self, wrong: Bools, text: Text) -> None:
        """`wrong` has a row for each level."""
        errors = int(np.count_nonzero(wrong))
        self.correct, self.total = wrong.size - errors, wrong.size
        super().__init__(self.correct, errors, errors)
        self.accuracy = percentage(self.correct, self.total)
        self._wrong, self._text = wrong, text

    @property
    def value(self) -> float:
        return self.accuracy

    @cached_property
    def per_sentence(self) -> Ints:
        text = self._text
        errors = np.bincount(text.sentences_of(np.nonzero(self._wrong)[1]), minlength=text.sentence_count)
        return np.stack([len(self._wrong) * np.diff(text.sentence_starts) - errors, errors, errors], axis=1)

    @cached_property
    def ratios(self) -> Ratios:
        right, wrong, _ = self.per_sentence.T.astype(np.float64)
        sentence = np.arange(len(right))
        return Ratios(1, sentence, np.zeros_like(sentence), right, right + wrong, right + wrong)

    def to_json(self) -> dict[str, Any]:
        return {"correct": self.correct, "total": self.total, "accuracy": self.accuracy}


AVERAGES: Mapping[str, type[SpanScore]] = {
    "micro": SpanScore,
    "classes": ClassMean,
    "documents": DocumentMean,
}
