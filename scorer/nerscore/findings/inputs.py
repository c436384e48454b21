"""The runs that are compared, with their gold."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from nerscore.corpus.corpus import Corpus, with_shared_classes
from nerscore.findings.errors import Errors, classify_errors
from nerscore.findings.packing import OnDemand, pack_run
from nerscore.metrics.metric import Metric, measure
from nerscore.metrics.scores import Score, SpanScore
from nerscore.scoring import score


@dataclass(frozen=True, eq=False)
class ComparisonInput:
    """`metric` ranks. `ranked` has the positions of the runs that compete; the others are baselines or so.

    The runs must have been read against the gold. A score holds both sides' entities, so none is kept.
    Nor is a run, which lets `runs` be packed: see `pack_runs`.
    """

    gold: Corpus
    runs: Sequence[Corpus]
    metric: str
    ranked: Sequence[int] = ()
    training: Sequence[Corpus] = ()

    @property
    def ranking_metric(self) -> Metric:
        return self.gold.scheme.metric(self.metric)

    @cached_property
    def error_metric(self) -> Metric:
        return error_metric(self.gold, self.metric, flat=are_flat(self.runs))

    def scores(self, metrics: Sequence[Metric]) -> Iterator[tuple[int, str, Score]]:
        """A run's position, a metric's name and the score, for each of these metrics that applies to it."""
        for position in range(len(self.runs)):
            for name, each in self._measure(position, metrics).items():
                yield position, name, each

    def span_scores(self, metric: Metric, among: Iterable[int]) -> Iterator[tuple[int, SpanScore]]:
        """The position and the score of each of these runs that a metric of entities applies to."""
        for position in among:
            if isinstance(each := self._measure(position, [metric]).get(metric.name), SpanScore):
                yield position, each

    def each_runs_errors(self) -> Iterator[tuple[int, Errors]]:
        """By position, for the runs that the `error_metric` applies to."""
        return ((position, self.errors_of(position)) for position in self.error_positions)

    @cached_property
    def error_positions(self) -> list[int]:
        """The positions of the runs that the `error_metric` applies to."""
        return [
            i for i, run in enumerate(self.scored_runs) if self.error_metric.takes_flat_runs or not run.flat
        ]

    def errors_of(self, position: int) -> Errors:
        ((_, each),) = self.span_scores(self.error_metric, [position])
        return classify_errors(each.outcomes, self.error_metric)

    @cached_property
    def errors(self) -> dict[int, Errors]:
        return dict(self.each_runs_errors())

    @cached_property
    def scored_runs(self) -> Sequence[Corpus]:
        """The runs as scoring sees them: it gives a class the gold's letter case, which reading cannot."""
        gold, known = self.gold, set(self.gold.classes)
        return OnDemand(
            partial(self.runs.__getitem__, position)
            if known.issuperset(run.classes)
            else pack_run(gold, score(gold, run).run)
            for position, run in enumerate(self.runs)
        )

    def _measure(self, position: int, metrics: Sequence[Metric]) -> dict[str, Score]:
        sides = [self.gold, self.scored_runs[position]]
        return measure(metrics, *(sides if sides[1].flat else with_shared_classes(sides)))


def are_flat(runs: Sequence[Corpus]) -> bool:
    """Whether these are CNEC runs with supertypes only. A run without entities does not decide."""
    return any(run.flat for run in runs) and all(run.flat or not len(run.spans) for run in runs)


def error_metric(gold: Corpus, preferred: str, *, flat: bool) -> Metric:
    """The metric whose errors are analysed: the preferred one, or the first that matches entities here."""
    for metric in (gold.scheme.metric(preferred), *gold.scheme.metrics):
        if not metric.is_accuracy and not metric.why_not_for(gold) and (metric.takes_flat_runs or not flat):
            return metric
    raise ValueError("errors need a metric that matches entities, and none applies to these files")


def on_text_of(gold: Corpus, run: Corpus) -> Corpus:
    """A run that was read against this gold, in less memory: above all, without its own copy of the text."""
    tags = run.tags
    if tags is not None and tags.max(initial=0) <= np.iinfo(np.int8).max:
        tags = tags.astype(np.int8)
    return replace(run, text=gold.text, tags=tags)
