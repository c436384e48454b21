"""A column of tags, kept sparsely: nine tags in ten are O."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nerscore.arrays import Ints
from nerscore.grammar import OUTSIDE, clean_label, split_tag
from nerscore.limits import MOST_CLASSES
from nerscore.strings import Strings

_PROBE = 5 * MOST_CLASSES


class Tags(NamedTuple):
    """The tokens `at` which the tag is not O, and each one's `code`, a position in `names`."""

    names: list[str]
    at: Ints
    code: Ints

    @classmethod
    def from_strings(cls, strings: Strings) -> "Tags":
        at = np.flatnonzero((strings.first_bytes() != ord(OUTSIDE)) | (strings.end - strings.start != 1))
        # A column with too many labels is refused whatever follows, so the rest need not cost memory.
        if len(at) > 4 * _PROBE and (head := cls._coded(strings, at[:_PROBE]))._is_past_the_limit():
            return head
        return cls._coded(strings, at)

    def renamed(self, rename: Callable[[str], str]) -> "Tags":
        """Tags that become O are dropped."""
        names = [rename(name) for name in self.names]
        if OUTSIDE not in names:
            return Tags(names, self.at, self.code)
        kept = np.array([name != OUTSIDE for name in names])
        chosen = kept[self.code]
        return Tags(
            [n for n in names if n != OUTSIDE], self.at[chosen], (np.cumsum(kept) - 1)[self.code[chosen]]
        )

    def positions(self) -> list["Tags"]:
        """Valid tags such as `B-P|B-pf` as one column per position."""
        depth = max((name.count("|") + 1 for name in self.names), default=1)
        return [self._position(index) for index in range(depth)]

    def class_counts(self) -> dict[str, int]:
        """How many tokens each class has; malformed tags have none."""
        counts: dict[str, int] = {}
        for tag, count in zip(
            self.names, np.bincount(self.code, minlength=len(self.names)).tolist(), strict=True
        ):
            for prefix, name in split_tag(tag) or ():
                if prefix != OUTSIDE:
                    counts[name] = counts.get(name, 0) + count
        return counts

    @classmethod
    def _coded(cls, strings: Strings, at: Ints) -> "Tags":
        names, code = strings.take(at).coded()
        return cls(names, at, code).renamed(clean_label)

    def _is_past_the_limit(self) -> bool:
        return (
            len(self.class_counts()) > MOST_CLASSES
            or sum(not split_tag(name) for name in self.names) > MOST_CLASSES
        )

    def _position(self, index: int) -> "Tags":
        return self.renamed(lambda name: "".join(name.split("|")[index : index + 1]) or OUTSIDE)
