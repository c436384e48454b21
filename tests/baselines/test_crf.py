from itertools import pairwise, product

import numpy as np
import pycrfsuite
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from nerbaselines.crf.crfsuite import learn_weights
from nerbaselines.crf.tags import Span, TagSet
from nerbaselines.crf.viterbi import best_tags
from nerbaselines.crf.weights import worth_learning
from nerbaselines.progress import Progress
from nerbaselines.recipes import Learner
from nerbaselines.sequences import Sequences

MARKS = st.sampled_from(["BI", "BIES"])


@given(MARKS, st.lists(st.tuples(st.integers(0, 2), st.integers(1, 4), st.integers(0, 2))))
def test_spans_survive_tagging(marks, gaps_lengths_labels):
    spans, end = [], 0
    for gap, length, label in gaps_lengths_labels:
        spans.append(Span(end + gap, end := end + gap + length, label))
    tag_set = TagSet(3, marks)
    assert tag_set.decode(tag_set.encode(spans, end)) == spans


def labellings(start, end):
    """Every way to lay entities of two classes on these tokens."""
    if start == end:
        yield []
        return
    yield from labellings(start + 1, end)
    for stop, label in product(range(start + 1, end + 1), range(2)):
        yield from ([Span(start, stop, label), *rest] for rest in labellings(stop, end))


@settings(max_examples=30)
@given(MARKS, st.lists(st.integers(1, 4), min_size=1, max_size=4), st.integers(0, 1000))
def test_viterbi_finds_the_best_of_all_valid_labellings(marks, lengths, seed):
    random, tag_set, sequences = np.random.default_rng(seed), TagSet(2, marks), Sequences.of_lengths(lengths)
    scores = random.normal(size=(sum(lengths), len(tag_set)))
    transitions = random.normal(size=(len(tag_set), len(tag_set)))
    found = best_tags(scores, transitions, tag_set, sequences)
    for start, end in pairwise(sequences.bounds):
        options = [tag_set.encode(spans, end - start) for spans in labellings(0, end - start)]
        totals = [
            scores[range(start, end), tags].sum() + transitions[tags[:-1], tags[1:]].sum() for tags in options
        ]
        assert found[start:end].tolist() == options[np.argmax(totals)].tolist()


def test_the_weights_are_crfsuites_own(tmp_path):
    random = np.random.default_rng(0)
    cells, tags = random.random((60, 12)) < 0.4, random.integers(0, 3, 60)
    learner = Learner("lbfgs", {"c2": 0.5, "max_iterations": 100}, "BI", runs=2)
    sequences = Sequences.of_lengths([6] * 10)
    states, transitions = learn_weights(sparse.csr_array(cells), tags, 3, sequences, learner, Progress())

    trainer = pycrfsuite.Trainer("lbfgs", learner.parameters, verbose=False)
    for start, end in pairwise(sequences.bounds):
        trainer.append([names_of(np.flatnonzero(row)) for row in cells[start:end]], names_of(tags[start:end]))
    trainer.train(str(tmp_path / "model"))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(tmp_path / "model"))
    expected = tagger.info()
    assert states.nnz == len(expected.state_features) > 30
    for table, weights in ((states, expected.state_features), (transitions, expected.transitions)):
        assert {key: table[int(key[0]), int(key[1])] for key in weights} == pytest.approx(weights, abs=1e-5)


def names_of(numbers):
    return [str(number) for number in numbers]


def test_only_words_unlike_any_entity_are_left_out():
    random = np.random.default_rng(0)
    capitalised = random.random(50_000) < 0.1
    tags = (capitalised & (random.random(50_000) < 0.5)).astype(int)
    kept = worth_learning(sparse.csr_array(np.stack([capitalised, ~capitalised], 1)), tags, random)
    assert kept[capitalised | (np.roll(tags, 1) > 0) | (np.roll(tags, -1) > 0)].all()
    assert 0.01 < kept[~capitalised].mean() < 0.2
