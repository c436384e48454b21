"""Makes annotated text from sentence patterns with slots."""

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import nerscore

Span = tuple[int, int, str, int]
_PIECE = re.compile(r"\[\S+|\]|[^\s\]]+")
_SLOT = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Grammar:
    """`{name}` stands for one of that slot's patterns, and `[class words]` marks an entity."""

    scheme: str
    slots: Mapping[str, Sequence[str]]

    def expand(self, slot: str, rng: random.Random) -> str:
        return _SLOT.sub(lambda match: self.expand(match[1], rng), rng.choice(self.slots[slot]))

    def corpus(self, sentence_count: int, rng: random.Random) -> nerscore.Corpus:
        sentences: list[list[str]] = []
        spans: list[Span] = []
        position = 0
        for _ in range(sentence_count):
            sentences.append([])
            opened: list[tuple[int, str]] = []
            for piece in _PIECE.findall(self.expand("sentence", rng)):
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
