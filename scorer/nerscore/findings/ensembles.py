"""What systems achieve together: the vote, the oracle, and one's outer level with another's inner."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from nerscore.arrays import Ints
from nerscore.corpus.corpus import Corpus
from nerscore.metrics.counts import Counts, percentage
from nerscore.metrics.scores import Score
from nerscore.metrics.views import flat_view
from nerscore.spans import Spans, span_keys


class Tally(NamedTuple):
    """Many systems' spans in one list. Equal ones form a group, which has a `first` member and a `size`."""

    spans: Spans
    group: Ints
    first: Ints
    size: Ints


def tally(sides: Sequence[Spans]) -> Tally:
    classes = sorted({name for side in sides for name in side.classes})
    spans = Spans.concatenated([side.renamed(classes=classes) for side in sides])
    _, first, group, size = np.unique(span_keys(spans)[0], True, True, True)
    return Tally(spans, group, first, size)


def vote(gold: Corpus, runs: Sequence[Corpus]) -> Corpus:
    """The spans that more than half of the runs predict. Any two of them share a run, so they never clash."""
    is_flat = any(run.flat for run in runs)
    sides = [flat_view(run) if is_flat else run.spans.take(run.spans.mixed == 0) for run in runs]
    is_nested = gold.scheme.is_cnec
    spans, group, first, size = tally([side.without_levels() for side in sides] if is_nested else sides)
    chosen = np.flatnonzero(2 * size > len(runs))
    winners = spans.take(first[chosen])
    if is_nested:
        # Depth is not voted on, but it says which of two entities on the same words is the outer.
        depths = np.bincount(group, np.concatenate([side.level for side in sides])) / size
        winners = (
            replace(winners, level=depths[chosen].argsort(kind="stable").argsort()).outer_first().nested()
        )
    voted = gold.with_spans(winners)
    if voted.flat and not is_flat:  # only the containers P, T and A have won, which look like supertypes
        return replace(voted, spans=winners.renamed(classes=gold.classes), flat=False)
    return voted


def oracle(scores: Sequence[Score]) -> dict[str, Any]:
    """How many gold entities at least one of the runs finds, and how many all do."""
    finders = np.sum([each.outcomes.found for each in scores], axis=0)
    found, entities = int(np.count_nonzero(finders)), len(finders)
    by_all = int(np.count_nonzero(finders == len(scores)))
    return {
        "found": found,
        "found_by_all": by_all,
        "entities": entities,
        "recall": percentage(found, entities),
    }


def level_pairs(levels: Mapping[int, Sequence[Counts]], most: int = 5) -> list[dict[str, Any]]:
    """The best pairs of two systems, from each one's outer and inner counts."""
    pairs = []
    for a, b in permutations(levels, 2):
        outer, inner = levels[a][0], levels[b][1]
        pairs.append((a, b, Counts(outer.tp + inner.tp, outer.fp + inner.fp, outer.fn + inner.fn)))
    pairs.sort(key=lambda pair: -pair[2].f1)
    return [{"outer": a, "inner": b, **counts.to_json()} for a, b, counts in pairs[:most]]
