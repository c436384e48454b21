"""A large comparison keeps its runs packed and looks at one at a time, and finds the same."""

import weakref

import pytest

import nerscore
from nerscore.findings import finders
from nerscore.findings.packing import OnDemand
from nerscore.metrics.views import flat_view
from tests.comparison.made_up import contestants, raw_contestants


def contest(scheme):
    gold, runs = raw_contestants(scheme) if scheme == "nested" else contestants(scheme, [0.9, 0.5, 0.2], 20)
    if scheme == "cnec2":
        runs.append(gold.with_spans(flat_view(runs[0])))
    if scheme == "conll":
        runs.append(gold.with_spans([(0, 1, "per", 0), (2, 3, "NEW", 0)]))
    return gold, [*runs, runs[1], runs[1], gold.without_labels()]


def findings(gold, runs):
    inputs = nerscore.ComparisonInput(gold, runs, gold.scheme.ranking_metric, range(len(runs)), [gold])
    return {name: find(inputs) for name, find in nerscore.FINDINGS.items()}


@pytest.mark.parametrize("scheme", ["germeval", "cnec2", "conll", "nested"])
def test_packed_runs_and_one_metric_at_a_time_give_the_same_findings(scheme, monkeypatch):
    gold, runs = contest(scheme)
    expected, packed = findings(gold, runs), nerscore.pack_runs(gold, runs)
    assert [run.to_bytes() for run in packed] == [run.to_bytes() for run in runs]
    monkeypatch.setattr(finders, "_MOST_ENTITIES_AT_ONCE", 1)
    assert findings(gold, packed) == expected


def test_no_finding_holds_the_runs_together():
    gold, runs = contest("germeval")
    packed, alive, counts = nerscore.pack_runs(gold, runs), weakref.WeakSet(), []

    def unpack():
        alive.add(run := packed[0])
        counts.append(len(alive))
        return run

    findings(gold, OnDemand([unpack] * 8))
    assert max(counts) <= 3
