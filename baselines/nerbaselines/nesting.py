"""Nested entities. One CRF finds the outermost; a second runs inside each entity found, level by level."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nerbaselines.arrays import Floats, Ints, ranges
from nerbaselines.columns import Column
from nerbaselines.crf.tags import OUTSIDE, Span, TagSet
from nerbaselines.crf.viterbi import best_tags
from nerbaselines.crf.weights import Crf, Examples, train_crf
from nerbaselines.evidence import Evidence
from nerbaselines.features.guesses import guess_features
from nerbaselines.features.matrix import Feature, FeatureMatrix, feature
from nerbaselines.progress import Progress
from nerbaselines.recipes import Recipe
from nerbaselines.sequences import Sequences

Levels = Sequence[Sequence[Span]]


class Insides:
    """The words of some entities, each entity as one sequence."""

    def __init__(self, levels: Levels, shortest: int) -> None:
        rows = [(*span, level) for level, spans in enumerate(levels) for span in spans]
        table = np.array(rows, np.int64).reshape(-1, 4)
        starts, ends, labels, parent_levels = table[table[:, 1] - table[:, 0] >= shortest].T
        self.sequences = Sequences.of_lengths(ends - starts)
        self.tokens = ranges(starts, ends - starts)
        self.parents = self.sequences.spread(labels)
        self.levels = self.sequences.spread(parent_levels + 1)

    def features(self, evidence: Evidence) -> FeatureMatrix:
        shared = evidence.features.at(self.tokens)
        if not evidence.cues:
            return shared
        return shared.beside(FeatureMatrix.of(self._own_features(evidence), len(self.tokens)))

    def _own_features(self, evidence: Evidence) -> Iterator[Feature]:
        sequences = self.sequences
        parent = Column.of_numbers(self.parents)
        place = Column.of_numbers(np.minimum(sequences.before, 1) * 2 + np.minimum(sequences.after, 1))
        extent = Column.of_numbers(np.minimum(sequences.before, 3) * 4 + np.minimum(sequences.after, 3))
        yield feature("parent", parent)
        yield feature("parent, level", parent & Column.of_numbers(self.levels))
        yield feature("place", place)
        yield feature("parent, place", parent & place)
        yield feature("parent, extent", parent & extent)
        for number, whole in enumerate(evidence.cues):
            cue = whole.at(self.tokens)
            yield feature(f"parent, cue{number}", parent & cue)
            yield feature(f"place, cue{number}", place & cue)
            yield feature(f"parent, place, cue{number}", parent & place & cue)
            for side in (-1, 1):
                yield feature(f"parent, cue{number}@{side}", parent & sequences.shifted(cue, side))
        if evidence.guesses is not None:
            yield from guess_features(evidence.guesses, self.levels, self.tokens, sequences)


@dataclass(frozen=True)
class Tagger:
    tag_set: TagSet
    outer: Crf
    inner: Crf | None
    depth: int
    shortest_parent: int
    # Taken from the score of O, on the outer and on the inner levels: more finds more entities.
    eagerness: Sequence[float] = (0.0, 0.0)

    def find(self, evidence: Evidence) -> list[Sequence[Span]]:
        scores = self.outer.scores(evidence.outer_features())
        levels: list[Sequence[Span]] = [self._spans(self.outer, scores, evidence.text.sentences, 0)]
        seen = set(levels[0])
        while self.inner is not None and len(levels) < self.depth:
            insides = Insides([*[[]] * (len(levels) - 1), levels[-1]], self.shortest_parent)
            if not len(insides.tokens):
                break
            tokens = insides.tokens.tolist()
            found = self._spans(
                self.inner, self.inner.scores(insides.features(evidence)), insides.sequences, 1
            )
            placed = (Span(tokens[start], tokens[end - 1] + 1, label) for start, end, label in found)
            levels.append([span for span in placed if span not in seen])
            seen.update(levels[-1])
        return levels

    def _spans(self, crf: Crf, scores: Floats, sequences: Sequences, stage: int) -> list[Span]:
        scores[:, OUTSIDE] -= self.eagerness[stage]
        return self.tag_set.decode(best_tags(scores, crf.transitions, self.tag_set, sequences))


def level_tags(levels: Levels, tag_set: TagSet, token_count: int) -> Ints:
    """Levels × tokens. An entity that is not inside one of the level above is left out."""
    tags = np.zeros((len(levels), token_count), np.int32)
    reach = np.full(token_count, token_count)
    for level, spans in enumerate(levels):
        inside = [span for span in spans if span.end <= reach[span.start]]
        tags[level] = tag_set.encode(inside, token_count)
        reach = np.zeros(token_count, int)
        for start, end, _ in inside:
            reach[start:end] = end
    return tags


def train_tagger(
    evidence: Evidence,
    levels: Levels,
    tag_set: TagSet,
    recipe: Recipe,
    random: np.random.Generator,
    progress: Progress,
) -> Tagger:
    if recipe.as_published:
        levels = levels[:2]
    shortest_parent = 2 if recipe.as_published else 1
    text = evidence.text
    tags = level_tags(levels, tag_set, text.sentences.token_count)
    insides = Insides(levels[:-1], shortest_parent)
    inner_tags = tags[insides.levels, insides.tokens]
    nests = bool(inner_tags.any())
    outer_step, inner_step = progress.split([text.sentences.token_count, nests * 2 * len(inner_tags)])
    examples = Examples(evidence.outer_features(), text.sentences, tags[0])
    outer = train_crf(examples, len(tag_set), recipe.learner, random, outer_step.named("Training the CRF"))
    inner = None
    if nests:
        examples = Examples(insides.features(evidence), insides.sequences, inner_tags)
        inner = train_crf(
            examples, len(tag_set), recipe.learner, random, inner_step.named("Training the inner CRF")
        )
    return Tagger(tag_set, outer, inner, len(levels), shortest_parent)
