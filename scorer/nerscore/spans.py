"""Entities as parallel arrays."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nerscore.arrays import Bools, Ints, changes, ranges

# Values of `Spans.mixed`, for GermEval chunks whose tags disagree about the class.
MIXED_SUFFIX = 1
MIXED_BASE = 2


@dataclass(frozen=True, eq=False)
class Spans:
    """Token offsets (`end` is exclusive), positions in `classes`, and levels that count from 0."""

    classes: tuple[str, ...]
    start: Ints
    end: Ints
    label: Ints
    level: Ints
    mixed: Ints

    @classmethod
    def of(
        cls, classes: Iterable[str], start: Ints, end: Ints, label: Ints, level: Ints | int = 0
    ) -> "Spans":
        levels = np.zeros(len(start), np.int64) + level
        start, end, label = (np.asarray(values, np.int64) for values in (start, end, label))
        return cls(tuple(classes), start, end, label, levels, np.zeros(len(start), np.int8))

    @classmethod
    def from_tuples(cls, spans: Iterable[tuple[int, int, str, int]]) -> "Spans":
        labels: dict[str, int] = {}
        rows = [
            (start, end, labels.setdefault(name, len(labels)), level) for start, end, name, level in spans
        ]
        return cls.of(labels, *np.array(rows, np.int64).reshape(-1, 4).T.copy())

    @classmethod
    def concatenated(cls, parts: list["Spans"]) -> "Spans":
        """Parts that share their classes, one after another."""
        return cls(parts[0].classes, *map(np.concatenate, zip(*(part.arrays for part in parts), strict=True)))

    def __len__(self) -> int:
        return len(self.start)

    def __iter__(self) -> Iterator[tuple[int, int, str, int]]:
        """(start, end, class, level) for each span."""
        names = [self.classes[label] for label in self.label.tolist()]
        return zip(self.start.tolist(), self.end.tolist(), names, self.level.tolist(), strict=True)

    @property
    def arrays(self) -> tuple[Ints, ...]:
        return self.start, self.end, self.label, self.level, self.mixed

    def take(self, which: NDArray[Any]) -> "Spans":
        positions = np.flatnonzero(which) if which.dtype == bool else which
        return Spans(self.classes, *(values.take(positions) for values in self.arrays))

    def class_counts(self) -> dict[str, int]:
        """How often each class occurs, for those that do."""
        counts = np.bincount(self.label, minlength=len(self.classes)).tolist()
        return {name: count for name, count in zip(self.classes, counts, strict=True) if count}

    def in_classes(self, wanted: Callable[[str], bool]) -> Bools:
        return np.array([wanted(name) for name in self.classes], bool)[self.label]

    def renamed(self, rename: Callable[[str], str] = str, classes: Iterable[str] | None = None) -> "Spans":
        """Under other class names. `classes` orders them, and must hold each one that occurs."""
        names = [rename(name) for name in self.classes]
        classes = tuple(dict.fromkeys(names) if classes is None else classes)
        position = {name: label for label, name in enumerate(classes)}
        labels = np.array([position.get(name, -1) for name in names], np.int64)
        return replace(self, classes=classes, label=labels.take(self.label))

    def without_levels(self) -> "Spans":
        return replace(self, level=np.zeros_like(self.level))

    def outer_first(self) -> "Spans":
        """In reading order. Among spans with the same tokens, the lower level and then the earlier leads."""
        return self.take(np.lexsort((self.level, -self.end, self.start)))

    def distinct(self) -> "Spans":
        """The first of each (start, end, class)."""
        order = np.lexsort((self.label, self.end, self.start))
        first = changes(self.start[order]) | changes(self.end[order]) | changes(self.label[order])
        return self.take(np.sort(order[first]))

    def nested(self) -> "Spans":
        """With each level set to the number of spans around it. They must be outer first."""
        ended = np.sort(self.end).searchsorted(self.start, "right")
        return replace(self, level=np.arange(len(self)) - ended)

    def words(self) -> "Spans":
        """One span for each token of each span."""
        tokens = ranges(self.start, self.end)
        return Spans.of(self.classes, tokens, tokens + 1, np.repeat(self.label, self.end - self.start))

    def iob2(self, token_count: int) -> Ints:
        """Spans that do not overlap as one code per token: 0 for O, 2 * label + 1 for B, + 2 for I."""
        codes = np.zeros(token_count, np.int16)
        codes[ranges(self.start, self.end)] = np.repeat(2 * self.label + 2, self.end - self.start)
        codes[self.start] -= 1
        return codes


def iob2_names(classes: Iterable[str]) -> list[str]:
    """The tag that each code of `Spans.iob2` stands for."""
    return ["O", *(f"{prefix}-{name}" for name in classes for prefix in "BI")]
