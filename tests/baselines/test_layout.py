"""Further columns: a model tags with the same kinds that it trained on."""

import pytest

import nerbaselines
import nerscore
from nerbaselines import BaselineError
from nerbaselines.layout import column_kinds
from nerbaselines.lemmas import bare_lemma, lemma_marks
from tests.baselines.corpora import f1, look_alikes


def lemma(word, is_place):
    return word.lower()[:4]


def part_of_speech(word, is_place):
    return "PROPN" if is_place else "X"


def with_columns(seed, *makers):
    return look_alikes(seed, lambda *token: [make(*token) for make in makers])[0]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("columns") / "model"
    nerbaselines.train(with_columns(0, lemma, part_of_speech), path)
    return nerbaselines.load(path)


def test_columns_are_read_in_any_order(model):
    assert f1(model, with_columns(1, lemma, part_of_speech)) == 100
    assert f1(model, with_columns(1, part_of_speech, lambda *_: "other", lemma)) == 100


@pytest.mark.parametrize(
    ("makers", "missing"),
    [
        ((), "lemmas"),
        ((lemma,), "tags"),
        ((lemma, lambda *_: "NN"), "tags"),
        ((part_of_speech,) * 2, "lemmas"),
    ],
)
def test_a_text_without_them_is_refused(model, makers, missing):
    with pytest.raises(BaselineError, match=f"column of {missing}.*--columns none"):
        model.tag(with_columns(1, *makers).without_labels())


def test_a_model_trained_without_them_needs_none_and_cannot_use_them(path):
    model = nerbaselines.train(with_columns(0, part_of_speech), path, columns=())
    assert f1(model, with_columns(1)) == f1(model, with_columns(1, part_of_speech)) < 80


def test_development_data_without_them_is_refused(path):
    with pytest.raises(BaselineError, match="development data does not fit"):
        nerbaselines.train(with_columns(0, part_of_speech), path, dev=with_columns(1))


def test_offsets_constants_and_copies_of_the_word_are_not_needed():
    offsets = iter(range(10_000))
    corpus = with_columns(
        0, lambda *_: str(next(offsets)), lambda *_: "_", lambda word, _: word, part_of_speech
    )
    assert [kind.place for kind in column_kinds(corpus, range(4), lemmas_only=False)] == [3]


def test_the_real_corpora_have_lemmas_and_parts_of_speech(corpora):
    czech, dutch = (
        nerscore.read_gold(corpora / name) for name in ("cnec1.1-conll/dtest.conll", "conll2002/ned.testa")
    )
    assert [kind.lemmas for kind in column_kinds(czech, [0, 1], lemmas_only=False)] == [True, False]
    assert [kind.lemmas for kind in column_kinds(czech, [0, 1], lemmas_only=True)] == [True]
    assert [kind.lemmas for kind in column_kinds(dutch, [0], lemmas_only=False)] == [False]


@pytest.mark.parametrize(
    ("written", "bare", "marks"),
    [
        ("k-1", "k", []),
        ("Evropa_;G", "Evropa", [";G"]),
        ("bílý-2_;S_^(jméno)", "bílý", [";S"]),
        ("pět`5", "pět", []),
        ("1990-91", "1990-91", []),
        ("New_York", "New_York", []),
        ("-", "-", []),
        ("_", "_", []),
    ],
)
def test_a_prague_lemma_is_split_from_its_marks(written, bare, marks):
    assert (bare_lemma(written), lemma_marks(written)) == (bare, marks)
