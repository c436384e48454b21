"""Collects features into one sparse matrix with a row for each token."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy import sparse

from nerbaselines.arrays import Ints, Keys, offsets, ranges
from nerbaselines.columns import ABSENT, Column, Strings
from nerbaselines.keys import joined, keys_of
from nerbaselines.sequences import Sequences


@dataclass(frozen=True)
class Feature:
    """The token `tokens[i]` has the value `keys[codes[i]]`."""

    tokens: Ints
    codes: Ints
    keys: Keys
    min_count: int


def feature(name: str, column: Column, min_count: int = 2) -> Feature:
    """Training leaves out the values that it sees fewer than `min_count` times."""
    tokens = np.flatnonzero(column.codes != ABSENT).astype(np.int32)
    return Feature(tokens, column.codes[tokens], joined(keys_of([name]), column.keys), min_count)


def window(
    name: str, column: Column, sequences: Sequences, places: Iterable[int], min_count: int = 2
) -> Iterator[Feature]:
    for place in places:
        yield feature(f"{name}@{place}", sequences.shifted(column, place), min_count)


def bag(name: str, strings: Strings, parts: Callable[[str], Iterable[str]], min_count: int = 2) -> Feature:
    """A feature with any number of values for each token."""
    lists = [list(dict.fromkeys(parts(value))) for value in strings.values]
    values = Strings.of(chain.from_iterable(lists))
    sizes = np.array([*map(len, lists), 0])
    counts = sizes[strings.codes]
    tokens = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
    codes = values.codes[ranges(offsets(sizes)[strings.codes], counts)]
    return Feature(tokens, codes, joined(keys_of([name]), values.column.keys), min_count)


@dataclass(frozen=True)
class FeatureMatrix:
    """`cells` has a column for each of `keys`."""

    cells: sparse.csr_array
    keys: Keys
    min_counts: Ints

    @staticmethod
    def of(features: Iterable[Feature], token_count: int) -> "FeatureMatrix":
        listed = list(features)
        sizes = np.array([len(each.keys) for each in listed])
        keys, first, places = np.unique(
            np.concatenate([each.keys for each in listed]), return_index=True, return_inverse=True
        )
        min_counts = np.repeat([each.min_count for each in listed], sizes)[first]
        own_places = np.split(places.astype(np.int32), np.cumsum(sizes)[:-1])
        columns = np.concatenate([own[each.codes] for each, own in zip(listed, own_places, strict=True)])
        rows = np.concatenate([each.tokens for each in listed])
        cells = sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), (token_count, len(keys)))
        return FeatureMatrix(cells, keys, min_counts)

    @staticmethod
    def blank(token_count: int) -> "FeatureMatrix":
        return FeatureMatrix(sparse.csr_array((token_count, 0), dtype=bool), keys_of([]), np.zeros(0, int))

    def at(self, tokens: Ints) -> "FeatureMatrix":
        return FeatureMatrix(self.cells[tokens], self.keys, self.min_counts)

    def beside(self, other: "FeatureMatrix") -> "FeatureMatrix":
        """Adds the columns of a matrix whose features have other names."""
        return FeatureMatrix(
            sparse.hstack([self.cells, other.cells], format="csr"),
            np.concatenate([self.keys, other.keys]),
            np.concatenate([self.min_counts, other.min_counts]),
        )

    def without_rare(self) -> "FeatureMatrix":
        counts = np.bincount(self.cells.indices, minlength=len(self.keys))
        kept = np.flatnonzero(counts >= self.min_counts)
        return FeatureMatrix(self.cells[:, kept], self.keys[kept], self.min_counts[kept])
