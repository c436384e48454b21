"""Simulated systems: each copies the gold and spoils it in its own way."""

import random
from dataclasses import dataclass

import nerscore
from nerboard.demo.grammar import Span


@dataclass(frozen=True)
class System:
    """The numbers are error rates per entity, before its difficulty is weighed in."""

    name: str
    weakness: str
    methods: tuple[str, ...]
    features: tuple[str, ...]
    missed: float = 0.04
    wrong_class: float = 0.04
    wrong_boundary: float = 0.03
    spurious: float = 0.03
    missed_nested: float = 0.1

    def run(
        self, gold: nerscore.Corpus, difficulty: list[float], skill: float, rng: random.Random
    ) -> nerscore.Corpus:
        """Systems share `difficulty`, so that they err on the same entities, as real ones do."""
        classes = sorted({label for _, _, label, _ in gold.spans})
        covered = {token for start, end, _, _ in gold.spans for token in range(start, end)}
        spans: list[Span] = []
        kept: set[int] = set()  # tokens inside outer entities that the system found whole
        by_level = sorted(zip(gold.spans, difficulty, strict=True), key=lambda pair: pair[0][3])
        for (start, end, label, level), hardness in by_level:
            weight = hardness / skill
            is_lost = level > 0 and (start not in kept or rng.random() < self.missed_nested / skill)
            if is_lost or rng.random() < self.missed * weight:
                continue
            if rng.random() < self.wrong_class * weight:
                label = rng.choice(classes)
            if level == 0 and end - start > 1 and rng.random() < self.wrong_boundary * weight:
                end -= 1
            elif level == 0:
                kept.update(range(start, end))
            spans.append((start, end, label, level))
        free = [
            index for index, token in enumerate(gold.tokens()) if index not in covered and token.isalpha()
        ]
        for start in rng.sample(free, round(len(gold.spans) * self.spurious / skill)):
            spans.append((start, start + 1, rng.choice(classes), 0))
        return gold.with_spans(spans)


def draw_difficulty(gold: nerscore.Corpus, rng: random.Random) -> list[float]:
    """How hard each entity is. Most are easy, and a few are very hard."""
    return [rng.expovariate(1) ** 2 / 1.5 for _ in gold.spans]


NEURAL, CRF = ("neural network", "language model"), ("CRF",)
SHALLOW = System(
    "Shallow", "no nested entities", CRF, ("tokens", "clusters", "gazetteers"), missed_nested=1.0
)
SYSTEMS = (
    System("Steady", "few errors of any kind", NEURAL, ("tokens", "embeddings")),
    System(
        "Close Second", "a few more errors", (*NEURAL, "CRF"), ("embeddings", "characters and affixes"), 0.05
    ),
    System("Cautious", "misses entities", CRF, ("tokens", "lemmas", "word shape"), 0.3, 0.02, 0.02, 0.0),
    System(
        "Eager",
        "finds too many",
        ("gazetteer queries",),
        ("gazetteers", "capitalisation"),
        0.02,
        spurious=0.35,
    ),
    System(
        "Muddled", "confuses classes", ("maximum entropy",), ("tokens", "POS", "n-grams"), wrong_class=0.25
    ),
    System("Clipped", "cuts entities short", ("SVM",), ("tokens", "POS", "clusters"), wrong_boundary=0.5),
    SHALLOW,
    System("Rough", "errors of every kind", ("handcrafted rules",), ("keywords",), 0.25, 0.2, 0.2, 0.15, 0.5),
)
