"""A scheme is data: its classes, its metrics and how its entities may lie."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal
from unicodedata import normalize

from nerscore.labels.grammar import has_prefix, is_class_name
from nerscore.limits import LONGEST_CLASS, MOST_CLASSES
from nerscore.metrics.metric import Metric
from nerscore.problems import listed


@dataclass(frozen=True)
class Scheme:
    name: str
    title: str = field(repr=False)
    # Empty where the classes come from the data.
    classes: tuple[str, ...] = field(repr=False)
    metrics: tuple[Metric, ...] = field(repr=False)
    ranking_metric: str = field(repr=False)
    # Also decides how tags become spans, invalid ones included: see `nerscore.labels`.
    structure: Literal["flat", "two-level", "nested"] = field(repr=False)
    usual_format: str = field(repr=False)

    def __reduce__(self) -> tuple[object, ...]:
        """Metrics hold functions, so a copy or a pickle refers to them by the scheme's name."""
        from nerscore.schemes import scheme_with

        return scheme_with, (self.name, self.classes)

    def metric(self, name: str) -> Metric:
        return {metric.name: metric for metric in self.metrics}[name]

    def with_classes(self, classes: Iterable[str]) -> "Scheme":
        """This scheme with a task's own class list. Files with any other class are refused."""
        names = tuple(normalize("NFC", name) for name in classes)
        if names == self.classes:
            return self
        if self.structure == "nested":
            raise ValueError(
                f"The classes of {self.name} are fixed, because its metrics are defined on them."
            )
        if not 0 < len(names) <= MOST_CLASSES:
            raise ValueError(f"A class list needs between 1 and {MOST_CLASSES:,} classes.")
        if unfit := [name for name in names if not is_class_name(name) or has_prefix(name, names)]:
            raise ValueError(
                f"Not a class name: {listed(unfit)}. A name has 1 to {LONGEST_CLASS} visible characters, "
                "no '|', and no B- or I- in front."
            )
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise ValueError(f"The class list repeats {listed(repeated)}.")
        return replace(self, classes=names)
