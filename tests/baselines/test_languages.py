import pytest
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

import nerscore
from nerbaselines import LANGUAGES
from nerbaselines.languages import guess_language


def test_the_languages_are_those_that_simplemma_has():
    assert set(LANGUAGES) == SUPPORTED_LANGUAGES
    assert LANGUAGES["nb"] == "Norwegian Bokmål"


@pytest.mark.parametrize(
    ("name", "language"),
    [
        ("germeval2014/NER-de-dev.tsv", "de"),
        ("cnec1.1-conll/dtest.conll", "cs"),
        ("conll2002/esp.testa", "es"),
        ("conll2002/ned.testa", "nl"),
    ],
)
def test_the_real_corpora_are_recognised(corpora, name, language):
    assert guess_language(nerscore.read_text(corpora / name).tokens()) == language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("the mayor of the town is going to open a school in spring and a park in autumn", "en"),
        ("starosta sa v meste stretol aj s deťmi a povedal že škola je na jar hotová", "sk"),
        ("北京 是 中国 的 首都", None),
        ("the qxz vrrk blorp zzt of mmph", None),
        ("1 2 3", None),
    ],
)
def test_other_texts(text, language):
    assert guess_language(text.split()) == language
