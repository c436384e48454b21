"""The units that intervals and tests resample, and when there are none."""

from typing import NamedTuple

import numpy as np

from nerscore.arrays import Ints
from nerscore.corpus.corpus import Corpus
from nerscore.metrics.metric import Metric
from nerscore.problems import counted

FEWEST_UNITS = 20


class Units(NamedTuple):
    """The gold's documents where it marks enough of them, and otherwise its sentences."""

    name: str
    first_sentences: Ints

    @classmethod
    def of(cls, gold: Corpus) -> "Units":
        if len(starts := gold.document_starts) >= FEWEST_UNITS:
            return cls("document", gold.text.sentences_of(starts))
        return cls("line" if gold.text.is_raw else "sentence", np.arange(gold.sentence_count))

    @property
    def size(self) -> int:
        return len(self.first_sentences)

    @property
    def of_sentence(self) -> Ints:
        """The unit of each sentence, up to the first of the last unit."""
        return np.repeat(
            np.arange(self.size), np.diff(self.first_sentences, append=self.first_sentences[-1] + 1)
        )


def why_no_intervals(gold: Corpus, metric: Metric) -> str:
    """Why the metric has no intervals or tests on this gold, or nothing if it has."""
    units, documents = Units.of(gold), len(gold.document_starts)
    needs = f"Intervals and tests need at least {FEWEST_UNITS} to resample."
    if reason := metric.why_not_for(gold):
        return f"{metric.title} has no figure, because {reason}."
    if not metric.adds_up:
        return (
            f"{metric.title} has no intervals or tests. It is counted over the whole text, "
            "so it is no sum over sentences or documents that could be resampled."
        )
    if metric.average == "documents" and 0 < documents < FEWEST_UNITS:
        return f"{metric.title} is a mean over documents, and the gold has {documents}. {needs}"
    return f"The gold has {counted(units.size, units.name)}. {needs}" if units.size < FEWEST_UNITS else ""
