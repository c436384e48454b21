import itertools
import random
from collections import Counter

import pytest

import nerscore
from nerscore.findings import finders
from nerscore.findings.ensembles import vote
from nerscore.findings.inputs import ComparisonInput
from nerscore.metrics.views import flat_view
from tests.comparison.made_up import blank, contestants, raw_contestants, scheme_with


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


def with_fragments(spans):
    return {(*spans.fragments(i), name) for i, (_, _, name, _) in enumerate(spans)}


def test_the_vote_tells_gaps_apart_also_when_counted_in_batches(monkeypatch):
    monkeypatch.setattr("nerscore.findings.tally._BATCH", 10)
    gold, runs = raw_contestants("nested", documents=60)
    votes = Counter(entity for run in runs for entity in with_fragments(run.spans))
    assert with_fragments(vote(gold, runs).spans) == {entity for entity, count in votes.items() if count > 1}


def test_the_oracle_takes_each_entitys_best_credit():
    gold, runs = raw_contestants("nested")
    credits = [nerscore.score(gold, run).metrics["partial"].outcomes.gold_credit for run in runs]
    oracle = finders.find_combinations(ComparisonInput(gold, runs, "partial", range(3)))["oracle"]
    assert (oracle["found"], oracle["found_by_all"]) == (sum(map(max, *credits)), sum(map(min, *credits)))


def test_the_oracle_under_surface_counts_a_name_once_whichever_mention_is_found():
    text = nerscore.Corpus.from_sentences(
        [["Ansa", "Orl", "Ansa", "Tovi"]], scheme_with("flat", s={"match": "surface"})
    )
    gold, a, b = (text.with_spans((i, i + 1, "PER", 0) for i in each) for each in (range(4), [0], [1, 2]))
    oracle = finders.find_combinations(ComparisonInput(gold, [a, b], "s", [0, 1]))["oracle"]
    assert (oracle["entities"], oracle["found"], oracle["found_by_all"]) == (3, 2, 1)


@pytest.mark.parametrize("is_raw", [False, True])
def test_overlap_compares_each_words_set_of_classes_beyond_64(is_raw):
    rng, width = random.Random(0), 3 if is_raw else 1
    text = nerscore.Corpus.from_documents({"a": "ab " * 200}, "nested") if is_raw else blank("nested", 1, 200)
    truth = [{f"C{rng.randrange(150)}" for _ in range(rng.randrange(4))} for _ in range(200)]
    sides = [
        [each ^ {f"C{rng.randrange(150)}"} if rng.random() < 0.4 else each for each in truth]
        for _ in range(3)
    ]
    corpora = [
        text.with_spans((width * i, width * i + 1, name, 0) for i, names in enumerate(side) for name in names)
        for side in sides
    ]
    assert len(corpora[0].classes) > 64
    found = nerscore.overlap(corpora)
    for a, b in itertools.product(range(3), repeat=2):
        alike = [x == y for x, y in zip(sides[a], sides[b], strict=True) if x or y]
        assert (found.agreeing[a, b], found.counted[a, b]) == (sum(alike), len(alike))


def test_findings_see_a_class_in_the_golds_letter_case():
    gold, run = (blank("conll").with_spans([(0, 1, name, 0)]) for name in ("loc", "LOC"))
    inputs = ComparisonInput(gold, [run], "conll", [0])
    assert finders.find_overlap(inputs)["agreeing"] == [[1, 1], [1, 1]]
    assert finders.find_combinations(inputs)["oracle"]["recall"] == 100
