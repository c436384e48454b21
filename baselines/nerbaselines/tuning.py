"""What development data decides: how far to trust an encoder, and how readily to call something an entity."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from nerbaselines.evidence import Evidence
from nerbaselines.model import Model
from nerbaselines.nesting import Tagger
from nerbaselines.progress import Progress
from nerbaselines.tokens import Tokens, tokenize
from nerscore import Corpus, score

TRUST_FACTORS = (0.5, 2, 4, 8)
EAGERNESS = (-0.1, -0.05, 0.05, 0.1)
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
    choices = [_with_trust] if model.reader else []
    choices += [partial(_with_eagerness, stage) for stage in range(1 if model.tagger.inner is None else 2)]
    for taggers, step in zip(choices, trying.split([1] * len(choices)), strict=True):
        trials = (replace(best, tagger=tagger) for tagger in step.through(taggers(best.tagger)))
        winner = max((_scored(trial, dev, tokens, parts) for trial in trials), key=_value)
        if _value(winner) >= _value(best) + LEAST_GAIN:
            best = winner
    return best


def _with_trust(tagger: Tagger) -> list[Tagger]:
    return [replace(tagger, trust=tagger.trust * factor) for factor in TRUST_FACTORS]


def _with_eagerness(stage: int, tagger: Tagger) -> list[Tagger]:
    before, after = tagger.eagerness[:stage], tagger.eagerness[stage + 1 :]
    return [replace(tagger, eagerness=[*before, value, *after]) for value in EAGERNESS]


def _value(model: Model) -> float:
    return model.dev_score or 0.0


def _scored(model: Model, dev: Corpus, tokens: Tokens, parts: Sequence[Evidence]) -> Model:
    run = model.run(dev, tokens, parts)
    # A CNEC run of nothing but containers passes for a flat one, which lacks the ranking metric.
    ranking = score(dev, run).metrics.get(dev.scheme.ranking_metric)
    return replace(model, dev_score=0.0 if ranking is None else float(ranking.value))
