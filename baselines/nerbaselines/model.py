"""A trained model, and tagging with it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from nerbaselines.encoder import FinetunedReader, Reader
from nerbaselines.errors import BaselineError
from nerbaselines.evidence import Evidence, Knowledge
from nerbaselines.layout import Layout
from nerbaselines.nesting import Tagger
from nerbaselines.progress import Listener, Progress
from nerbaselines.text import Text
from nerbaselines.tokens import Tokens, tokenize
from nerscore import Corpus, Scheme, listed

# A longer text is tagged in parts of about this many tokens, which bounds the memory.
PART_TOKENS = 200_000


@dataclass(frozen=True)
class Model:
    recipe: str
    scheme: Scheme
    # Those that occurred in training.
    classes: Sequence[str]
    layout: Layout
    knowledge: Knowledge
    reader: Reader | FinetunedReader | None
    tagger: Tagger
    # On the development data, in the scheme's ranking metric.
    dev_score: float | None = None
    # About the training entities that it cannot represent.
    warnings: Sequence[str] = ()

    @property
    def language(self) -> str | None:
        return self.layout.language

    def tag(
        self, text: Corpus, progress: Listener | None = None, only: Sequence[str] | None = None
    ) -> Corpus:
        """The text with this model's entities, under the model's scheme. Its own labels are never read.

        `only` keeps just the entities of these classes, for a task that lacks some of the model's.
        """
        if unknown := [name for name in only or () if name not in self.classes]:
            raise BaselineError(f"The model has no class {listed(unknown)}, only {listed(self.classes, 50)}.")
        tokens, overall = tokenize(text), Progress(progress, "Tagging")
        run = self.run(text, tokens, self.evidence(text, tokens, overall))
        overall(1)
        return run if only is None else run.with_spans(span for span in run.spans if span[2] in only)

    def evidence(self, corpus: Corpus, tokens: Tokens, progress: Progress) -> Iterator[Evidence]:
        """Part by part."""
        progress(0)
        if not tokens.words:
            return
        parts = _parts(self.layout.text_of(corpus, tokens))
        for part, step in zip(parts, progress.split([len(part.words.codes) for part in parts]), strict=True):
            reading, studying = step.split([10 if self.reader else 0, 1])
            guesses = self.reader.guess(part, reading) if self.reader else None
            yield replace(self.knowledge.evidence(part, studying), guesses=guesses)

    def run(self, corpus: Corpus, tokens: Tokens, parts: Iterable[Evidence]) -> Corpus:
        entities: list[tuple[int, int, str, int]] = []
        starts, ends = tokens.starts.tolist(), tokens.ends.tolist()
        offset = 0
        for evidence in parts:
            for level, spans in enumerate(self.tagger.find(evidence)):
                entities += (
                    (starts[offset + start], ends[offset + end - 1], self.classes[label], level)
                    for start, end, label in spans
                )
            offset += evidence.text.sentences.token_count
        return Corpus.unlabelled(corpus.text, self.scheme).with_spans(entities)


def _parts(text: Text) -> list[Text]:
    bounds = text.sentences.bounds
    cuts = np.linspace(0, bounds[-1], -(-bounds[-1] // PART_TOKENS) + 1)
    sentences = np.unique(np.searchsorted(bounds, cuts))
    return [text.part(first, last) for first, last in pairwise(sentences.tolist())]
