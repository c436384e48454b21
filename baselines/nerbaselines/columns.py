"""One value for each token. Work on strings is done once for each distinct value."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nerbaselines.arrays import Flags, Ints, Keys
from nerbaselines.keys import joined, keys_of

ABSENT = -1


@dataclass(frozen=True)
class Column:
    """`codes` has each token's place in `keys`, or ABSENT."""

    codes: Ints
    keys: Keys

    @staticmethod
    def of_numbers(numbers: Ints | Flags) -> "Column":
        """From small numbers; a negative one is absent."""
        codes = np.maximum(numbers.astype(np.int32), ABSENT)
        return Column(codes, np.arange(codes.max(initial=0) + 1, dtype=np.uint64))

    @staticmethod
    def of_keys(keys: Keys) -> "Column":
        distinct, codes = np.unique(keys, return_inverse=True)
        return Column(codes.astype(np.int32), distinct)

    def token_keys(self) -> Keys:
        """One key for each token, 0 where it has no value."""
        return np.append(self.keys, np.uint64(0))[self.codes]

    def only(self, kept: Flags) -> "Column":
        return Column(np.where(kept, self.codes, ABSENT), self.keys)

    def at(self, tokens: Ints) -> "Column":
        return Column(self.codes[tokens], self.keys)

    def __and__(self, other: "Column") -> "Column":
        """The pair of both values, where a token has both."""
        present = (self.codes != ABSENT) & (other.codes != ABSENT)
        pairs = Column.of_keys(joined(self.keys[self.codes[present]], other.keys[other.codes[present]]))
        codes = np.full(len(present), ABSENT, np.int32)
        codes[present] = pairs.codes
        return Column(codes, pairs.keys)


@dataclass(frozen=True)
class Strings:
    """A column that still knows its strings."""

    codes: Ints
    values: Sequence[str]

    @staticmethod
    def of(strings: Iterable[str | None]) -> "Strings":
        places: dict[str, int] = {}
        codes = [ABSENT if string is None else places.setdefault(string, len(places)) for string in strings]
        return Strings(np.array(codes, np.int32), list(places))

    @cached_property
    def column(self) -> Column:
        return Column(self.codes, keys_of(self.values))

    def map(self, change: Callable[[str], str | None]) -> "Strings":
        changed = Strings.of(map(change, self.values))
        return Strings(np.append(changed.codes, np.int32(ABSENT))[self.codes], changed.values)

    def test(self, holds: Callable[[str], object]) -> Flags:
        return np.array([*(bool(holds(value)) for value in self.values), False])[self.codes]

    def tolist(self) -> list[str]:
        return [self.values[code] for code in self.codes.tolist()]

    def part(self, tokens: slice) -> "Strings":
        used, codes = np.unique(self.codes[tokens], return_inverse=True)
        return Strings(codes.astype(np.int32), [self.values[code] for code in used.tolist()])
