"""Makes annotated text from sentence patterns with slots."""

import random
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import nerscore

Span = tuple[int, int, str, int]
# The patterns are easy to learn, so with more training data a baseline would be perfect.
TRAINING_SENTENCES = 14
_PIECE = re.compile(r"\[\S+|\]|[^\s\]]+")
_SLOT = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Grammar:
    """`{name}` stands for one of that slot's patterns, and `[class words]` marks an entity."""

    scheme: str | nerscore.Scheme
    slots: Mapping[str, Sequence[str]]

    def expand(self, slot: str, rng: random.Random) -> str:
        return _SLOT.sub(lambda match: self.expand(match[1], rng), rng.choice(self.slots[slot]))

    def splits(self, sizes: Sequence[int], rng: random.Random) -> list[nerscore.Corpus]:
        """Corpora with these numbers of sentences. No sentence occurs twice."""
        made: dict[str, None] = {}
        while len(made) < sum(sizes):
            made[self.expand("sentence", rng)] = None
        unused = iter(made)
        return [self._corpus(islice(unused, size)) for size in sizes]

    def _corpus(self, marked_sentences: Iterable[str]) -> nerscore.Corpus:
        sentences: list[list[str]] = []
        spans: list[Span] = []
        position = 0
        for marked in marked_sentences:
            sentences.append([])
            opened: list[tuple[int, str]] = []
            for piece in _PIECE.findall(marked):
                if piece.startswith("["):
                    opened.append((position, piece[1:]))
                elif piece == "]":
                    start, label = opened.pop()
                    spans.append((start, position, label, len(opened)))
                else:
                    sentences[-1].append(piece)
                    position += 1
        return nerscore.Corpus.from_sentences(sentences, self.scheme).with_spans(spans)


def slots(**patterns: str) -> dict[str, list[str]]:
    """Alternatives are separated by a bar."""
    return {name: [each.strip() for each in text.split("|")] for name, text in patterns.items()}
