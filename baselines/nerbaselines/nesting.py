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
            view.guesses.add_to(scores)
        found = self.tag_set.decode(best_tags(scores, crf.transitions, self.tag_set, view.sequences))
        tokens = view.tokens.tolist()
        return [Span(tokens[start], tokens[end - 1] + 1, label) for start, end, label in found]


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
    token_count = evidence.text.sentences.token_count
    tags = level_tags(levels, tag_set, token_count)
    inside = inside_view(evidence, dict(enumerate(levels[:-1])), shortest_parent)
    nests = bool(tags[inside.levels, inside.tokens].any())
    outer_step, inner_step = progress.split([token_count, nests * len(inside.tokens)])

    def trained(view: View, step: Progress) -> Crf:
        examples = Examples(view.features, view.sequences, tags[view.levels, view.tokens])
        return train_crf(examples, len(tag_set), recipe.learner, random, step)

    outer = trained(sentence_view(evidence), outer_step.named("Training the CRF"))
    inner = trained(inside, inner_step.named("Training the inner CRF")) if nests else None
    return Tagger(tag_set, outer, inner, len(levels), shortest_parent)
