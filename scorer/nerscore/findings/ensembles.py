"""What systems achieve together: the vote, the oracle, and one's outer level with another's inner."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from nerscore.corpus.corpus import Corpus
from nerscore.findings.tally import tally
from nerscore.metrics.counts import Counts, percentage
from nerscore.metrics.matchers import Outcomes
from nerscore.metrics.metric import Metric
from nerscore.metrics.views import flat_view


def vote(gold: Corpus, runs: Sequence[Corpus]) -> Corpus:
    """The spans that more than half of the runs predict. Any two of them share a run, so they never clash."""
    is_flat, nests = any(run.flat for run in runs), gold.scheme.nests
    sides = (flat_view(run) if is_flat else run.spans.take(run.spans.mixed == 0) for run in runs)
    votes = tally((side.without_levels() if nests else side, side.level) for side in sides)
    chosen = 2 * votes.runs > len(runs)
    winners = votes.spans.take(chosen)
    if nests:
        # Depth is not voted on, but it says which of two entities on the same words is the outer.
        depths = (votes.total / votes.runs)[chosen]
        winners = replace(winners, level=depths.argsort(kind="stable").argsort()).outer_first().nested()
    voted = gold.with_spans(winners)
    if voted.flat and not is_flat:  # only the containers P, T and A have won, which look like supertypes
        return replace(voted, spans=winners.renamed(classes=gold.classes), flat=False)
    return voted


def oracle(runs: Iterable[Outcomes]) -> dict[str, Any]:
    """How many gold entities at least one of the runs finds, and how many all do.

    With partial credit, an entity counts with the most that any run earns for it, and with the least.
    """
    sizes = []

    def not_found(outcomes: Outcomes) -> tuple[Any, Any]:
        sizes.append(len(outcomes.gold))
        return outcomes.gold.take(~outcomes.found), 1.0 - outcomes.gold_credit[~outcomes.found]

    # Counted by what is missed: under `surface`, runs that find a name may each find another mention of it.
    lost = tally(map(not_found, runs))
    entities = sizes[0]
    found, by_all = (
        entities - np.sum(each).item() for each in (lost.least[lost.runs == len(sizes)], lost.most)
    )
    return {
        "found": int(found) if found.is_integer() else found,
        "found_by_all": int(by_all) if by_all.is_integer() else by_all,
        "entities": entities,
        "recall": percentage(found, entities),
    }


def pools_levels(metric: Metric) -> bool:
    """Whether the metric's counts are those of the outer level plus those of the inner."""
    return metric.view_name in ("levels", "base-classes") and metric.average == "micro" and metric.adds_up


def level_pairs(levels: Mapping[int, Sequence[Counts]], most: int = 5) -> list[dict[str, Any]]:
    """The best pairs of two systems, from each one's outer and inner counts."""
    pairs = []
    for a, b in permutations(levels, 2):
        outer, inner = levels[a][0], levels[b][1]
        pairs.append((a, b, Counts(outer.tp + inner.tp, outer.fp + inner.fp, outer.fn + inner.fn)))
    pairs.sort(key=lambda pair: -pair[2].f1)
    return [{"outer": a, "inner": b, **counts.to_json()} for a, b, counts in pairs[:most]]
