"""Entities as parallel arrays."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nerscore.arrays import Bools, Ints, changes, ranges, row_keys
from nerscore.text import Text

# Values of `Spans.mixed`, for GermEval chunks whose tags disagree about the class.
MIXED_SUFFIX = 1
MIXED_BASE = 2

# A start and an exclusive end.
Stretch = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Spans:
    """Positions in a text (`end` is exclusive), positions in `classes`, and levels that count from 0."""

    classes: tuple[str, ...]
    start: Ints
    end: Ints
    label: Ints
    level: Ints
    mixed: Ints
    # For each span, a tuple of the stretches inside it that are not part of it. None if no span has a gap.
    gaps: NDArray[np.object_] | None = None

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
    def from_fragments(cls, entities: Iterable[tuple[Sequence[Stretch], str]], level: int = 0) -> "Spans":
        """From each entity's fragments, in any order, and class. Fragments that touch or overlap are one."""
        rows, gaps = [], []
        for fragments, name in entities:
            start, end, between = join_fragments(fragments)
            rows.append((start, end, name, level))
            gaps.append(between)
        return cls.from_tuples(rows).with_gaps(gaps)

    @classmethod
    def concatenated(cls, parts: list["Spans"]) -> "Spans":
        """Parts that share their classes, one after another."""
        start, end, label, level, mixed = map(
            np.concatenate, zip(*(part.arrays for part in parts), strict=True)
        )
        spans = cls(parts[0].classes, start, end, label, level, mixed)
        if all(part.gaps is None for part in parts):
            return spans
        return spans.with_gaps([gaps for part in parts for gaps in part.all_gaps()])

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
        start, end, label, level, mixed = (values.take(positions) for values in self.arrays)
        gaps = None if self.gaps is None else self.gaps.take(positions)
        return Spans(self.classes, start, end, label, level, mixed, gaps)

    def with_gaps(self, gaps: Sequence[tuple[Stretch, ...]]) -> "Spans":
        return replace(self, gaps=np.fromiter(gaps, object, len(gaps)) if any(gaps) else None)

    def all_gaps(self) -> list[tuple[Stretch, ...]]:
        return [()] * len(self) if self.gaps is None else list(self.gaps)

    def has_gap(self) -> Bools:
        return np.zeros(len(self), bool) if self.gaps is None else self.gaps.astype(bool)

    def fragments(self, span: int) -> list[Stretch]:
        """The stretches that one span consists of."""
        gaps = () if self.gaps is None else self.gaps[span]
        return split_at_gaps(int(self.start[span]), int(self.end[span]), gaps)

    def all_fragments(self) -> tuple[Ints, Ints, Ints]:
        """The start and the end of every fragment, and the span that it belongs to."""
        if self.gaps is None:
            return self.start, self.end, np.arange(len(self))
        rows = [(*fragment, span) for span in range(len(self)) for fragment in self.fragments(span)]
        start, end, owner = np.array(rows, np.int64).reshape(-1, 3).T
        return start, end, owner

    def in_fragments(self) -> "Spans":
        """One span for each fragment."""
        start, end, owner = self.all_fragments()
        return replace(self.take(owner), start=start, end=end, gaps=None)

    def moved(self, starts: Ints, ends: Ints) -> "Spans":
        """The spans in other units, given the new place of each position as a start and as an end."""
        moved = replace(self, start=starts[self.start], end=ends[self.end])
        if self.gaps is None:
            return moved
        gaps = self.all_gaps()
        for span in np.flatnonzero(self.has_gap()).tolist():
            fragments = [(int(starts[start]), int(ends[end])) for start, end in self.fragments(span)]
            # A fragment of white space has no place among tokens.
            fragments = [(start, end) for start, end in fragments if start < end] or [(0, 0)]
            moved.start[span], moved.end[span], gaps[span] = join_fragments(fragments)
        return moved.with_gaps(gaps)

    def quotes(self, text: Text) -> list[str]:
        """Each span's words, with a space for a gap."""
        return [" ".join(text.quote(*each) for each in self.fragments(span)) for span in range(len(self))]

    def word_counts(self, text: Text) -> Ints:
        start, end, owner = self.all_fragments()
        first, past = text.word_ranges(start, end)
        return np.bincount(owner, past - first, len(self)).astype(np.int64)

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

    def first_of_each(self, *columns: Ints) -> "Spans":
        """The first of the spans that agree in these values, of which each column has one per span."""
        (keys,) = row_keys(columns)
        order = keys.argsort(kind="stable")
        return self.take(np.sort(order[changes(keys[order])]))

    def distinct(self, *, per_level: bool = False) -> "Spans":
        """The first of the spans that have the same fragments and class."""
        if (self.start[1:] > self.start[:-1]).all():
            return self
        levels = [self.level] if per_level else []
        return self.first_of_each(*levels, self.start, self.end, *gap_codes(self), self.label, self.mixed)

    def nested(self) -> "Spans":
        """With each level set to the number of spans around it. They must be outer first."""
        ended = np.sort(self.end).searchsorted(self.start, "right")
        return replace(self, level=np.arange(len(self)) - ended)

    def words(self, text: Text) -> "Spans":
        """One span for each word that each span touches."""
        start, end, owner = self.all_fragments()
        first, past = text.word_ranges(start, end)
        words, owner = ranges(first, past), np.repeat(owner, past - first)
        start, end = (bounds[words] for bounds in text.word_bounds) if text.is_raw else (words, words + 1)
        return Spans(self.classes, start, end, self.label[owner], self.level[owner], self.mixed[owner])

    def iob2(self, token_count: int) -> Ints:
        """Spans that do not overlap as one code per token: 0 for O, 2 * label + 1 for B, + 2 for I."""
        codes = np.zeros(token_count, np.int16)
        codes[ranges(self.start, self.end)] = np.repeat(2 * self.label + 2, self.end - self.start)
        codes[self.start] -= 1
        return codes


def split_at_gaps(start: int, end: int, gaps: Iterable[Stretch]) -> list[Stretch]:
    """The fragments of a span. `join_fragments` goes the other way."""
    edges = [start, *(edge for gap in gaps for edge in gap), end]
    return list(zip(edges[::2], edges[1::2], strict=True))


def join_fragments(fragments: Sequence[Stretch]) -> tuple[int, int, tuple[Stretch, ...]]:
    """The first start, the last end, and the gaps between them."""
    (start, end), *others = sorted(fragments)
    gaps = []
    for other_start, other_end in others:
        if other_start > end:
            gaps.append((end, other_start))
        end = max(end, other_end)
    return start, end, tuple(gaps)


def gap_codes(*sides: Spans) -> list[Ints]:
    """For each side, one number per span: equal for equal gaps, and 0 for none."""
    codes: dict[tuple[Stretch, ...], int] = {(): 0}
    return [
        np.zeros(len(side), np.int64)
        if side.gaps is None
        else np.array([codes.setdefault(gaps, len(codes)) for gaps in side.gaps], np.int64)
        for side in sides
    ]


def span_keys(*sides: Spans) -> list[Ints]:
    """For each side, one number per span, equal where level, fragments and class are."""
    return row_keys(
        *(
            (side.level, side.start, side.end - side.start, gaps, side.label)
            for side, gaps in zip(sides, gap_codes(*sides), strict=True)
        )
    )


def iob2_names(classes: Iterable[str]) -> list[str]:
    """The tag that each code of `Spans.iob2` stands for."""
    return ["O", *(f"{prefix}-{name}" for name in classes for prefix in "BI")]
