"""The one thing that development data decides: how readily the model calls something an entity."""

from collections.abc import Sequence
from dataclasses import replace

from nerbaselines.evidence import Evidence
from nerbaselines.model import Model
from nerbaselines.progress import Progress
from nerbaselines.tokens import Tokens, tokenize
from nerscore import Corpus, score

CHOICES = (-0.1, -0.05, 0.05, 0.1)
# A smaller gain, in points of the ranking metric, is likely to be noise.
LEAST_GAIN = 0.1
FEWEST_ENTITIES = 500


def scored(model: Model, dev: Corpus, progress: Progress) -> Model:
    tokens = tokenize(dev)
    return _scored(model, dev, tokens, list(model.evidence(dev.without_labels(), tokens, progress)))


def tuned(model: Model, dev: Corpus, progress: Progress) -> Model:
    studying, trying = progress.split([10 if model.reader else 1, 1])
    tokens = tokenize(dev)
    parts = list(model.evidence(dev.without_labels(), tokens, studying))
    best = _scored(model, dev, tokens, parts)
    if len(dev.spans) < FEWEST_ENTITIES:
        return best
    stages = range(1 if model.tagger.inner is None else 2)
    for stage, step in zip(stages, trying.split([1] * len(stages)), strict=True):
        trials: list[Model] = []
        for choice in CHOICES:
            step(len(trials) / len(CHOICES))
            eagerness = list(best.tagger.eagerness)
            eagerness[stage] = choice
            trial = replace(best, tagger=replace(best.tagger, eagerness=eagerness))
            trials.append(_scored(trial, dev, tokens, parts))
        winner = max(trials, key=_value)
        if _value(winner) >= _value(best) + LEAST_GAIN:
            best = winner
    return best


def _value(model: Model) -> float:
    return model.dev_score or 0.0


def _scored(model: Model, dev: Corpus, tokens: Tokens, parts: Sequence[Evidence]) -> Model:
    run = model.run(dev, tokens, parts)
    # A CNEC run of nothing but containers passes for a flat one, which lacks the ranking metric.
    ranking = score(dev, run).metrics.get(dev.scheme.ranking_metric)
    return replace(model, dev_score=0.0 if ranking is None else float(ranking.value))
