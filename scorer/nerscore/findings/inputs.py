"""The runs that are compared, with their gold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from nerscore.corpus.corpus import Corpus
from nerscore.findings.errors import Errors, classify_errors
from nerscore.metrics.metric import Metric
from nerscore.metrics.scores import Score
from nerscore.scoring import Result, score


@dataclass(frozen=True, eq=False)
class ComparisonInput:
    """`ranked` has the positions of the runs that compete; the others are baselines and the like."""

    gold: Corpus
    runs: Sequence[Corpus]
    metric: str
    ranked: Sequence[int]
    training: Sequence[Corpus] = ()

    @cached_property
    def results(self) -> list[Result]:
        return [score(self.gold, run) for run in self.runs]

    def scores(self, metric: str) -> dict[int, Score]:
        """By position, for the runs that the metric applies to."""
        return {
            i: result.metrics[metric] for i, result in enumerate(self.results) if metric in result.metrics
        }

    @cached_property
    def error_metric(self) -> Metric:
        return error_metric(self.gold, self.metric, flat=are_flat(self.runs))

    @cached_property
    def errors(self) -> dict[int, Errors]:
        return {i: classify_errors(each.outcomes) for i, each in self.scores(self.error_metric.name).items()}


def are_flat(runs: Sequence[Corpus]) -> bool:
    """A run without entities is of neither kind, so it does not decide for the others."""
    return any(run.flat for run in runs) and all(run.flat or not len(run.spans) for run in runs)


def error_metric(gold: Corpus, preferred: str, *, flat: bool) -> Metric:
    """The metric whose errors are analysed: the preferred one, unless it counts tags or lacks flat runs."""
    candidates = [gold.scheme.metric(preferred), *gold.scheme.metrics]
    return next(each for each in candidates if not each.is_accuracy and (each.takes_flat_runs or not flat))


def on_text_of(gold: Corpus, run: Corpus) -> Corpus:
    """A run that was read against this gold, without its own copy of the text, which is most of its size."""
    return replace(run, text=gold.text)
