"""A metric as a scheme file defines it, and measuring a run with it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from nerscore.arrays import Ints
from nerscore.metrics.counts import Counts, count_outcomes
from nerscore.metrics.matchers import Matcher, Outcomes, matcher_named
from nerscore.metrics.scores import AVERAGES, Accuracy, Score
from nerscore.metrics.slices import SLICERS
from nerscore.metrics.views import VIEWS, Side
from nerscore.spans import Spans

# The `match` of an accuracy, which compares each token's tags and no entities.
TAGS = "tags"


@dataclass(frozen=True)
class Metric:
    """Plain data. The names are keys of `MATCHERS`, `AVERAGES`, `VIEWS` and `SLICERS`."""

    name: str
    title: str = field(repr=False)
    description: str = field(repr=False)
    match: str = "exact"
    average: str = "micro"
    view_name: str = field(default="entities", repr=False)
    rename: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    only: tuple[str, ...] = field(default=(), repr=False)
    without: tuple[str, ...] = field(default=(), repr=False)
    slices: tuple[str, ...] = field(default=(), repr=False)

    @property
    def is_accuracy(self) -> bool:
        return self.match == TAGS

    @property
    def figure(self) -> str:
        """The key of the score's value in its JSON."""
        return "accuracy" if self.is_accuracy else "f1"

    @property
    def matcher(self) -> Matcher:
        return matcher_named(self.match)

    @property
    def matching(self) -> tuple[object, ...]:
        """A key that is equal for metrics that differ only in their average, slices or wording."""
        return self.match, self.view_name, self.rename, self.only, self.without

    @property
    def by_class(self) -> bool:
        """Whether each class has figures of its own."""
        return not self.is_accuracy and self.matcher.by_class

    @property
    def adds_up(self) -> bool:
        """Whether a score's `ratios` can be resampled, for intervals and tests."""
        return self.is_accuracy or self.matcher.adds_up

    @property
    def takes_flat_runs(self) -> bool:
        """Whether a CNEC run with supertypes only has a figure."""
        return VIEWS[self.view_name].takes_flat_runs

    def why_not_for(self, gold: Side) -> str:
        """Why no run has a figure on this gold, or nothing if runs do."""
        if self.is_accuracy:
            return "raw text has no tokens to tag" if gold.text.is_raw else ""
        return "the gold has no words" if self.matcher.needs_words and not gold.text.has_words else ""

    def view(self, side: Side) -> Spans:
        """The spans that this metric counts on one side."""
        spans = VIEWS[self.view_name].spans(side)
        if self.rename:
            names = dict(self.rename)
            spans = spans.renamed(lambda name: names.get(name, name)).distinct(per_level=True)
        if self.only or self.without:
            kept = [
                name for name in spans.classes if name in (self.only or [name]) and name not in self.without
            ]
            spans = spans.take(spans.in_classes(kept.__contains__)).renamed(classes=kept)
        return self.matcher.reduce(spans, side.text)


def measure(metrics: Iterable[Metric], gold: Side, run: Side) -> dict[str, Score]:
    """The score under each metric that applies. Both sides have one class list, unless the run is flat."""
    scores: dict[str, Score] = {}
    # Metrics that differ only in their average or slices share the matching.
    matched: dict[tuple[object, ...], tuple[Outcomes, Counts]] = {}
    for metric in metrics:
        if metric.why_not_for(gold) or (run.flat and not metric.takes_flat_runs):
            continue
        if metric.is_accuracy:
            scores[metric.name] = Accuracy(_tags(gold) != _tags(run), gold.text)
            continue
        if (key := metric.matching) not in matched:
            outcomes = metric.matcher.match(metric.view(gold), metric.view(run), gold.text)
            matched[key] = outcomes, count_outcomes(outcomes, by_class=metric.by_class)
        outcomes, total = matched[key]
        slices: dict[str, Counts] = {}
        for name in metric.slices:
            slices |= SLICERS[name].split(outcomes, gold.text, metric.by_class)
        scores[metric.name] = AVERAGES[metric.average](outcomes, total, gold.text, slices)
    return scores


def _tags(side: Side) -> Ints:
    """A row of codes for each level: two levels as they were written, and flat entities as IOB2."""
    return side.spans.iob2(side.text.size).reshape(1, -1) if side.tags is None else side.tags
