"""What differs between two versions of a gold."""

from bisect import bisect
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

import nerscore
from nerscore import visible


class Entity(NamedTuple):
    start: int
    end: int
    label: str
    level: int
    text: str


class Sentence(NamedTuple):
    number: int
    tokens: tuple[str, ...]
    entities: set[Entity]


Pair = tuple[Sentence | None, Sentence | None]
# From a sentence's new index to its old one, in the old order.
Matches = dict[int, int]
Matcher = Callable[[list[Sentence], list[Sentence]], Matches]


@dataclass(frozen=True)
class Change:
    before: Sentence | None
    after: Sentence | None

    @property
    def text_differs(self) -> bool:
        return not self.before or not self.after or self.before.tokens != self.after.tokens

    @property
    def breaks_alignment(self) -> bool:
        return not self.before or not self.after or len(self.before.tokens) != len(self.after.tokens)

    @property
    def retyped(self) -> list[tuple[str, str]]:
        """The tokens that were replaced one for one, with invisible characters written out."""
        if self.before is None or self.after is None or self.breaks_alignment:
            return []
        pairs = zip(self.before.tokens, self.after.tokens, strict=True)
        return [(visible(old), visible(new)) for old, new in pairs if old != new]

    @property
    def removed(self) -> list[Entity]:
        return _only_in(self.before, self.after)

    @property
    def added(self) -> list[Entity]:
        return _only_in(self.after, self.before)


def _only_in(sentence: Sentence | None, other: Sentence | None) -> list[Entity]:
    others = {entity[:4] for entity in other.entities} if other else set()
    return sorted(entity for entity in sentence.entities if entity[:4] not in others) if sentence else []


@lru_cache(maxsize=2)
def changes(old: nerscore.Corpus, new: nerscore.Corpus) -> list[Change]:
    pairs = _pair_up(_sentences(old), _sentences(new), [_unique_matches, _unique_matches, _matches_in_turn])
    return [Change(one, other) for one, other in pairs if not one or not other or one[1:] != other[1:]]


def _pair_up(before: list[Sentence], after: list[Sentence], matchers: list[Matcher]) -> list[Pair]:
    """Each old sentence with its new version, by patience diff.

    The first matcher's anchors cut both lists into gaps, which the next one pairs up. There are only so many
    rounds, so no gold takes quadratic time.
    """
    head = _count_equal(before, after)
    tail = _count_equal(before[head:][::-1], after[head:][::-1])
    old, new = before[head : len(before) - tail], after[head : len(after) - tail]
    pairs: list[Pair] = list(zip(before[:head], after[:head], strict=True))
    if matchers and old and new:
        old_start = new_start = 0
        for old_index, new_index in _longest_in_order(matchers[0](old, new)):
            pairs += _pair_up(old[old_start:old_index], new[new_start:new_index], matchers[1:])
            pairs.append((old[old_index], new[new_index]))
            old_start, new_start = old_index + 1, new_index + 1
        pairs += _pair_up(old[old_start:], new[new_start:], matchers[1:])
    else:
        pairs += zip_longest(old, new)
    return [*pairs, *zip(before[len(before) - tail :], after[len(after) - tail :], strict=True)]


def _count_equal(before: list[Sentence], after: list[Sentence]) -> int:
    """How many sentences at the start have the same tokens."""
    unequal = (
        i for i, (one, other) in enumerate(zip(before, after, strict=False)) if one.tokens != other.tokens
    )
    return next(unequal, min(len(before), len(after)))


def _matches_in_turn(before: list[Sentence], after: list[Sentence]) -> Matches:
    """A sentence that repeats matches its first with the first, its second with the second, and so on."""
    places: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
    for new_index, sentence in enumerate(after):
        places[sentence.tokens].append(new_index)
    return {places[each.tokens].popleft(): i for i, each in enumerate(before) if places[each.tokens]}


def _unique_matches(before: list[Sentence], after: list[Sentence]) -> Matches:
    uses = Counter(sentence.tokens for sentence in [*before, *after])
    return {new: old for new, old in _matches_in_turn(before, after).items() if uses[after[new].tokens] == 2}


def _longest_in_order(old_index_of: Matches) -> list[tuple[int, int]]:
    """The most matches that keep their order, as (old index, new index)."""
    chain_ends: list[int] = []  # for each length, the lowest new index that ends such a chain
    previous: dict[int, int | None] = {}
    for new_index in old_index_of:
        length = bisect(chain_ends, new_index)
        previous[new_index] = chain_ends[length - 1] if length else None
        chain_ends[length : length + 1] = [new_index]
    chain, link = [], chain_ends[-1] if chain_ends else None
    while link is not None:
        chain.append((old_index_of[link], link))
        link = previous[link]
    return chain[::-1]


def _sentences(corpus: nerscore.Corpus) -> list[Sentence]:
    sentences = [
        Sentence(number, tuple(tokens), set()) for number, tokens in enumerate(corpus.sentences(), 1)
    ]
    spans = corpus.spans
    owners = np.searchsorted(corpus.sentence_starts, spans.start, side="right") - 1
    offsets = corpus.sentence_starts[owners]
    columns = np.array([owners, spans.start - offsets, spans.end - offsets, spans.label, spans.level])
    for owner, start, end, label, level in columns.T.tolist():
        sentence = sentences[owner]
        text = " ".join(sentence.tokens[start:end])
        sentence.entities.add(Entity(start, end, corpus.classes[label], level, text))
    return sentences
