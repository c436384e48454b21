"""Raw text, scheme files, and entities that tags cannot hold."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nerbaselines
import nerscore
from nerbaselines import BaselineError
from nerbaselines import model as model_module
from nerbaselines.entities import learnable_entities
from nerbaselines.recipes import FAST, PAPER
from nerbaselines.tokens import tokenize
from tests.baselines.corpora import as_raw, made_up

BY_TYPE = (
    b'entities = "flat"\nrank_by = "fuzzy"\nmetrics.strict.match = "exact"\nmetrics.fuzzy.match = "type"'
)


def raw(text):
    return nerscore.Corpus.from_documents({"a": text}, "nested")


def sentences_of(text):
    tokens = tokenize(raw(text))
    return ["|".join(tokens.words[start:end]) for start, end in pairwise(tokens.sentences.bounds)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufeffDra. Romero llegó. Vino de l'Italie.", ["Dra|.|Romero|llegó|.", "Vino|de|l|'|Italie|."]),
        ("Name: Ana GarcíaTel 12\r\n\r\nnext line", ["Name|:|Ana|García|Tel|12", "next|line"]),
        ("😀 東京に住む。山田です。", ["😀|東|京|に|住|む|。", "山|田|で|す|。"]),
        ("ฉันอยู่ที่กรุงเทพมหานคร", ["ฉัน|อยู่|ที่|กรุงเทพมหานคร"]),
        (" \n", []),
    ],
)
def test_raw_text_is_split_into_sentences_and_tokens(text, expected):
    assert sentences_of(text) == expected


@given(st.text("aZ1.- \n\r😀東ก\u0301\u200d"))
def test_tokens_hold_every_visible_character_once_at_its_offset(text):
    tokens = tokenize(raw(text))
    assert "".join(tokens.words) == "".join(text.split())
    assert [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)] == tokens.words
    assert all(tokens.words)
    assert tokens.sentences.token_count == len(tokens.words)


def test_raw_text_and_hipe_say_which_tokens_follow_without_a_space():
    rows = ["TOKEN\tNE-COARSE-LIT\tMISC", "Mr\tO\tNoSpaceAfter", ".\tO\t_", "Ellis\tB-pers\tNoSpaceAfter"]
    hipe = nerscore.read_gold("\n".join(rows).encode(), format="hipe")
    for corpus in (raw("Mr. Ellis"), hipe):
        assert tokenize(corpus).attached.tolist() == [False, True, False]
    assert not tokenize(made_up("conll", 5)).attached.any()


def test_a_run_on_raw_text_has_the_golds_offsets_and_the_tasks_own_classes(path, monkeypatch):
    scheme = nerscore.SCHEMES["nested"].with_classes(["P", "pf", "ps", "gu", "ic", "unused"])
    gold = as_raw(made_up("cnec2", seed=1), scheme)
    assert nerbaselines.train(as_raw(made_up("cnec2"), scheme), path, dev=gold).dev_score == 100
    monkeypatch.setattr(model_module, "PART_TOKENS", 200)
    run = nerbaselines.load(path).tag(gold.without_labels())
    assert (run.scheme, list(run.spans)) == (scheme, list(gold.spans))


def test_an_entity_may_cross_a_sentence_but_never_a_document(path):
    line = "we cite Iliad\n12 here\n"
    corpus = raw(line * 30).with_spans((n * len(line) + 8, n * len(line) + 16, "work", 0) for n in range(30))
    model = nerbaselines.train(corpus, path)
    assert model.warnings == []
    run = model.tag(raw(line))
    assert run.spans.quotes(run.text) == ["Iliad\n12"]
    run = model.tag(nerscore.Corpus.from_documents({"a": "we cite Iliad", "b": "12 here"}, "nested"))
    assert (run.warnings, [quote for quote in run.spans.quotes(run.text) if "\n" in quote]) == ((), [])


def test_a_scheme_file_stays_with_the_model_and_its_metric_scores_the_development_data(path):
    scheme = nerscore.read_scheme(BY_TYPE)
    train, dev = (nerscore.read_gold(nerscore.write(made_up("conll", seed=n)), scheme=scheme) for n in (0, 1))
    dev = dev.with_spans((start, start + 1, name, 0) for start, _, name, _ in dev.spans)
    nerbaselines.train(train, path, dev=dev, language="none")
    model = nerbaselines.load(path)
    assert (model.scheme, model.dev_score) == (scheme, 100)
    assert nerscore.score(dev, model.tag(dev)).metrics["strict"].value < 50
    other = nerscore.read_gold(
        nerscore.write(dev), scheme=nerscore.read_scheme(BY_TYPE.replace(b"type", b"left"))
    )
    with pytest.raises(BaselineError, match="under one scheme"):
        nerbaselines.train(train, path, dev=other)


@pytest.mark.parametrize(
    ("fragments", "reason", "learned"),
    [
        ([(0, 3), (14, 18)], "have gaps", []),
        ([(8, 18)], "cross or repeat", []),
        ([(3, 4)], "only white space", []),
        ([(14, 16)], "inside a token", [(3, 4, 0)]),
    ],
)
def test_what_tags_cannot_hold_is_counted_and_placed(path, fragments, reason, learned):
    spans = nerscore.Spans.from_fragments([([(4, 13)], "X"), (fragments, "X")])
    corpus = raw("one two three four").with_spans(spans)
    assert learnable_entities(corpus, tokenize(corpus), FAST).levels == [[(1, 3, 0), *learned]]
    nerbaselines.train(corpus, path)
    (warning,) = nerbaselines.load(path).warnings
    assert "1 of the 2 training entities" in warning
    assert reason in warning
    assert f"document 'a', offset {fragments[0][0]}" in warning


def test_inner_entities_are_learned_only_where_the_recipe_looks():
    entities = [(0, 2, "ORG", 0), (2, 3, "ORG", 0), (0, 1, "LOC", 1), (2, 3, "LOC", 1), (3, 4, "LOC", 1)]
    corpus = nerscore.Corpus.from_sentences([list("abcd")], "germeval").with_spans(entities)
    fast, paper = (learnable_entities(corpus, tokenize(corpus), recipe) for recipe in (FAST, PAPER))
    assert (fast.levels[1], len(fast.warnings)) == ([(0, 1, 0), (2, 3, 0)], 1)
    assert (paper.levels[1], len(paper.warnings)) == ([(0, 1, 0)], 2)
