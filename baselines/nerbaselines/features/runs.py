"""Runs of capitalised words, which are where names tend to be, and the same word's other mentions."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nerbaselines.arrays import Flags, Ints
from nerbaselines.columns import Column
from nerbaselines.features.matrix import Feature, feature
from nerbaselines.sequences import Sequences
from nerbaselines.text import Text

LONGEST_LINK = 3
# Another mention this many tokens away is likely to be in the same document.
MENTION_REACH = 1000


class Runs(NamedTuple):
    """The first and last token of each token's run. A token outside any run is its own."""

    first: Ints
    last: Ints

    @staticmethod
    def of(members: Flags, sentences: Sequences) -> "Runs":
        tokens = np.arange(len(members))
        starts = ~(members & sentences.holds_at(members, -1))
        first = np.maximum.accumulate(np.where(starts, tokens, 0))
        last = np.minimum.accumulate(np.where(np.roll(starts, -1), tokens, len(tokens))[::-1])[::-1]
        return Runs(first, last)

    def places(self, reach: int) -> Column:
        """How many of the run's words lie on each side, counted up to `reach`."""
        tokens = np.arange(len(self.first))
        before, after = np.minimum(tokens - self.first, reach), np.minimum(self.last - tokens, reach)
        return Column.of_numbers(before * (reach + 1) + after)


def run_features(text: Text) -> Iterator[Feature]:
    runs = Runs.of(text.capitalised, text.sentences)
    yield from _own_run(text, runs)
    yield from _linked_run(text)
    yield from _other_mentions(text, runs)


def _own_run(text: Text, runs: Runs) -> Iterator[Feature]:
    """Every word of `Real Club Deportivo` learns how the run starts and ends, and what surrounds it."""
    at, capitalised, words = text.sentences.shifted, text.capitalised, text.lowered.column
    several = runs.last > runs.first
    yield feature("run start", words.at(runs.first).only(several))
    yield feature("run end", words.at(runs.last).only(several))
    for distance in (1, 2):
        yield feature(f"before run{distance}", at(words, -distance).at(runs.first).only(capitalised))
        yield feature(f"after run{distance}", at(words, distance).at(runs.last).only(capitalised))
    yield feature("place in run", runs.places(3).only(capitalised))


def _linked_run(text: Text) -> Iterator[Feature]:
    """One or two short words may link two runs, as in `Banco de la Nación`."""
    sentences, capitalised, words = text.sentences, text.capitalised, text.lowered.column
    short = text.words.test(lambda word: word in ("-", "&") or (word.islower() and len(word) <= LONGEST_LINK))
    left, right = (sentences.holds_at(capitalised, side) for side in (-1, 1))
    far_left, far_right = (
        sentences.holds_at(short, side) & sentences.holds_at(capitalised, 2 * side) for side in (-1, 1)
    )
    members = capitalised | (short & ((left & (right | far_right)) | (far_left & right)))
    runs = Runs.of(members, sentences)
    tokens, several = np.arange(len(members)), runs.last > runs.first
    yield feature("linked start", words.at(runs.first).only(runs.first < tokens))
    yield feature("linked end", words.at(runs.last).only(runs.last > tokens))
    yield feature("before linked", sentences.shifted(words, -1).at(runs.first).only(several))
    yield feature("place in linked", runs.places(2).only(members) & text.shapes.column)
    yield feature("link", words.at(runs.first) & words.only(several & ~capitalised))
    bracketed = capitalised & sentences.holds_at(text.words.test("(".__eq__), -1) & sentences.reaches(-2)
    yield feature("short for", words.at(np.roll(runs.first, 2)).only(bracketed) & text.shapes.column)


def _other_mentions(text: Text, runs: Runs) -> Iterator[Feature]:
    """A bare `Aznar` borrows the context of a nearby `presidente José María Aznar`."""
    sentences, words = text.sentences, text.lowered.column
    tokens = np.arange(sentences.token_count)
    before, after = sentences.shifted(words, -1).at(runs.first), sentences.shifted(words, 1).at(runs.last)
    start, place = words.at(runs.first).only(runs.first < tokens), runs.places(1)
    mentions = np.flatnonzero(text.capitalised)
    mentions = mentions[np.argsort(words.codes[mentions], kind="stable")]
    for step in (-2, -1, 1, 2):
        other = tokens.copy()
        other[mentions] = np.roll(mentions, step)
        found = (
            (other != tokens) & (words.codes[other] == words.codes) & (abs(other - tokens) < MENTION_REACH)
        )
        yield feature("before mention", before.at(other).only(found))
        yield feature("after mention", after.at(other).only(found))
        yield feature("mention's start", start.at(other).only(found))
        yield feature("mention's place", place.at(other).only(found) & place)
