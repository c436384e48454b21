"""What differs between two versions of a gold."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

import nerscore
from nerscore.problems import visible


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
    before, after = _sentences(old), _sentences(new)
    pairs: list[tuple[Sentence | None, Sentence | None]] = []
    if len(before) == len(after):
        pairs += zip(before, after, strict=True)
    else:
        matcher = SequenceMatcher(None, [each.tokens for each in before], [each.tokens for each in after])
        for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
            pairs += zip_longest(before[old_start:old_end], after[new_start:new_end])
    return [Change(one, other) for one, other in pairs if not one or not other or one[1:] != other[1:]]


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
