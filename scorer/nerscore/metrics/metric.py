"""What a scheme's metrics are made of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from nerscore.arrays import Ints
from nerscore.metrics.counts import Accuracy, Counts, Score
from nerscore.metrics.matchers import Outcomes, exact
from nerscore.spans import Spans

if TYPE_CHECKING:
    from nerscore.corpus import Corpus

View = Callable[["Corpus"], Spans]
Slicer = Callable[[Outcomes, "Corpus", "Corpus"], Mapping[str, Counts]]


@dataclass(frozen=True, eq=False)
class Metric:
    """A span metric has a `view`; an accuracy has `tags`, which codes each side's tags, a row per level."""

    name: str
    title: str = field(repr=False)
    description: str = field(repr=False)
    view: View = field(default=lambda corpus: corpus.spans, repr=False)
    matcher: Callable[[Spans, Spans], Outcomes] = field(default=exact, repr=False)
    slicers: tuple[Slicer, ...] = field(default=(), repr=False)
    by_class: bool = field(default=True, repr=False)
    # Whether a CNEC run with supertypes only has a figure.
    takes_flat_runs: bool = field(default=True, repr=False)
    tags: Callable[["Corpus"], Ints] | None = field(default=None, repr=False)

    def measure(self, gold: "Corpus", run: "Corpus") -> Score:
        """Score an aligned run. Both sides' views must have one class list."""
        if self.tags is not None:
            return Accuracy(self.tags(gold) != self.tags(run), gold.text)
        outcomes = self.matcher(self.view(gold), self.view(run))
        slices = {name: part for slicer in self.slicers for name, part in slicer(outcomes, gold, run).items()}
        return Score(outcomes, gold.text, slices, self.by_class)
