"""Turns the progress of nested steps into one rising share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from math import ceil
from typing import TypeVar

Listener = Callable[[float, str], None]
Item = TypeVar("Item")


@dataclass(frozen=True)
class Progress:
    listener: Listener | None = None
    stage: str = ""
    low: float = 0.0
    high: float = 1.0

    def __call__(self, share: float) -> None:
        if self.listener is not None:
            self.listener(self._at(share), self.stage)

    def named(self, stage: str) -> "Progress":
        return replace(self, stage=stage)

    def split(self, weights: Sequence[float]) -> list["Progress"]:
        """One part for each step, as wide as the step's weight."""
        sums = [0.0, *accumulate(weights)]
        marks = [self._at(reached / (sums[-1] or 1)) for reached in sums]
        return [replace(self, low=low, high=high) for low, high in pairwise(marks)]

    def through(self, items: Sequence[Item]) -> Iterator[Item]:
        """The items, with a report before each."""
        for done, item in enumerate(items):
            self(done / len(items))
            yield item

    def _at(self, share: float) -> float:
        return self.high if share >= 1 else min(self.high, self.low + (self.high - self.low) * share)


def time_left(seconds: float) -> str:
    hours, minutes = divmod(max(1, ceil(seconds / 60)), 60)
    return f"about {hours} h {minutes} min left" if hours else f"about {minutes} min left"
