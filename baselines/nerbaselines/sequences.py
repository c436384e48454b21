"""Tokens cut into sequences: a text's sentences, or the insides of entities."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nerbaselines.arrays import Flags, Ints, offsets
from nerbaselines.columns import ABSENT, Column, Strings
from nerbaselines.crf.tags import Span
from nerbaselines.keys import keys_of

EDGE = keys_of(["\0edge"])


@dataclass(frozen=True)
class Sequences:
    bounds: Ints

    @staticmethod
    def of_lengths(lengths: Ints) -> "Sequences":
        return Sequences(offsets(lengths))

    @property
    def token_count(self) -> int:
        return int(self.bounds[-1])

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.bounds)

    @cached_property
    def before(self) -> Ints:
        """How many tokens precede each token in its sequence."""
        return np.arange(self.token_count) - self.spread(self.bounds[:-1])

    @cached_property
    def after(self) -> Ints:
        return self.spread(self.lengths) - self.before - 1

    def spread(self, numbers: Ints) -> Ints:
        """Gives each token its sequence's number."""
        return np.repeat(numbers, self.lengths)

    def reaches(self, offset: int) -> Flags:
        """Whether the token at this offset is in the same sequence."""
        return self.after >= offset if offset >= 0 else self.before >= -offset

    def holds_at(self, flags: Flags, offset: int) -> Flags:
        """Whether each token has a neighbour at this offset whose flag is set."""
        return np.roll(flags, -offset) & self.reaches(offset)

    def shifted(self, column: Column, offset: int) -> Column:
        """Each token's neighbour's value. Beyond the sequence there is a value of its own."""
        if offset == 0:
            return column
        codes = np.where(self.reaches(offset), np.roll(column.codes, -offset), len(column.keys))
        return Column(codes, np.append(column.keys, EDGE))

    def neighbours(self, strings: Strings, offset: int) -> Strings:
        """Each token's neighbour's string, if it has that neighbour."""
        return Strings(
            np.where(self.reaches(offset), np.roll(strings.codes, -offset), ABSENT), strings.values
        )

    def joined_by(self, spans: Iterable[Span]) -> "Sequences":
        """The sequences without the breaks that lie inside a span."""
        is_inside = np.zeros(self.token_count + 1, bool)
        for start, end, _ in spans:
            is_inside[start + 1 : end] = True
        return Sequences(self.bounds[~is_inside[self.bounds]])

    def part(self, tokens: slice) -> "Sequences":
        return Sequences(np.unique(self.bounds.clip(tokens.start, tokens.stop)) - tokens.start)

    def folds(self, count: int) -> Ints:
        """Each token's fold. A fold is one stretch of the text, so that it shares few documents."""
        return self.spread(self.bounds[:-1] * count // max(self.token_count, 1))
