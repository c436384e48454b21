"""The Czech Named Entity Corpus, with the flat metrics of Konkol and Konopík 2013."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from nerscore.arrays import changes, distinct, ranges
from nerscore.metrics.counts import Counts, summed
from nerscore.metrics.matchers import Outcomes, overlapping
from nerscore.metrics.metric import Metric, View
from nerscore.schemes.scheme import Scheme
from nerscore.spans import Spans

if TYPE_CHECKING:
    from nerscore.corpus import Corpus

CONTAINERS = ("P", "T", "A", "C")
# The classes of the flat view.
SUPERTYPES = {
    "A": "Numbers in addresses",
    "G": "Geographical names",
    "I": "Institutions",
    "M": "Media names",
    "O": "Artifact names",
    "P": "Personal names",
    "T": "Time expressions",
}
_TYPES_2 = (
    "ah at az g_ gc gh gl gq gr gs gt gu i_ ia ic if io me mi mn ms n_ na nb nc ni no ns "
    "o_ oa oe om op or p_ pc pd pf pm pp ps td tf th tm ty"
)
_TYPES_1 = (
    "ah at az g_ gc gh gl gp gq gr gs gt gu i_ ia ic if io mn mr mt o_ oa oc oe om op or "
    "p_ pb pc pd pf pm pp ps td tf th ti tm ty"
)
# The two-letter types of either release.
TYPES = frozenset(f"{_TYPES_1} {_TYPES_2}".split())


def flat_view(corpus: "Corpus") -> Spans:
    """The outermost entities among those that have a flat class."""
    spans = corpus.spans
    if not corpus.flat:
        spans = spans.take(spans.in_classes(lambda name: name in ("P", "T") or _has_flat_class(name)))
    return _under_supertypes(spans.take(spans.nested().level == 0))


def _innermost_view(corpus: "Corpus") -> Spans:
    """Each stretch of tokens that have the same innermost entity."""
    spans = corpus.spans.take(corpus.spans.in_classes(_has_flat_class))
    # Inner spans come later, so the highest number on a token is its innermost entity's.
    owner = np.full(corpus.token_count + 1, -1, np.int32)
    numbers = np.repeat(np.arange(len(spans), dtype=np.int32), spans.end - spans.start)
    np.maximum.at(owner, ranges(spans.start, spans.end), numbers)
    cuts = np.flatnonzero(changes(owner))
    owned = np.flatnonzero(owner[cuts] >= 0)
    start, end = cuts[owned], cuts[owned + 1]
    return _under_supertypes(Spans.of(spans.classes, start, end, spans.label[owner[start]]))


def _has_flat_class(name: str) -> bool:
    return len(name) == 2 and name[0].upper() in SUPERTYPES and name != "mi"


def _under_supertypes(spans: Spans) -> Spans:
    return spans.renamed(lambda name: name[0].upper(), SUPERTYPES).without_levels()


def _set_of(rename: Callable[[str], str]) -> View:
    return lambda corpus: corpus.spans.renamed(rename).without_levels().distinct()


def _by_length(outcomes: Outcomes, gold: "Corpus", run: "Corpus") -> dict[str, Counts]:
    gold_length, run_length = (spans.end - spans.start for spans in (outcomes.gold, outcomes.run))
    return {
        name: summed(outcomes, (gold_length == length, run_length == length), by_class=False)
        for name, length in (("one-word", 1), ("two-word", 2))
    }


def _by_depth(outcomes: Outcomes, gold: "Corpus", run: "Corpus") -> dict[str, Counts]:
    gold_level, run_level = gold.spans.level, run.spans.level
    return {
        f"depth {level + 1}": summed(outcomes, (gold_level == level, run_level == level), by_class=False)
        for level in distinct(np.concatenate([gold_level, run_level])).tolist()
    }


CNEC2 = Scheme(
    name="cnec2",
    title="CNEC 2.0",
    classes=(*_TYPES_2.split(), *CONTAINERS),
    metrics=(
        Metric(
            "structured",
            "Structured",
            "An entity at any depth is right if its words and type match.",
            view=lambda corpus: corpus.spans.without_levels(),
            slicers=(_by_length, _by_depth),
            takes_flat_runs=False,
        ),
        Metric(
            "structured-supertype",
            "Supertype",
            "An entity at any depth is right if its words and the first letter of its type match.",
            view=_set_of(lambda name: name[0]),
            slicers=(_by_length,),
            takes_flat_runs=False,
        ),
        Metric(
            "structured-span",
            "Span",
            "An entity at any depth is right if its words match, whatever its type.",
            view=_set_of(lambda name: ""),
            slicers=(_by_length,),
            by_class=False,
            takes_flat_runs=False,
        ),
        Metric(
            "conll", "CoNLL", "An outermost entity is right if its words and supertype match.", view=flat_view
        ),
        Metric(
            "conll-inner",
            "CoNLL inner",
            "Each word goes to its innermost entity; a stretch is right if its words and supertype match.",
            view=_innermost_view,
            takes_flat_runs=False,
        ),
        Metric(
            "lenient",
            "Lenient",
            "An outermost entity is right if it overlaps a gold one of its supertype; each is paired once.",
            view=flat_view,
            matcher=overlapping,
        ),
        Metric(
            "word",
            "Word",
            "Each word of an outermost entity counts by itself, and is right if its supertype matches.",
            view=lambda corpus: flat_view(corpus).words(),
        ),
    ),
    ranking_metric="structured",
    structure="nested",
    usual_format="brackets",
)
CNEC1 = replace(CNEC2, name="cnec1", title="CNEC 1.x", classes=(*_TYPES_1.split(), *CONTAINERS))
