"""A trained model, and tagging with it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from nerbaselines.encoder import Reader
from nerbaselines.evidence import Evidence, Knowledge
from nerbaselines.layout import Layout
from nerbaselines.nesting import Tagger
from nerbaselines.progress import Listener, Progress
from nerbaselines.text import Text
from nerscore import SCHEMES, Corpus, Scheme

# A longer text is tagged in parts of about this many tokens, which bounds the memory.
PART_TOKENS = 200_000


@dataclass(frozen=True)
class Model:
    recipe: str
    scheme_name: str
    # The scheme's class list, which a task may have replaced, and the classes that occurred in training.
    scheme_classes: Sequence[str]
    classes: Sequence[str]
    layout: Layout
    knowledge: Knowledge
    reader: Reader | None
    tagger: Tagger
    # On the development data, in the scheme's ranking metric.
    dev_f1: float | None = None

    @property
    def scheme(self) -> Scheme:
        return replace(SCHEMES[self.scheme_name], classes=tuple(self.scheme_classes))

    @property
    def language(self) -> str | None:
        return self.layout.language

    def tag(self, text: Corpus, progress: Listener | None = None) -> Corpus:
        """The text with this model's entities, under the model's scheme. Its own labels are never read."""
        unlabelled = Corpus.unlabelled(text.text, self.scheme)
        overall = Progress(progress, "Tagging")
        run = self.run(unlabelled, self.evidence(unlabelled, overall))
        overall(1)
        return run

    def evidence(self, corpus: Corpus, progress: Progress) -> Iterator[Evidence]:
        """Part by part."""
        progress(0)
        if not corpus.token_count:
            return
        parts = _parts(self.layout.text_of(corpus))
        for part, step in zip(parts, progress.split([len(part.words.codes) for part in parts]), strict=True):
            reading, studying = step.split([10 if self.reader else 0, 1])
            guesses = self.reader.guess(part, reading) if self.reader else None
            yield replace(self.knowledge.evidence(part, studying), guesses=guesses)

    def run(self, unlabelled: Corpus, parts: Iterator[Evidence]) -> Corpus:
        entities: list[tuple[int, int, str, int]] = []
        offset = 0
        for evidence in parts:
            for level, spans in enumerate(self.tagger.find(evidence)):
                entities += (
                    (offset + start, offset + end, self.classes[label], level) for start, end, label in spans
                )
            offset += evidence.text.sentences.token_count
        return unlabelled.with_spans(entities)


def _parts(text: Text) -> list[Text]:
    bounds = text.sentences.bounds
    cuts = np.linspace(0, bounds[-1], -(-bounds[-1] // PART_TOKENS) + 1)
    sentences = np.unique(np.searchsorted(bounds, cuts))
    return [text.part(first, last) for first, last in pairwise(sentences.tolist())]
