"""A scheme: a task's classes, its metrics, and how its entities may lie."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, field, replace
from hashlib import sha256
from typing import Literal
from unicodedata import normalize

from nerscore.grammar import has_prefix, is_class_name
from nerscore.limits import LONGEST_CLASS, MOST_CLASSES, MOST_DEPTH
from nerscore.metrics.metric import Metric
from nerscore.problems import listed

# The name of every scheme that is not built in.
CUSTOM = "custom"

Structure = Literal["flat", "two-level", "nested", "cnec"]
# For each structure, how many entities one token can be in, and the format that holds them best.
STRUCTURES: dict[Structure, tuple[int, str]] = {
    "flat": (1, "conll"),
    "two-level": (2, "germeval"),
    "nested": (MOST_DEPTH, "jsonl"),
    "cnec": (MOST_DEPTH, "brackets"),
}


@dataclass(frozen=True)
class Scheme:
    """What a scheme file defines, with the defaults filled in."""

    name: str
    title: str = field(repr=False)
    # The file's `entities`. It also decides how tags become spans: see `nerscore.corpus.building`.
    structure: Structure = field(repr=False)
    # Empty where the classes come from the data.
    classes: tuple[str, ...] = field(repr=False)
    metrics: tuple[Metric, ...] = field(repr=False)
    ranking_metric: str = field(repr=False)
    # The tag column, by its heading or its number from 1.
    column: str | int | None = field(default=None, repr=False)
    # What becomes of a run with a class that is not listed. Counted ones are false positives.
    other_classes: Literal["count", "refuse"] = field(default="count", repr=False)

    @property
    def most_depth(self) -> int:
        return STRUCTURES[self.structure][0]

    @property
    def has_levels(self) -> bool:
        """Whether each entity lies on an outer or an inner level, which metrics compare."""
        return self.structure == "two-level"

    @property
    def nests(self) -> bool:
        """Whether entities nest to any depth."""
        return self.most_depth > 2

    @property
    def is_cnec(self) -> bool:
        return self.structure == "cnec"

    @property
    def usual_format(self) -> str:
        return STRUCTURES[self.structure][1]

    @property
    def called(self) -> str:
        """Its name in messages, as in "the ... scheme"."""
        return "task's" if self.name == CUSTOM else self.name

    @property
    def shown_name(self) -> str:
        """A built-in scheme's name, or another's title."""
        return self.title if self.name == CUSTOM else self.name

    @property
    def identity(self) -> str:
        """What stands for the scheme in a signature: a built-in name, or a hash of the definition."""
        if self.name != CUSTOM:
            return self.name
        definition = repr((self._rules(), self.classes, self.other_classes))
        return f"{CUSTOM}-{sha256(definition.encode()).hexdigest()[:12]}"

    def metric(self, name: str) -> Metric:
        return {metric.name: metric for metric in self.metrics}[name]

    def class_order(self, names: Iterable[str]) -> tuple[str, ...]:
        """The listed classes, and after them the others among these names, sorted."""
        return (*self.classes, *sorted(set(names) - set(self.classes)))

    def scores_like(self, other: "Scheme") -> bool:
        """Whether the two differ only in their wording and, outside CNEC, in their class lists."""
        return self._rules() == other._rules() and (not self.is_cnec or self.classes == other.classes)

    def with_classes(self, classes: Iterable[str], others: Literal["count", "refuse"] = "refuse") -> "Scheme":
        """This scheme with a task's own classes. A gold with another is refused, and by default a run."""
        names = tuple(normalize("NFC", name) for name in classes)
        if self.is_cnec and names == self.classes:
            return self
        if self.is_cnec:
            raise ValueError(
                f"The classes of {self.name} are fixed, because its metrics are defined on them."
            )
        if fault := class_list_fault(names):
            raise ValueError(fault)
        return replace(self, classes=names, other_classes=others)

    def _rules(self) -> tuple[object, ...]:
        metrics = [astuple(replace(metric, title="", description="")) for metric in self.metrics]
        return self.structure, self.column, self.ranking_metric, metrics


def class_list_fault(names: Sequence[str]) -> str:
    """What is wrong with a class list, or nothing."""
    if not 0 < len(names) <= MOST_CLASSES:
        return f"A class list needs between 1 and {MOST_CLASSES:,} classes."
    if unfit := [name for name in names if not is_class_name(name) or has_prefix(name, names)]:
        return (
            f"Not a class name: {listed(unfit)}. A name has 1 to {LONGEST_CLASS} visible characters, "
            "no '|', and no B- or I- in front."
        )
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        return f"The class list repeats {listed(repeated)}."
    return ""
