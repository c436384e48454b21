import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nerscore
from nerscore import ComparisonInput, find_mean_intervals
from nerscore.findings import finders, resampling
from nerscore.findings.resampling import count_extreme, needed_trials, percentile_intervals, tail_bound
from nerscore.findings.tiers import holm, tiers
from nerscore.findings.unit_statistics import UnitStatistics
from nerscore.findings.units import Units
from nerscore.metrics.ratios import Ratios
from tests.comparison.made_up import contestants, every_metric, raw_contestants, scheme_with


def statistics_of(systems):
    """From each system's (tp, fp, fn) for each unit, or for each unit and class."""
    statistics = UnitStatistics(Units("sentence", np.arange(len(systems[0]))))
    for counts in systems:
        tp, fp, fn = counts.reshape(len(counts), -1, 3).astype(float).transpose(2, 0, 1)
        sentence, ratio = np.nonzero(tp + fp + fn)
        amounts = (each[sentence, ratio] for each in (2 * tp, 2 * tp + fp + fn, tp + fn))
        statistics.add(Ratios(tp.shape[1], sentence, ratio, *amounts))
    return statistics


def randomisation(systems, *arguments, **options):
    return resampling.randomisation(statistics_of(systems), *arguments, **options)


def bootstrap(systems, resamples):
    return np.array(percentile_intervals(resampling.bootstrap([statistics_of(systems)], resamples)[0]))


def f1(rows):
    tp, fp, fn = (sum(int(row[i]) for row in rows) for i in range(3))
    return Fraction(2 * tp, 2 * tp + fp + fn) if tp else Fraction(0)


def enumerated(a, b):
    """How many of all ways to swap units part the two at least as far, in exact arithmetic."""
    observed, extreme = abs(f1(a) - f1(b)), 0
    for swaps in itertools.product([False, True], repeat=len(a)):
        pairs = [(y, x) if swap else (x, y) for x, y, swap in zip(a, b, swaps, strict=True)]
        extreme += abs(f1([x for x, _ in pairs]) - f1([y for _, y in pairs])) >= observed
    return extreme


def simulated(generator, entities, recall=0.7, spurious=0.3):
    found = generator.binomial(entities, recall)
    return np.stack([found, generator.poisson(spurious, entities.shape), entities - found], axis=-1)


@st.composite
def tiny_systems(draw):
    entities = draw(st.lists(st.integers(0, 3), min_size=1, max_size=6))
    found = [[draw(st.integers(0, count)) for count in entities] for _ in range(3)]
    return [
        np.array([[tp, draw(st.integers(0, 2)), n - tp] for tp, n in zip(row, entities, strict=True)])
        for row in found
    ]


@given(tiny_systems())
def test_the_statistic_agrees_with_exact_enumeration(systems):
    every_swap = np.array(list(itertools.product([0, 1], repeat=len(systems[0]))))
    extreme = count_extreme(statistics_of(systems), every_swap)
    for a, b in itertools.combinations(range(3), 2):
        assert extreme[a, b] == enumerated(systems[a], systems[b])


def test_random_trials_approach_the_exact_p_value():
    generator = np.random.default_rng(1)
    entities = generator.integers(1, 4, 11)
    a, b = simulated(generator, entities, 0.8), simulated(generator, entities, 0.55)
    exact = enumerated(a, b) / 2**11
    assert 0.01 < exact < 0.5
    assert randomisation([a, b], 100_000)[0, 1] == pytest.approx(exact, abs=0.005)


def test_identical_runs_give_1_and_far_apart_ones_the_least_p_value():
    generator = np.random.default_rng(2)
    entities = generator.integers(0, 4, 500)
    good, bad = simulated(generator, entities, 0.9), simulated(generator, entities, 0.2)
    assert randomisation([good, good.copy(), bad], 999).tolist() == [
        [1, 1, 0.001],
        [1, 1, 0.001],
        [0.001, 0.001, 1],
    ]


def test_equal_systems_are_told_apart_about_5_percent_of_the_time():
    generator, rejections = np.random.default_rng(3), []
    for seed in range(100):
        entities = generator.poisson(1.3, 300)
        p_values = randomisation([simulated(generator, entities) for _ in range(40)], 999, seed)
        rejections += [p_values[i, i + 1] <= 0.05 for i in range(0, 40, 2)]
    # 2,000 independent pairs have a standard error of half a percent.
    assert np.mean(rejections) == pytest.approx(0.05, abs=0.015)


def test_intervals_cover_the_true_score_about_95_percent_of_the_time():
    generator = np.random.default_rng(4)
    truth = 100 * 2 * 1.3 * 0.7 / (2 * 1.3 * 0.7 + 0.3 + 1.3 * 0.3)
    low, high = bootstrap([simulated(generator, generator.poisson(1.3, 400)) for _ in range(1500)], 2000).T
    assert np.mean((low <= truth) & (truth <= high)) == pytest.approx(0.95, abs=0.02)


def test_a_systems_figures_depend_on_the_seed_and_not_on_the_other_systems():
    generator = np.random.default_rng(5)
    entities = generator.poisson(1.3, 200)
    a, b, c = (simulated(generator, entities) for _ in range(3))
    assert randomisation([a, b], 5000)[0, 1] == randomisation([c, b, a], 5000)[2, 1]
    assert randomisation([a, b], 5000)[0, 1] != randomisation([a, b], 5000, seed=1)[0, 1]
    assert bootstrap([a], 500)[0].tolist() == bootstrap([c, b, a], 500)[2].tolist()


def test_counts_beyond_single_precision_stay_exact():
    counts = np.array([[2**24 + 1, 1, 0], [3, 0, 2], [1, 1, 1]])
    assert statistics_of([counts]).totals.denominator.item() == 2**25 + 15


@pytest.mark.parametrize(("systems", "trials"), [(2, 10_000), (22, 10_000), (33, 21_120), (50, 49_000)])
def test_default_trials_leave_room_for_significance(systems, trials):
    assert needed_trials(systems) == trials


def test_holm_steps_down_and_never_decreases():
    raw = np.array([[1, 0.01, 0.04], [0.01, 1, 0.03], [0.04, 0.03, 1]])
    assert holm(raw) == pytest.approx(np.array([[1, 0.03, 0.06], [0.03, 1, 0.06], [0.06, 0.06, 1]]))
    assert holm(np.array([[1, 0.6, 0.7], [0.6, 1, 0.9], [0.7, 0.9, 1]])).max() == 1


def test_a_tier_is_measured_from_its_best_system():
    # Each is close to its neighbour, but the third is worse than the first.
    assert tiers([0, 1, 2, 3, 4], lambda a, b: b - a >= 2) == {0: 1, 1: 1, 2: 2, 3: 2, 4: 3}


def documents(count, tag):
    return f"-DOCSTART- O\n\nAnsa {tag}\nrudert O\n\nElsby B-LOC\n\n".encode() * count


def test_documents_are_the_units_where_the_gold_marks_20():
    gold = nerscore.read_gold(documents(20, "B-PER"), scheme="conll")
    inputs = ComparisonInput(gold, [nerscore.read_run(documents(20, "O"), gold)], "conll", [0])
    found = finders.find_intervals(inputs)
    assert (found["unit"], found["units"]) == ("document", 20)
    # All documents are alike, though their sentences are not.
    assert found["metrics"]["conll"] == [pytest.approx([200 / 3, 200 / 3])]


@pytest.mark.parametrize(("sentences", "reported"), [(19, False), (20, True)])
def test_nothing_is_reported_below_20_units(sentences, reported):
    inputs = ComparisonInput(*contestants("conll", [0.9, 0.5], sentences), "conll", [0, 1])
    assert bool(finders.find_intervals(inputs)["metrics"]) == reported
    assert bool(finders.find_significance(inputs)["p_values"]) == reported


@pytest.mark.parametrize(("count", "unit", "units"), [(19, "sentence", 38), (20, "document", 20)])
def test_few_documents_give_way_to_sentences_unless_the_metric_is_their_mean(count, unit, units):
    scheme = scheme_with("flat", micro={"match": "exact"}, mean={"match": "exact", "average": "documents"})
    gold = nerscore.read_gold(documents(count, "B-PER"), scheme=scheme)
    found = finders.find_intervals(ComparisonInput(gold, [gold], "micro"))
    assert (found["unit"], found["units"]) == (unit, units)
    assert list(found["metrics"]) == (["micro", "mean"] if count == 20 else ["micro"])
    assert ("mean over documents, and the gold has 19" in found["unavailable"].get("mean", "")) == (
        count == 19
    )


def assembled(corpora, choices):
    """A new corpus of the documents (corpus, number), in this order."""
    content = corpora[0].text.documents()["doc0"]
    size, entities = len(content) + 1, []
    for place, (corpus, document) in enumerate(choices):
        spans, shift = corpora[corpus].spans, (place - document) * size
        for span, (start, _, name, _) in enumerate(spans):
            if start // size == document:
                entities.append(([(a + shift, b + shift) for a, b in spans.fragments(span)], name))
    return corpora[0].with_spans(nerscore.Spans.from_fragments(entities))


@pytest.mark.parametrize("is_dense", [False, True])
def test_resamples_and_swaps_agree_with_scoring_the_resampled_texts(monkeypatch, is_dense):
    monkeypatch.setattr("nerscore.findings.unit_statistics._DENSE_SHARE", 0 if is_dense else 2)
    monkeypatch.setattr("nerscore.findings.unit_statistics._MOST_SUMS", 100)
    gold, runs = raw_contestants(every_metric("nested"), systems=2)
    # A class that many resamples lack.
    rare = nerscore.Spans.from_fragments([([(0, 4)], "RARE")])
    classes = [*gold.classes, "RARE"]
    gold = gold.with_spans(
        nerscore.Spans.concatenated([each.renamed(classes=classes) for each in (gold.spans, rare)])
    )
    metrics = [metric.name for metric in gold.scheme.metrics if metric.adds_up]

    def values(gold, run):
        scores = nerscore.score(gold, run).metrics
        return np.array([scores[name].value for name in metrics])

    statistics = [UnitStatistics(Units.of(gold)) for _ in metrics]
    for run in runs:
        scores = nerscore.score(gold, run).metrics
        for name, each in zip(metrics, statistics, strict=True):
            each.add(scores[name].ratios)
    resampled, generator = np.array(resampling.bootstrap(statistics, 6, seed=1)), np.random.default_rng(1)
    for resample in range(6):
        drawn = [(0, document) for document in generator.integers(20, size=20).tolist()]
        for system, run in enumerate(runs):
            expected = values(assembled([gold], drawn), assembled([run], drawn))
            assert resampled[:, system, resample] == pytest.approx(expected)

    swaps = np.array([[0] * 20, [1] * 20, *generator.integers(2, size=(18, 20))])
    observed = abs(values(gold, runs[0]) - values(gold, runs[1]))
    expected = np.zeros(len(metrics), int)
    for swap in swaps:
        a, b = (
            values(gold, assembled(runs, zip(sides.tolist(), range(20), strict=True)))
            for sides in (swap, 1 - swap)
        )
        expected += abs(a - b) >= observed - 1e-9
    assert [count_extreme(each, swaps)[0, 1] for each in statistics] == expected.tolist()
    assert 2 <= expected.min() < expected.max()


def test_equal_systems_are_told_apart_about_5_percent_of_the_time_under_a_macro_average():
    generator, rejections = np.random.default_rng(6), []
    for seed in range(100):
        entities = generator.poisson(0.6 / np.arange(1, 9) ** 2, (120, 8))
        entities[0] += 1  # each class is in the gold
        p_values = randomisation(
            [simulated(generator, entities, spurious=0.02) for _ in range(16)], 499, seed
        )
        rejections += [p_values[i, i + 1] <= 0.05 for i in range(0, 16, 2)]
    # 800 independent pairs have a standard error of 0.8 percent.
    assert np.mean(rejections) == pytest.approx(0.05, abs=0.02)


def test_the_tail_bound_is_a_p_value():
    generator = np.random.default_rng(7)
    entities = generator.poisson([4, 2], (10, 2)) + np.eye(10, 2, dtype=int)
    a, b = simulated(generator, entities, 0.9), simulated(generator, entities, 0.2)
    swaps = np.array(list(itertools.product([False, True], repeat=10)))[:512, :, None, None]
    statistics = statistics_of(
        [side for swap in swaps for side in (np.where(swap, b, a), np.where(swap, a, b))]
    )
    bounds = np.array([tail_bound(statistics, i, i + 1) for i in range(0, 1024, 2)])
    assert bounds.min() < 0.1
    assert all(np.mean(bounds <= level) <= level for level in bounds)


def test_many_systems_get_fewer_trials_and_clear_differences_stay_significant(monkeypatch):
    monkeypatch.setattr(finders, "MOST_TRIALS", 100)
    inputs = ComparisonInput(*contestants("conll", [0.95, 0.95, 0.1, 0.1, 0.1], 200), "conll")
    found, by_trials = finders.find_significance(inputs), finders.find_significance(inputs, trials=100)
    assert (found["trials"], found["tail_bounds"], by_trials["tail_bounds"]) == (100, True, False)
    assert by_trials["corrected"][0][2] > 0.05
    assert [p <= 0.05 for p in found["corrected"][0]] == [False, False, True, True, True]
    assert found["p_values"][0][:3] == [*by_trials["p_values"][0][:2], 1 / 10_001]


def test_a_mean_over_subtasks_resamples_each_independently():
    inputs = ComparisonInput(*contestants("conll", [0.8, 0.4], 200), "conll")
    alone = np.array(finders.find_intervals(inputs)["metrics"]["conll"])
    of_four = np.array(find_mean_intervals(inputs for _ in range(4))["intervals"])
    assert of_four.mean(axis=1) == pytest.approx(alone.mean(axis=1), abs=0.3)
    assert np.diff(of_four) == pytest.approx(np.diff(alone) / 2, rel=0.06)


def test_a_mean_has_no_interval_if_one_subtask_has_none():
    large, small = (ComparisonInput(*contestants("conll", [0.8], size), "conll") for size in (20, 19))
    found = find_mean_intervals([large, small])
    assert found["intervals"] == [None]
    assert "The gold has 19 sentences" in found["unavailable"]
    assert find_mean_intervals([])["intervals"] == []
