"""The heavy results of a comparison, as JSON without names, so that a site can store them.

Runs are known by their position in the input. None stands for a run that a metric does not apply to.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from nerscore.agreement import Overlap, overlap
from nerscore.findings import ensembles, resampling
from nerscore.findings.clustering import cluster
from nerscore.findings.inputs import ComparisonInput
from nerscore.findings.profiles import memory_of, profile
from nerscore.findings.resampling import FEWEST_UNITS, RESAMPLES, SEED, Floats, Units
from nerscore.findings.suspects import suspects
from nerscore.findings.tiers import holm
from nerscore.metrics.views import LEVELS
from nerscore.scoring import score

# Raise it when a finding's value or shape changes, so that stored ones are made again.
FINDINGS_VERSION = 2
Finding = dict[str, Any]


def find_intervals(inputs: ComparisonInput, seed: int = SEED) -> Finding:
    """`metrics` has each run's [low, high] under each metric. It is empty where units are too few."""
    units = Units.of(inputs.gold)
    scores = [(m.name, i, s) for m in inputs.gold.scheme.metrics for i, s in inputs.scores(m.name).items()]
    metrics: dict[str, list[list[float] | None]] = {}
    if units.size >= FEWEST_UNITS:
        ends = resampling.bootstrap([units.summed(each.per_sentence) for _, _, each in scores], seed=seed)
        for (name, position, _), interval in zip(scores, ends.tolist(), strict=True):
            metrics.setdefault(name, [None] * len(inputs.runs))[position] = interval
    return {"unit": units.name, "units": units.size, "resamples": RESAMPLES, "seed": seed, "metrics": metrics}


def find_significance(
    inputs: ComparisonInput,
    seed: int = SEED,
    trials: int | None = None,
    after_block: Callable[[], None] = lambda: None,
) -> Finding:
    """Matrices under the ranking metric, as they are and Holm-corrected. None where units are too few."""
    units, scores = Units.of(inputs.gold), inputs.scores(inputs.metric)
    trials = trials or resampling.default_trials(len(scores))
    found: Finding = {"unit": units.name, "units": units.size, "trials": trials, "seed": seed}
    if units.size < FEWEST_UNITS or not scores:
        return found | {"p_values": None, "corrected": None}
    counts = [units.summed(each.per_sentence) for each in scores.values()]
    p_values = resampling.randomisation(counts, trials, seed, after_block)
    rows = {position: row for row, position in enumerate(scores)}

    def for_all_runs(matrix: Floats) -> list[list[float | None]]:
        cells, everyone = matrix.tolist(), [rows.get(position) for position in range(len(inputs.runs))]
        return [[None if a is None or b is None else cells[a][b] for b in everyone] for a in everyone]

    return found | {"p_values": for_all_runs(p_values), "corrected": for_all_runs(holm(p_values))}


def find_overlap(inputs: ComparisonInput) -> Finding:
    """The gold comes after the runs."""
    words = overlap([*inputs.runs, inputs.gold])
    return {"agreeing": words.agreeing.tolist(), "counted": words.counted.tolist(), **cluster(words.shares)}


def overlap_of(found: Finding, order: Sequence[int] | None = None) -> Overlap:
    """The matrices of an `overlap` finding, in the runs' order or in another."""
    cells = np.ix_(order, order) if order else slice(None)
    return Overlap(np.array(found["agreeing"])[cells], np.array(found["counted"])[cells])


def find_combinations(inputs: ComparisonInput) -> Finding:
    """Of the ranked runs that the metric applies to, which are the `members`."""
    metric = inputs.error_metric.name
    scores = {i: each for i, each in inputs.scores(metric).items() if i in inputs.ranked}
    found: Finding = {"metric": metric, "members": list(scores), "oracle": None, "vote": None, "levels": None}
    if scores:
        found["oracle"] = ensembles.oracle(list(scores.values()))
    if len(scores) > 1:
        voted = score(inputs.gold, ensembles.vote(inputs.gold, [inputs.runs[i] for i in scores]))
        shared = [name for name in voted.metrics if all(name in inputs.results[i].metrics for i in scores)]
        found["vote"] = {name: voted.metrics[name].to_json() for name in shared}
    if len(scores) > 1 and inputs.gold.scheme.has_levels:
        # Only strict and loose pool the two levels.
        parts = {i: each.slices or inputs.results[i].metrics for i, each in scores.items()}
        pairs = ensembles.level_pairs({i: [part[level] for level in LEVELS] for i, part in parts.items()})
        found["levels"] = {"metric": "loose" if metric == "loose" else "strict", "pairs": pairs}
    return found


def find_errors(inputs: ComparisonInput) -> Finding:
    memory = memory_of(inputs.gold, tuple(inputs.training), inputs.error_metric)
    runs = [
        profile(inputs.errors[i], memory) if i in inputs.errors else None for i in range(len(inputs.runs))
    ]
    return {"metric": inputs.error_metric.name, "runs": runs}


def find_suspects(inputs: ComparisonInput) -> Finding:
    """This one reveals gold labels."""
    places = suspects(list(inputs.errors.values()))
    return {"metric": inputs.error_metric.name, "systems": len(inputs.errors), "places": places}


def find_listing(inputs: ComparisonInput) -> Finding:
    """Every error of each run. This one reveals gold labels too."""
    places = {i: [each.place(error) for error in range(len(each.kind))] for i, each in inputs.errors.items()}
    return {"metric": inputs.error_metric.name, "runs": [places.get(i) for i in range(len(inputs.runs))]}


# Those that are worth storing. A listing is large, and quick to make.
FINDINGS: Mapping[str, Callable[[ComparisonInput], Finding]] = {
    "intervals": find_intervals,
    "significance": find_significance,
    "overlap": find_overlap,
    "combinations": find_combinations,
    "errors": find_errors,
    "suspects": find_suspects,
}
