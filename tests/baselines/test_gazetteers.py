import gzip
from unicodedata import normalize

import numpy as np
import pytest

import nerbaselines
import nerscore
from nerbaselines import BaselineError
from nerbaselines.features import gazetteers
from nerbaselines.features.gazetteers import read_gazetteer
from nerbaselines.features.phrases import matches
from nerbaselines.layout import Layout
from nerbaselines.tokens import tokenize
from tests.baselines.corpora import f1, look_alikes

CLEAN = "Ústí nad Labem\nSt. Pölten\nBaden-Baden\nWashington, D.C.\nWien\n"


@pytest.fixture
def read(tmp_path):
    def read_bytes(content):
        (tmp_path / "places.txt").write_bytes(content)
        return read_gazetteer(tmp_path / "places.txt")

    return read_bytes


@pytest.mark.parametrize("recipe", ["fast", "paper"])
def test_a_list_finds_what_nothing_else_could_and_stays_in_the_model(tmp_path, path, recipe):
    (train, known), (test, new) = look_alikes(0), look_alikes(1)
    listed = tmp_path / "places.txt"
    listed.write_text("\n".join(known + new))
    nerbaselines.train(train, path, recipe=recipe, gazetteers=[listed])
    listed.unlink()
    assert f1(nerbaselines.load(path), test) > 97


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("v ÚSTÍ nad Labem", "-BIE"),
        ("Ústí nad Orlicí", "---"),
        ("Ústí nad|Labem", "---"),
        ("St. Pölten Wien", "BES"),
        ("St . Pölten", "BIE"),
        ("Baden - Baden|Baden-Baden|Baden", "BIES-"),
        ("Washington , D.C.", "BIE"),
    ],
)
def test_entries_match_whole_and_however_they_are_tokenised(read, text, expected):
    gazetteer = read(CLEAN.encode())
    corpus = nerscore.Corpus.from_sentences([sentence.split() for sentence in text.split("|")], "conll")
    words = Layout(None, []).text_of(corpus, tokenize(corpus))
    _, places = matches(
        gazetteer.entries, gazetteer.longest, words.lowered.column.token_keys(), words.sentences
    )
    assert "".join("BIES-"[place] for place in places) == expected


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", " \n\n").replace(" ", "\xa0").encode(),
        CLEAN.replace("\n", "\tLOC\t1,2\n").encode(),
        CLEAN.replace("\n", ";;\n").encode(),
        "".join(f'"{line}"\n' for line in CLEAN.splitlines()).encode(),
        normalize("NFD", CLEAN).rstrip().encode(),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(read, saved):
    assert np.array_equal(read(saved).entries.keys, read(CLEAN.encode()).entries.keys)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"Wien\nK\xf6ln\n", "not UTF-8 text on line 2"),
        (gzip.compress(b"Wien"), "not UTF-8"),
        ("Wien".encode("utf-16-le"), "NUL"),
        (b" \n\n", "no entries"),
        (b'name,class\nWien,LOC\n"Washington, D.C.",LOC\n', "looks like a table"),
        (b"1;Wien\n2;Graz\n", "looks like a table"),
        (b"x" * 101, "over the limit"),
    ],
)
def test_a_bad_list_is_refused_by_name(read, monkeypatch, content, message):
    monkeypatch.setattr(gazetteers, "MOST_BYTES", 100)
    with pytest.raises(BaselineError, match=f"places.txt .*{message}"):
        read(content)


def test_a_missing_list_is_refused(tmp_path):
    with pytest.raises(BaselineError, match="cannot be read"):
        read_gazetteer(tmp_path / "missing.txt")
