"""GermEval 2014 (Benikova, Biemann, Kisselew and Padó 2014)."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from nerscore.arrays import Ints
from nerscore.metrics.counts import Counts, summed
from nerscore.metrics.matchers import Outcomes
from nerscore.metrics.metric import Metric, View
from nerscore.schemes.scheme import Scheme
from nerscore.spans import MIXED_BASE, Spans

if TYPE_CHECKING:
    from nerscore.corpus import Corpus

LEVELS = ("outer", "inner")
_SUFFIXES = ("deriv", "part")


def base_class(name: str) -> str:
    return next((name.removesuffix(s) for s in _SUFFIXES if name.endswith(s) and name != s), name)


def tags_as_written(corpus: "Corpus") -> Ints:
    assert corpus.tags is not None
    return corpus.tags


def _base_classes(corpus: "Corpus") -> Spans:
    spans = corpus.spans.renamed(base_class)
    return replace(spans, mixed=(spans.mixed == MIXED_BASE).astype(np.int8))


def _level(level: int) -> View:
    return lambda corpus: corpus.spans.take(corpus.spans.level == level)


def _by_level(outcomes: Outcomes, gold: "Corpus", run: "Corpus") -> dict[str, Counts]:
    return {
        name: summed(outcomes, (outcomes.gold.level == level, outcomes.run.level == level), by_class=True)
        for level, name in enumerate(LEVELS)
    }


GERMEVAL = Scheme(
    name="germeval",
    title="GermEval 2014",
    classes=tuple(base + suffix for base in ("PER", "LOC", "ORG", "OTH") for suffix in ("", *_SUFFIXES)),
    metrics=(
        Metric("strict", "Strict", "An entity is right if its words, class and level all match."),
        Metric(
            "loose",
            "Loose",
            "Like strict, but a class's deriv and part forms count as the class itself.",
            view=_base_classes,
            slicers=(_by_level,),
        ),
        Metric("outer", "Outer", "Strict, on the outer level alone.", view=_level(0)),
        Metric("inner", "Inner", "Strict, on the inner level alone.", view=_level(1)),
        Metric(
            "accuracy",
            "Accuracy",
            "The share of right tags on both levels, O included.",
            tags=tags_as_written,
        ),
    ),
    ranking_metric="strict",
    structure="two-level",
    usual_format="germeval",
)
