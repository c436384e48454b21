import numpy as np
import pytest

import nerscore
from nerbaselines.columns import ABSENT, Strings
from nerbaselines.crf.tags import Span
from nerbaselines.features.matrix import FeatureMatrix, bag, feature, window
from nerbaselines.features.memory import GRADES, Recall
from nerbaselines.features.paper import paper_features
from nerbaselines.features.spelling import compressed, orthographic_flags, pattern, shape
from nerbaselines.keys import joined, keys_of
from nerbaselines.layout import Layout
from nerbaselines.tokens import tokenize


def text_of(*sentences, language=None):
    corpus = nerscore.Corpus.from_sentences([s.split() for s in sentences], "conll")
    return Layout(language, []).text_of(corpus, tokenize(corpus))


def has(matrix, name, value):
    """The tokens that have this feature."""
    column = np.flatnonzero(matrix.keys == joined(keys_of([name]), keys_of([value]))[0])
    return matrix.cells[:, column].nonzero()[0].tolist()


def test_keys_never_change_because_stored_models_depend_on_them():
    assert joined(keys_of(["word"]), keys_of(["Plzeň"])).tolist() == [13664316281627166336]


@pytest.mark.parametrize(
    ("word", "long", "short", "with_marks"),
    [("Čech", "Aaaa", "Aa", "Aa"), ("MiG-21", "AaA-11", "AaA-1", "AaA-11"), ("NATO.", "AAAA-", "A-", "AA.")],
)
def test_patterns(word, long, short, with_marks):
    assert (pattern(word), compressed(pattern(word)), shape(word)) == (long, short, with_marks)


@pytest.mark.parametrize(
    ("word", "flags"),
    [
        ("praha", set()),
        ("O'Neil", {"first upper", "mixed case", "contains '"}),
        ("J.", {"first upper", "all upper", "upper with dot", "contains ."}),
        ("U.S.A.", {"first upper", "all upper", "acronym", "contains ."}),
        ("r&b-hit", {"contains &", "contains -"}),
    ],
)
def test_the_papers_flags(word, flags):
    assert set(orthographic_flags(word)) == flags


def test_a_window_stops_at_the_sentence():
    text = text_of("a b", "a c a", "b")
    matrix = FeatureMatrix.of(window("w", text.words.column, text.sentences, (-1, 1)), 6)
    assert (has(matrix, "w@-1", "a"), has(matrix, "w@1", "a")) == ([1, 3], [3])


def test_features_of_one_name_are_one_bag():
    first, second = Strings.of(["x", "y", None]), Strings.of(["x", "x", "y z"])
    matrix = FeatureMatrix.of([feature("bag", first.column), bag("bag", second, str.split)], 3)
    assert [has(matrix, "bag", value) for value in "xyz"] == [[0, 1], [1, 2], [2]]


def test_the_papers_thresholds():
    text = text_of("alpha", "alpha", "beta", *["gamma"] * 5)
    matrix = FeatureMatrix.of(paper_features(text), 8).without_rare()
    assert (has(matrix, "lemma@0", "alpha"), has(matrix, "lemma@0", "beta")) == ([0, 1], [])
    assert (has(matrix, "affix@0", "gamm>"), has(matrix, "affix@0", "al>")) == ([3, 4, 5, 6, 7], [])
    assert (len(has(matrix, "pattern@0", "aaaaa")), has(matrix, "short pattern@0", "a")) == (7, [])


def test_lemmas_come_from_the_dictionary_or_are_the_words():
    assert text_of("v Praze", language="cs").lemmas.tolist() == ["v", "Praha"]
    assert text_of("v Praze").lemmas.tolist() == ["v", "Praze"]


def test_a_training_word_is_never_looked_up_in_its_own_label():
    recall = Recall(text_of("Brno", "Lone", "Brno"))
    spans = [Span(0, 1, 0), Span(1, 2, 1), Span(2, 3, 0)]
    in_training = recall.look_up_in_other_folds(spans).word // GRADES
    afterwards = recall.look_up(recall.learn(spans, np.ones(3, bool))).word // GRADES
    assert (in_training.tolist(), afterwards.tolist()) == ([1, ABSENT, 1], [1, 2, 1])
