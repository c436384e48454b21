from collections import Counter

import pytest

import nerscore
from nerscore.findings import finders
from nerscore.findings.ensembles import vote
from nerscore.findings.inputs import ComparisonInput
from nerscore.metrics.views import flat_view
from tests.comparison.made_up import blank, contestants


def entities(corpus):
    """Depth is no part of a CNEC entity."""
    return {span[:3] if corpus.scheme.name == "cnec2" else span for span in corpus.spans}


@pytest.mark.parametrize("scheme", ["germeval", "cnec2", "conll"])
@pytest.mark.parametrize("systems", [2, 3, 4])
def test_vote_and_oracle_agree_with_plain_sets(scheme, systems):
    gold, runs = contestants(scheme, [0.5] * systems)
    votes = Counter(span for run in runs for span in entities(run))
    assert entities(vote(gold, runs)) == {span for span, count in votes.items() if count > systems / 2}
    oracle = finders.find_combinations(
        ComparisonInput(gold, runs, gold.scheme.ranking_metric, range(systems))
    )["oracle"]
    assert oracle["recall"] == pytest.approx(100 * len(entities(gold) & set(votes)) / len(entities(gold)))
    assert oracle["found_by_all"] == sum(votes[span] == systems for span in entities(gold))


def test_the_vote_keeps_the_outer_of_two_entities_on_the_same_words():
    text = blank("cnec2")
    for outer, inner in (("ic", "gu"), ("gu", "ic")):
        run = text.with_spans([(0, 1, outer, 0), (0, 1, inner, 1)])
        assert list(vote(text, [run, run]).spans) == list(run.spans)


def test_flat_runs_take_part_only_under_a_flat_metric():
    gold, runs = contestants("cnec2", [0.9, 0.8, 0.7])
    runs[2] = gold.with_spans(flat_view(runs[2]))
    structured, flat = (
        finders.find_combinations(ComparisonInput(gold, runs, m, range(3))) for m in ("structured", "conll")
    )
    assert (structured["members"], flat["members"]) == ([0, 1], [0, 1, 2])
    assert list(flat["vote"]) == ["conll", "lenient", "word"]
    p_values = finders.find_significance(ComparisonInput(gold, runs, "structured", range(3)), trials=99)[
        "p_values"
    ]
    assert [[p is not None for p in row] for row in p_values] == [[True, True, False]] * 2 + [[False] * 3]


def test_unranked_runs_stay_out_of_the_combinations():
    gold, runs = contestants("germeval", [0.5, 0.5])
    with_perfect_baseline = finders.find_combinations(ComparisonInput(gold, [*runs, gold], "strict", [0, 1]))
    assert with_perfect_baseline == finders.find_combinations(ComparisonInput(gold, runs, "strict", [0, 1]))


@pytest.mark.parametrize("metric", ["strict", "loose", "outer", "accuracy"])
def test_a_level_combination_scores_as_the_combined_run_does(metric):
    gold, runs = contestants("germeval", [0.8, 0.7, 0.6])
    levels = finders.find_combinations(ComparisonInput(gold, runs, metric, range(3)))["levels"]
    assert levels["metric"] == ("loose" if metric == "loose" else "strict")

    def f1(outer, inner):
        spans = [span for level, i in enumerate((outer, inner)) for span in runs[i].spans if span[3] == level]
        return nerscore.score(gold, gold.with_spans(spans)).metrics[levels["metric"]].f1

    every = sorted((f1(a, b) for a in range(3) for b in range(3) if a != b), reverse=True)
    assert [pair["f1"] for pair in levels["pairs"]] == every[:5]
    assert [f1(pair["outer"], pair["inner"]) for pair in levels["pairs"]] == every[:5]


def test_clustering_puts_twins_side_by_side():
    gold, (a, b) = contestants("conll", [0.2, 0.2])
    found = finders.find_overlap(ComparisonInput(gold, [a, b, a, b], "conll", range(4)))
    place = found["order"].index
    assert abs(place(0) - place(2)) == abs(place(1) - place(3)) == 1
    twins = [
        sorted(row for _, row in (branch[0], branch[3])) for branch in found["branches"] if branch[1][0] == 0
    ]
    assert sorted(twins) == sorted(sorted([place(i), place(i + 2)]) for i in (0, 1))
    assert len(found["branches"]) == 4
