"""The heavy results of a comparison, as JSON without names, so that a site can store them.

Runs are known by their position in the input. None stands for a run that a metric does not apply to.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from nerscore.agreement import Overlap, overlap
from nerscore.arrays import Floats
from nerscore.findings import ensembles, resampling
from nerscore.findings.clustering import cluster
from nerscore.findings.inputs import ComparisonInput
from nerscore.findings.packing import OnDemand
from nerscore.findings.profiles import profile, seen_entities_of
from nerscore.findings.resampling import MOST_TRIALS, RESAMPLES, SEED
from nerscore.findings.suspects import suspects
from nerscore.findings.tiers import holm
from nerscore.findings.unit_statistics import UnitStatistics
from nerscore.findings.units import Units, why_no_intervals
from nerscore.metrics.counts import Counts
from nerscore.metrics.matchers import Outcomes
from nerscore.metrics.metric import Metric
from nerscore.metrics.slices import SLICERS
from nerscore.scoring import score

# Raise it when a finding's value or shape changes, so that stored ones are made again.
FINDINGS_VERSION = 3
Finding = dict[str, Any]
# Metrics that are resampled together share the drawing of the resamples, but are in memory together.
# This many of the gold's entities, times the runs, times the metrics, take about 100 MB.
_MOST_ENTITIES_AT_ONCE = 8_000_000


def find_intervals(inputs: ComparisonInput, seed: int = SEED) -> Finding:
    """`metrics` has each run's [low, high] under each metric, and `unavailable` why a metric has none."""
    units, metrics = Units.of(inputs.gold), inputs.gold.scheme.metrics
    unavailable = {each.name: reason for each in metrics if (reason := why_no_intervals(inputs.gold, each))}
    available = [each for each in metrics if each.name not in unavailable]
    step = max(_MOST_ENTITIES_AT_ONCE // max(len(inputs.gold.spans) * len(inputs.runs), 1), 1)
    intervals: dict[str, list[Any]] = {}
    for first in range(0, len(available), step):
        intervals |= _intervals(inputs, available[first : first + step], seed)
    found = {"unit": units.name, "units": units.size, "resamples": RESAMPLES, "seed": seed}
    return found | {"metrics": intervals, "unavailable": unavailable}


def _intervals(inputs: ComparisonInput, metrics: Sequence[Metric], seed: int) -> dict[str, list[Any]]:
    statistics, positions = _statistics(inputs, metrics)
    resampled = resampling.bootstrap(list(statistics.values()), seed=seed) if statistics else []
    return {
        name: _for_each_run(
            inputs, zip(positions[name], resampling.percentile_intervals(values), strict=True)
        )
        for name, values in zip(statistics, resampled, strict=True)
    }


def find_mean_intervals(subtasks: Iterable[ComparisonInput], seed: int = SEED) -> Finding:
    """`intervals` has each team's [low, high] for its mean over the subtasks, or `unavailable` says why not.

    Each subtask has one run of each team, in one order. The test sets are resampled independently.
    """
    found: Finding = {"resamples": RESAMPLES, "seed": seed, "intervals": [], "unavailable": ""}
    total, count = np.zeros((0, RESAMPLES)), 0
    for count, inputs in enumerate(subtasks, 1):
        if count == 1:
            total = np.zeros((len(inputs.runs), RESAMPLES))
        if len(inputs.runs) != len(total):
            raise ValueError("each subtask needs one run of each team")
        if reason := why_no_intervals(inputs.gold, inputs.ranking_metric):
            unavailable = f"One subtask has no intervals, so the mean has none. {reason}"
            return found | {"intervals": [None] * len(total), "unavailable": unavailable}
        statistics, positions = _statistics(inputs, [inputs.ranking_metric])
        values = np.full(total.shape, np.nan)
        for name, each in statistics.items():
            values[positions[name]] = resampling.bootstrap([each], seed=[seed, count])[0]
        total += values
    whole = np.flatnonzero(~np.isnan(total[:, 0])).tolist()
    intervals = dict(zip(whole, resampling.percentile_intervals(total[whole] / max(count, 1)), strict=True))
    return found | {"intervals": [intervals.get(team) for team in range(len(total))]}


def find_significance(
    inputs: ComparisonInput,
    seed: int = SEED,
    trials: int | None = None,
    after_block: Callable[[], None] = lambda: None,
) -> Finding:
    """Matrices under the ranking metric, as they are and Holm-corrected, or None and why (`unavailable`)."""
    units, unavailable = Units.of(inputs.gold), why_no_intervals(inputs.gold, inputs.ranking_metric)
    statistics, positions = _statistics(inputs, [] if unavailable else [inputs.ranking_metric])
    tested = positions[inputs.metric]
    needed = resampling.needed_trials(len(tested))
    uses_bounds = not trials and needed > MOST_TRIALS
    trials = trials or min(needed, MOST_TRIALS)
    found: Finding = {"unit": units.name, "units": units.size, "trials": trials, "seed": seed}
    found |= {"tail_bounds": uses_bounds, "unavailable": unavailable}
    if not tested:
        return found | {"p_values": None, "corrected": None}
    p_values = resampling.randomisation(statistics[inputs.metric], trials, seed, after_block)
    if uses_bounds:
        p_values = resampling.with_tail_bounds(p_values, statistics[inputs.metric], trials)

    def for_all_runs(matrix: Floats) -> list[list[float | None]]:
        rows = dict(zip(tested, matrix.tolist(), strict=True))
        return [
            _for_each_run(inputs, zip(tested, rows.get(a, ()), strict=False)) for a in range(len(inputs.runs))
        ]

    return found | {"p_values": for_all_runs(p_values), "corrected": for_all_runs(holm(p_values))}


def find_overlap(inputs: ComparisonInput) -> Finding:
    """The matrices of word overlap and their clustering. The gold comes after the runs."""
    runs = (partial(inputs.scored_runs.__getitem__, position) for position in range(len(inputs.runs)))
    words = overlap(OnDemand([*runs, lambda: inputs.gold]))
    return {"agreeing": words.agreeing.tolist(), "counted": words.counted.tolist(), **cluster(words.shares)}


def overlap_of(found: Finding, order: Sequence[int] | None = None) -> Overlap:
    """The matrices of an `overlap` finding, in the runs' order or in another."""
    cells = np.ix_(order, order) if order else slice(None)
    return Overlap(np.array(found["agreeing"])[cells], np.array(found["counted"])[cells])


def find_combinations(inputs: ComparisonInput) -> Finding:
    """The oracle, vote and level pairs of the ranked runs that the metric applies to: the `members`."""
    gold, metric = inputs.gold, inputs.error_metric
    members = [i for i in inputs.error_positions if i in inputs.ranked]
    found: Finding = {"metric": metric.name, "members": members, "oracle": None, "vote": None, "levels": None}
    if members:
        found["oracle"] = ensembles.oracle(each.outcomes for _, each in inputs.span_scores(metric, members))
    if len(members) < 2:
        return found
    runs = OnDemand(partial(inputs.scored_runs.__getitem__, position) for position in members)
    voted = score(gold, ensembles.vote(gold, runs)).metrics
    has_flat = any(run.flat for run in runs)
    shared = [name for name in voted if gold.scheme.metric(name).takes_flat_runs or not has_flat]
    found["vote"] = {name: voted[name].to_json() for name in shared}
    if pooling := next(filter(ensembles.pools_levels, (metric, *gold.scheme.metrics)), None):

        def by_level(outcomes: Outcomes) -> list[Counts]:
            return list(SLICERS["level"].split(outcomes, gold.text, False).values())

        levels = {i: by_level(each.outcomes) for i, each in inputs.span_scores(pooling, members)}
        found["levels"] = {"metric": pooling.name, "pairs": ensembles.level_pairs(levels)}
    return found


def find_errors(inputs: ComparisonInput) -> Finding:
    """Each run's errors by kind, pair of classes, length and novelty."""
    seen = seen_entities_of(inputs.gold, inputs.training, inputs.error_metric)
    profiles = ((i, profile(errors, inputs.gold.text, seen)) for i, errors in inputs.each_runs_errors())
    return {"metric": inputs.error_metric.name, "runs": _for_each_run(inputs, profiles)}


def find_suspects(inputs: ComparisonInput) -> Finding:
    """The errors that most runs share. They reveal gold labels."""
    systems = OnDemand(partial(inputs.errors_of, position) for position in inputs.error_positions)
    return {"metric": inputs.error_metric.name, "systems": len(systems), "places": suspects(systems)}


def find_listing(inputs: ComparisonInput) -> Finding:
    """Every error of each run. They reveal gold labels."""
    places = ((i, list(map(each.place, range(len(each.kind))))) for i, each in inputs.each_runs_errors())
    return {"metric": inputs.error_metric.name, "runs": _for_each_run(inputs, places)}


# Those that are worth storing. A listing is large, and quick to make.
FINDINGS: Mapping[str, Callable[[ComparisonInput], Finding]] = {
    "intervals": find_intervals,
    "significance": find_significance,
    "overlap": find_overlap,
    "combinations": find_combinations,
    "errors": find_errors,
    "suspects": find_suspects,
}


def _statistics(
    inputs: ComparisonInput, metrics: Sequence[Metric]
) -> tuple[dict[str, UnitStatistics], dict[str, list[int]]]:
    """By the metric's name: the statistics of the runs that it applies to, and those runs' positions."""
    statistics: dict[str, UnitStatistics] = defaultdict(lambda: UnitStatistics(Units.of(inputs.gold)))
    positions: dict[str, list[int]] = defaultdict(list)
    for position, name, each in inputs.scores(metrics):
        statistics[name].add(each.ratios)
        positions[name].append(position)
    return statistics, positions


def _for_each_run(inputs: ComparisonInput, values: Iterable[tuple[int, Any]]) -> list[Any]:
    """The values at their runs' positions, and None at the others."""
    return list(map(dict(values).get, range(len(inputs.runs))))
