"""The one thing that development data decides: how readily the model calls something an entity."""

from collections.abc import Sequence
from dataclasses import replace

from nerbaselines.evidence import Evidence
from nerbaselines.model import Model
from nerbaselines.progress import Progress
from nerscore import Corpus, score

CHOICES = (-0.1, -0.05, 0.05, 0.1)
# A smaller gain, in points of F1, is likely to be noise.
LEAST_GAIN = 0.1
FEWEST_ENTITIES = 500


def scored(model: Model, dev: Corpus, progress: Progress) -> Model:
    return _scored(model, dev, list(model.evidence(dev.without_labels(), progress)))


def tuned(model: Model, dev: Corpus, progress: Progress) -> Model:
    studying, trying = progress.split([10 if model.reader else 1, 1])
    parts = list(model.evidence(dev.without_labels(), studying))
    best = _scored(model, dev, parts)
    if len(dev.spans) < FEWEST_ENTITIES:
        return best
    stages = range(1 if model.tagger.inner is None else 2)
    for stage, step in zip(stages, trying.split([1] * len(stages)), strict=True):
        trials: list[Model] = []
        for choice in CHOICES:
            step(len(trials) / len(CHOICES))
            eagerness = list(best.tagger.eagerness)
            eagerness[stage] = choice
            trials.append(
                _scored(replace(best, tagger=replace(best.tagger, eagerness=eagerness)), dev, parts)
            )
        winner = max(trials, key=_f1)
        if _f1(winner) >= _f1(best) + LEAST_GAIN:
            best = winner
    return best


def _f1(model: Model) -> float:
    return model.dev_f1 or 0.0


def _scored(model: Model, dev: Corpus, parts: Sequence[Evidence]) -> Model:
    run = model.run(Corpus.unlabelled(dev.text, model.scheme), iter(parts))
    # A CNEC run of nothing but containers passes for a flat one, which lacks the ranking metric.
    ranking = score(dev, run).metrics.get(dev.scheme.ranking_metric)
    return replace(model, dev_f1=0.0 if ranking is None else float(ranking.f1))
