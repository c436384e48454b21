import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nerscore
from nerscore.findings import finders
from nerscore.findings.inputs import ComparisonInput
from nerscore.findings.resampling import (
    Units,
    bootstrap,
    count_extreme,
    default_trials,
    f1_terms,
    randomisation,
)
from nerscore.findings.tiers import holm, tiers
from tests.comparison.made_up import contestants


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


def simulated(generator, entities, recall=0.7):
    found = generator.binomial(entities, recall)
    return np.stack([found, generator.poisson(0.3, len(entities)), entities - found], axis=1)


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
    extreme = count_extreme(f1_terms(systems), every_swap)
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
    a, b = (
        np.array([[2**24 + 1, 1, 0], [3, 0, 2], [1, 1, 1]]),
        np.array([[2**24, 0, 1], [4, 2, 1], [2, 0, 0]]),
    )
    every_swap = np.array(list(itertools.product([0, 1], repeat=3)))
    assert count_extreme(f1_terms([a, b]), every_swap)[0, 1] == enumerated(a, b)


@pytest.mark.parametrize(("systems", "trials"), [(2, 10_000), (22, 10_000), (33, 21_120), (50, 49_000)])
def test_default_trials_leave_room_for_significance(systems, trials):
    assert default_trials(systems) == trials


def test_holm_steps_down_and_never_decreases():
    raw = np.array([[1, 0.01, 0.04], [0.01, 1, 0.03], [0.04, 0.03, 1]])
    assert holm(raw) == pytest.approx(np.array([[1, 0.03, 0.06], [0.03, 1, 0.06], [0.06, 0.06, 1]]))
    assert holm(np.array([[1, 0.6, 0.7], [0.6, 1, 0.9], [0.7, 0.9, 1]])).max() == 1


def test_a_tier_is_measured_from_its_best_system():
    # Each is close to its neighbour, but the third is worse than the first.
    assert tiers([0, 1, 2, 3, 4], lambda a, b: b - a >= 2) == {0: 1, 1: 1, 2: 2, 3: 2, 4: 3}


def documents(count, tag):
    return f"-DOCSTART- O\n\nAnsa {tag}\nrudert O\n\nElsby B-LOC\n\n".encode() * count


def test_documents_are_the_units_where_the_gold_marks_them():
    gold = nerscore.read_gold(documents(20, "B-PER"), scheme="conll")
    inputs = ComparisonInput(gold, [nerscore.read_run(documents(20, "O"), gold)], "conll", [0])
    assert Units.of(gold).summed(inputs.scores("conll")[0].per_sentence).tolist() == [[1, 0, 1]] * 20
    found = finders.find_intervals(inputs)
    assert (found["unit"], found["units"]) == ("document", 20)
    # All documents are alike, though their sentences are not.
    assert found["metrics"]["conll"] == [pytest.approx([200 / 3, 200 / 3])]


@pytest.mark.parametrize(("sentences", "reported"), [(19, False), (20, True)])
def test_nothing_is_reported_below_20_units(sentences, reported):
    inputs = ComparisonInput(*contestants("conll", [0.9, 0.5], sentences), "conll", [0, 1])
    assert bool(finders.find_intervals(inputs)["metrics"]) == reported
    assert bool(finders.find_significance(inputs)["p_values"]) == reported
