"""Nested entities. One CRF finds the outermost; a second runs inside each entity found, level by level."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nerbaselines.arrays import Ints
from nerbaselines.crf.tags import OUTSIDE, Span, TagSet
from nerbaselines.crf.viterbi import best_tags
from nerbaselines.crf.weights import Crf, Examples, train_crf
from nerbaselines.evidence import Evidence
from nerbaselines.progress import Progress
from nerbaselines.recipes import Recipe
from nerbaselines.views import View, inside_view, sentence_view

Levels = Sequence[Sequence[Span]]


@dataclass(frozen=True)
class Tagger:
    tag_set: TagSet
    outer: Crf
    inner: Crf | None
    depth: int
    shortest_parent: int
    # Taken from the score of O, on the outer and on the inner levels: more finds more entities.
    eagerness: Sequence[float] = (0.0, 0.0)
    # A factor on the weight of an encoder's guesses.
    trust: float = 1.0

    def find(self, evidence: Evidence) -> list[list[Span]]:
        levels = [self._spans(self.outer, sentence_view(evidence), self.eagerness[0])]
        seen = set(levels[0])
        while self.inner is not None and len(levels) < self.depth:
            view = inside_view(evidence, {len(levels) - 1: levels[-1]}, self.shortest_parent)
            found = self._spans(self.inner, view, self.eagerness[1])
            levels.append([span for span in found if span not in seen])
            seen.update(found)
        return levels

    def _spans(self, crf: Crf, view: View, eagerness: float) -> list[Span]:
        scores = crf.scores(view.features)
        scores[:, OUTSIDE] -= eagerness
        if view.guesses is not None:
            view.guesses.add_to(scores, self.trust)
        found = self.tag_set.decode(best_tags(scores, crf.transitions, self.tag_set, view.sequences))
        tokens = view.tokens.tolist()
        return [Span(tokens[start], tokens[end - 1] + 1, label) for start, end, label in found]


def level_tags(levels: Levels, tag_set: TagSet, token_count: int) -> Ints:
    """Levels × tokens."""
    return np.stack([tag_set.encode(spans, token_count) for spans in levels])


def train_tagger(
    evidence: Evidence,
    levels: Levels,
    tag_set: TagSet,
    recipe: Recipe,
    random: np.random.Generator,
    progress: Progress,
) -> Tagger:
    token_count = evidence.text.sentences.token_count
    tags = level_tags(levels, tag_set, token_count)
    inside = inside_view(evidence, dict(enumerate(levels[:-1])), recipe.shortest_parent)
    outer_step, inner_step = progress.split([token_count, len(inside.tokens)])

    def trained(view: View, step: Progress) -> Crf:
        examples = Examples(view.features, view.sequences, tags[view.levels, view.tokens])
        return train_crf(examples, len(tag_set), recipe.learner, random, step)

    outer = trained(sentence_view(evidence), outer_step.named("Training the CRF"))
    inner = trained(inside, inner_step.named("Training the inner CRF")) if len(levels) > 1 else None
    return Tagger(tag_set, outer, inner, len(levels), recipe.shortest_parent, trust=recipe.trust)
