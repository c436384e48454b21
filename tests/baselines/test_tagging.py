from unicodedata import normalize

import pytest

import nerbaselines
import nerscore
from nerbaselines import model as model_module
from tests.baselines.corpora import f1, made_up

ODD_TOKENS = ['"', "#", "O", "NA", "\xad", "\x85", "\u2028", "a b", "-->", "}", "💡", "İ", "_", "x" * 50_000]


@pytest.fixture
def model(trained):
    return nerbaselines.load(trained("germeval"))


def test_labels_in_the_text_change_nothing(model):
    gold = made_up("germeval", seed=1)
    misleading = gold.with_spans([(0, 1, "OTH", 0)])
    runs = {nerscore.write(model.tag(text)) for text in (gold, misleading, gold.without_labels())}
    assert runs == {nerscore.write(gold)}


def test_the_run_follows_the_models_scheme_whatever_the_text_was_read_as(model):
    text = nerscore.Corpus.from_sentences([["our", "team", "Kalomi", "won", "."]], "conll")
    assert b"3\tKalomi\tB-ORG\tB-LOC\n" in nerscore.write(model.tag(text))


@pytest.mark.parametrize("sentences", [[], [["."]], [["nothing", "happened", "here", "."]]])
def test_a_text_may_have_nothing_to_find(model, sentences):
    run = model.tag(nerscore.Corpus.from_sentences(sentences, "germeval"))
    assert (run.sentences(), len(run.spans)) == (sentences, 0)


def test_classes_that_another_task_lacks_can_be_left_out(model):
    gold = made_up("germeval", seed=1)
    assert list(model.tag(gold, only=["LOC"]).spans) == [span for span in gold.spans if span[2] == "LOC"]
    with pytest.raises(nerbaselines.BaselineError, match="no class 'loc'"):
        model.tag(gold, only=["loc"])


def test_a_long_text_is_tagged_in_parts(model, monkeypatch):
    monkeypatch.setattr(model_module, "PART_TOKENS", 200)
    gold, shares = made_up("germeval", seed=1), []
    run = model.tag(gold.without_labels(), lambda share, stage: shares.append(share))
    assert set(run.spans) == set(gold.spans)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_a_text_without_sentence_breaks_is_tagged(model):
    words = ["we", "travel", "to", "Kalomi", "by", "train", "."] * 500
    run = model.tag(nerscore.Corpus.from_sentences([words], "germeval"))
    assert list(run.spans) == [(start, start + 1, "LOC", 0) for start in range(3, len(words), 7)]


@pytest.mark.parametrize("recipe", ["fast", "paper"])
def test_any_token_and_any_class_name_can_be_learned(path, recipe):
    corpus = nerscore.Corpus.from_sentences([["see", token, "", "now"] for token in ODD_TOKENS] * 2, "conll")
    corpus = corpus.with_spans(
        (start, start + 1, "work-of:art", 0) for start in range(1, corpus.token_count, 4)
    )
    model = nerbaselines.train(corpus, path, recipe=recipe, language="en")
    assert set(model.tag(corpus.without_labels()).spans) == set(corpus.spans)


def test_decomposed_accents_are_the_same_word(path):
    def corpus(form):
        sentences = [[normalize(form, word)] for word in ("čáp", "cap", "cáp", "čap") * 5]
        spans = [(start, start + 1, "BIRD", 0) for start in range(0, 20, 4)]
        return nerscore.Corpus.from_sentences(sentences, "conll").with_spans(spans)

    assert f1(nerbaselines.train(corpus("NFC"), path), corpus("NFD")) == 100
