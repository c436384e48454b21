"""What differs between two versions of a gold."""

from bisect import bisect
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

import nerscore
from nerscore import visible

# Of a longer sentence, so many tokens are shown on each side of its first change.
CONTEXT = 40
# Raw text is measured in characters, about so many to a token.
TOKEN_CHARACTERS = 5
# So many changed sentences are listed, each with so many tokens and entities of a kind.
CHANGES_SHOWN, ITEMS_SHOWN = 200, 20


class Entity(NamedTuple):
    """Its positions count from its sentence's start, and those of its gaps from its own."""

    start: int
    end: int
    label: str
    level: int
    gaps: tuple[tuple[int, int], ...]
    text: str


class Sentence(NamedTuple):
    """In raw text, a line, whose tokens are its characters."""

    position: int
    tokens: tuple[str, ...] | str
    entities: set[Entity]

    def excerpt(self, around: int) -> str:
        is_raw = isinstance(self.tokens, str)
        context = CONTEXT * (TOKEN_CHARACTERS if is_raw else 1)
        start = max(0, min(around - context, len(self.tokens) - 2 * context))
        shown = ("" if is_raw else " ").join(self.tokens[start : start + 2 * context]).rstrip("\r\n")
        return ("… " if start else "") + shown + (" …" if start + 2 * context < len(self.tokens) else "")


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

    @cached_property
    def removed(self) -> list[Entity]:
        return _only_in(self.before, self.after)

    @cached_property
    def added(self) -> list[Entity]:
        return _only_in(self.after, self.before)

    @cached_property
    def first_difference(self) -> int:
        """Its position in the sentence."""
        if self.before is None or self.after is None:
            return 0
        if self.text_differs:
            return _count_equal(self.before.tokens, self.after.tokens)
        return min(entity.start for entity in [*self.removed, *self.added])

    @property
    def excerpts(self) -> list[str]:
        """The old and the new text around the first difference."""
        return [each.excerpt(self.first_difference) if each else "" for each in (self.before, self.after)]

    def place(self, old: nerscore.Corpus, new: nerscore.Corpus) -> str:
        corpus, sentence = (new, self.after) if self.after else (old, self.before)
        assert sentence is not None
        return nerscore.locate(
            corpus, sentence.position + min(self.first_difference, len(sentence.tokens) - 1)
        )


def _only_in(sentence: Sentence | None, other: Sentence | None) -> list[Entity]:
    """An entity that only moved, with the text that was added or removed before it, is in both."""
    if sentence is None or other is None:
        return sorted(sentence.entities) if sentence else []
    shift, in_place = len(other.tokens) - len(sentence.tokens), {entity[:-1] for entity in other.entities}
    return sorted(
        entity
        for entity in sentence.entities
        if entity[:-1] not in in_place
        and entity._replace(start=entity.start + shift, end=entity.end + shift) not in other.entities
    )


def describe_difference(old: nerscore.Corpus, new: nerscore.Corpus) -> dict[str, Any]:
    """What a version's page says of its changes, as JSON values: their counts, and the first in full."""
    found = changes(old, new)
    return {
        "changed": len(found),
        "added": sum(len(change.added) for change in found),
        "removed": sum(len(change.removed) for change in found),
        "retyped": sum(change.text_differs for change in found),
        "breaks_alignment": any(change.breaks_alignment for change in found),
        "changes": [_describe(change, old, new) for change in found[:CHANGES_SHOWN]],
    }


def _describe(change: Change, old: nerscore.Corpus, new: nerscore.Corpus) -> dict[str, Any]:
    retyped, (before, after) = change.retyped, change.excerpts
    return {
        "place": change.place(old, new),
        "breaks_alignment": change.breaks_alignment,
        "before": before if change.before else None,
        "after": after if change.after else None,
        "retyped": retyped[:ITEMS_SHOWN],
        "removed": [entity._asdict() for entity in change.removed[:ITEMS_SHOWN]],
        "added": [entity._asdict() for entity in change.added[:ITEMS_SHOWN]],
        "is_cut": max(len(retyped), len(change.removed), len(change.added)) > ITEMS_SHOWN,
    }


def changes(old: nerscore.Corpus, new: nerscore.Corpus) -> list[Change]:
    """Documents that have ids are matched by them, in any order, as a run's are."""
    by_id = all(each.text.is_raw or each.text.format == "folder" for each in (old, new))
    before, after = _documents(old, by_id), _documents(new, by_id)
    matchers: list[Matcher] = [_unique_matches, _unique_matches, _matches_in_turn]
    found = (
        Change(*pair)
        for name in after | before
        for pair in _pair_up(before.get(name, []), after.get(name, []), matchers)
    )
    return [each for each in found if each.text_differs or each.removed or each.added]


def _pair_up(before: list[Sentence], after: list[Sentence], matchers: list[Matcher]) -> list[Pair]:
    """Each old sentence with its new version, by patience diff.

    The first matcher's anchors cut both lists into gaps, which the next one pairs up. There are only so many
    rounds, so no gold takes quadratic time.
    """
    old_texts, new_texts = ([each.tokens for each in side] for side in (before, after))
    head = _count_equal(old_texts, new_texts)
    tail = _count_equal(old_texts[head:][::-1], new_texts[head:][::-1])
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


def _count_equal(before: Sequence[object], after: Sequence[object]) -> int:
    """How many items at the start are the same."""
    unequal = (i for i, (one, other) in enumerate(zip(before, after, strict=False)) if one != other)
    return next(unequal, min(len(before), len(after)))


def _matches_in_turn(before: list[Sentence], after: list[Sentence]) -> Matches:
    """A sentence that repeats matches its first with the first, its second with the second, and so on."""
    places: dict[Sequence[str], deque[int]] = defaultdict(deque)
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


def _documents(corpus: nerscore.Corpus, by_id: bool) -> dict[str, list[Sentence]]:
    sentences, text = _sentences(corpus), corpus.text
    if not (by_id and text.document_ids):
        return {"": sentences}
    documents = defaultdict(list)
    for sentence, number in zip(
        sentences, text.documents_of(text.sentence_starts[:-1]).tolist(), strict=True
    ):
        documents[text.document_ids[number]].append(sentence)
    return dict(documents)


def _sentences(corpus: nerscore.Corpus) -> list[Sentence]:
    text, spans = corpus.text, corpus.spans
    positions = text.characters or tuple(corpus.tokens())
    bounds = pairwise(text.sentence_starts.tolist())
    sentences = [Sentence(start, positions[start:end], set()) for start, end in bounds]
    owners = text.sentences_of(spans.start).tolist()
    for (start, end, label, level), gaps, quote, owner in zip(
        spans, spans.all_gaps(), spans.quotes(text), owners, strict=True
    ):
        offset, own_gaps = sentences[owner].position, tuple((a - start, b - start) for a, b in gaps)
        sentences[owner].entities.add(Entity(start - offset, end - offset, label, level, own_gaps, quote))
    return sentences
