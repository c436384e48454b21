"""Spans as one tag for each token, and back."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nerbaselines.arrays import Flags, Ints

OUTSIDE = 0


class Span(NamedTuple):
    start: int
    end: int
    label: int

    @property
    def length(self) -> int:
        return self.end - self.start


@dataclass(frozen=True)
class TagSet:
    """Tag 0 is O. Then come each class's tags, one for each letter of `marks`: "BI" or "BIES"."""

    class_count: int
    marks: str = "BIES"

    def __len__(self) -> int:
        return 1 + self.class_count * len(self.marks)

    @cached_property
    def labels(self) -> Ints:
        """Each tag's class; -1 for O."""
        return (np.arange(len(self)) - 1) // len(self.marks)

    def encode(self, spans: Iterable[Span], token_count: int) -> Ints:
        tags = np.zeros(token_count, np.int32)
        for start, end, label in spans:
            begin = 1 + label * len(self.marks)
            tags[start:end] = begin + 1
            tags[start] = begin
            if "E" in self.marks:
                tags[end - 1] = begin + self.marks.index("E" if end - start > 1 else "S")
        return tags

    def decode(self, tags: Ints) -> list[Span]:
        """The spans of a valid sequence of tags."""
        starts = np.flatnonzero(self._marked("BS")[tags])
        stops = np.append(np.flatnonzero(~self._marked("IE")[tags]), len(tags))
        ends = stops[np.searchsorted(stops, starts, side="right")]
        return list(map(Span, starts.tolist(), ends.tolist(), self.labels[tags[starts]].tolist()))

    @cached_property
    def may_start(self) -> Flags:
        return ~self._marked("IE")

    @cached_property
    def may_end(self) -> Flags:
        return ~self._marked("BI" if "E" in self.marks else "")

    @cached_property
    def may_follow(self) -> Flags:
        """Indexed by a tag and the next one."""
        same_class = self.labels[:, None] == self.labels
        continues: Flags = same_class & np.outer(self._marked("BI"), self._marked("IE"))
        return continues | np.outer(self.may_end, self.may_start)

    def _marked(self, letters: str) -> Flags:
        return np.array([False, *[mark in letters for mark in self.marks] * self.class_count])
