"""What a CRF is given to tag: a text's sentences, or the insides of its entities."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nerbaselines.arrays import Ints, ranges
from nerbaselines.columns import Column
from nerbaselines.crf.tags import Span
from nerbaselines.evidence import Evidence
from nerbaselines.features.guesses import Guesses, guess_features
from nerbaselines.features.matrix import Feature, FeatureMatrix, feature
from nerbaselines.sequences import Sequences


@dataclass(frozen=True)
class View:
    """Row by row: a token of the text, the level on which to tag it, and what is known of it."""

    tokens: Ints
    levels: Ints
    sequences: Sequences
    features: FeatureMatrix
    guesses: Guesses | None = None

    def with_features(self, features: Iterator[Feature]) -> "View":
        return replace(self, features=self.features.beside(FeatureMatrix.of(features, len(self.tokens))))

    def with_guesses(self, guesses: Guesses | None) -> "View":
        if guesses is None:
            return self
        own = guesses.at(self.levels, self.tokens)
        return replace(self.with_features(guess_features(own, self.sequences)), guesses=own)


def sentence_view(evidence: Evidence) -> View:
    sentences = evidence.text.sentences
    tokens = np.arange(sentences.token_count)
    view = View(tokens, np.zeros_like(tokens), sentences, evidence.features).with_guesses(evidence.guesses)
    return replace(view, sequences=evidence.text.joined_sentences or sentences)


def inside_view(evidence: Evidence, parents: Mapping[int, Sequence[Span]], shortest: int) -> View:
    """Each entity of at least `shortest` words is one sequence. `parents` lists them by level."""
    rows = [(*span, level) for level, spans in parents.items() for span in spans]
    table = np.array(rows, np.int64).reshape(-1, 4)
    starts, ends, labels, levels = table[table[:, 1] - table[:, 0] >= shortest].T
    sequences, tokens = Sequences.of_lengths(ends - starts), ranges(starts, ends - starts)
    view = View(tokens, sequences.spread(levels + 1), sequences, evidence.features.at(tokens))
    if evidence.cues:
        view = view.with_features(_parent_features(view, sequences.spread(labels), evidence.cues))
    return view.with_guesses(evidence.guesses)


def _parent_features(view: View, labels: Ints, cues: Sequence[Column]) -> Iterator[Feature]:
    sequences = view.sequences
    parent = Column.of_numbers(labels)
    place = Column.of_numbers(np.minimum(sequences.before, 1) * 2 + np.minimum(sequences.after, 1))
    extent = Column.of_numbers(np.minimum(sequences.before, 3) * 4 + np.minimum(sequences.after, 3))
    yield feature("parent", parent)
    yield feature("parent, level", parent & Column.of_numbers(view.levels))
    yield feature("place", place)
    yield feature("parent, place", parent & place)
    yield feature("parent, extent", parent & extent)
    for number, whole in enumerate(cues):
        cue = whole.at(view.tokens)
        yield feature(f"parent, cue{number}", parent & cue)
        yield feature(f"place, cue{number}", place & cue)
        yield feature(f"parent, place, cue{number}", parent & place & cue)
        for side in (-1, 1):
            yield feature(f"parent, cue{number}@{side}", parent & sequences.shifted(cue, side))
