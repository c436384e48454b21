"""The `encoder` recipe. These tests need torch, and one downloads the default encoder."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import nerbaselines
import nerscore
from nerbaselines import BaselineError
from nerbaselines.columns import Strings
from nerbaselines.progress import Progress
from nerbaselines.recipes import DEFAULT_ENCODER
from nerbaselines.sequences import Sequences
from nerbaselines.text import Text
from nerbaselines.tokens import tokenize
from tests.baselines.corpora import KNOWN, NEW, bare_names, f1, made_up


def test_the_default_encoder_knows_names_that_fast_cannot(path):
    assert nerbaselines.RECIPES["encoder"].available
    nerbaselines.train(bare_names(KNOWN), path, recipe="encoder", language="none")
    assert f1(nerbaselines.load(path), bare_names(NEW)) > 90
    assert f1(nerbaselines.train(bare_names(KNOWN), path, language="none"), bare_names(NEW)) < 80


def test_nested_entities_with_an_encoder_from_a_folder_and_the_same_file_again(tmp_path, tiny_encoder):
    shares = []
    options = {"recipe": "encoder", "encoder": tiny_encoder, "language": "none"}
    nerbaselines.train(made_up("cnec2"), tmp_path / "a", progress=lambda s, _: shares.append(s), **options)
    nerbaselines.train(made_up("cnec2"), tmp_path / "b", **options)
    assert f1(nerbaselines.load(tmp_path / "a"), made_up("cnec2", seed=1)) > 98
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert shares == sorted(shares)


def test_a_changed_or_missing_encoder_is_refused_when_tagging(tmp_path, path, save_encoder):
    corpus = made_up("conll", 1, seed=1)
    model = nerbaselines.train(corpus, path, recipe="encoder", encoder=save_encoder(tmp_path / "bert"))
    save_encoder(tmp_path / "bert", seed=1)
    with pytest.raises(BaselineError, match="not the one that this model was trained with"):
        model.tag(corpus)
    shutil.rmtree(tmp_path / "bert")
    with pytest.raises(BaselineError, match="cannot be loaded"):
        model.tag(corpus)


def test_a_folder_without_an_encoder_is_refused(tmp_path, path):
    with pytest.raises(BaselineError, match="cannot be loaded"):
        nerbaselines.train(made_up("conll"), path, recipe="encoder", encoder=str(tmp_path))
    assert not path.exists()


def test_an_early_bert_that_names_no_type_is_the_same_encoder(tmp_path, tiny_encoder):
    from nerbaselines.encoder.vectors import frozen_encoder

    # deepset/gbert-base is stored like this.
    pieces = json.loads((Path(tiny_encoder) / "tokenizer.json").read_text())["model"]["vocab"]
    (tmp_path / "vocab.txt").write_text("\n".join(sorted(pieces, key=pieces.get)))
    (tmp_path / "tokenizer_config.json").write_text('{"do_lower_case": false}')
    shutil.copy(Path(tiny_encoder) / "model.safetensors", tmp_path)
    config = json.loads((Path(tiny_encoder) / "config.json").read_text())
    del config["model_type"]
    (tmp_path / "config.json").write_text(json.dumps(config))
    early, usual = frozen_encoder(str(tmp_path)), frozen_encoder(tiny_encoder)
    assert early.fingerprint().tolist() == usual.fingerprint().tolist()


def test_an_encoder_that_lacks_weights_is_refused(tmp_path, path, save_encoder):
    folder = save_encoder(tmp_path / "bert")
    config = Path(folder) / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"num_hidden_layers": 6}))
    with pytest.raises(BaselineError, match=r"lacks weights such as encoder\.layer\.3"):
        nerbaselines.train(made_up("conll"), path, recipe="encoder", encoder=folder)


def test_code_that_an_encoder_names_is_not_run(tmp_path, save_encoder):
    from nerbaselines.encoder.vectors import frozen_encoder

    folder = tmp_path / "bert"
    save_encoder(folder)
    (folder / "own.py").write_text("raise RuntimeError('it ran')")
    config = json.loads((folder / "config.json").read_text())
    config |= {"auto_map": {"AutoModel": "own.Model"}, "attn_implementation": f"{tmp_path.name}/kernel"}
    (folder / "config.json").write_text(json.dumps(config))
    network = frozen_encoder(str(folder)).network
    assert (type(network).__name__, network.config._attn_implementation) == ("BertModel", "eager")


def test_cancelling_while_the_classifier_trains_leaves_nothing(path, tiny_encoder):
    def progress(share, stage):
        if stage == "Training the classifier":
            raise InterruptedError

    with pytest.raises(InterruptedError):
        nerbaselines.train(made_up("conll"), path, recipe="encoder", encoder=tiny_encoder, progress=progress)
    assert not list(path.parent.iterdir())


@pytest.mark.parametrize("number_type", ["float32", "bfloat16"])
def test_each_word_of_a_sentence_longer_than_the_window_gets_its_own_vector(
    tiny_encoder, monkeypatch, number_type
):
    import torch

    from nerbaselines.encoder import vectors

    monkeypatch.setattr(vectors, "number_type", lambda: getattr(torch, number_type))
    encoder = vectors.frozen_encoder(tiny_encoder)
    # Without positions and with weak attention, a word's vector depends on little but the word.
    encoder.network.embeddings.position_embeddings.weight.data.zero_()
    kinds = ["a", "bcd", "\u200b", "x" * 90, "[SEP]"]
    chosen = np.random.default_rng(0).integers(len(kinds), size=400)
    alone, found = (
        vectors.text_vectors(encoder, Text(Strings.of(words), Sequences.of_lengths(lengths)), Progress())
        for words, lengths in ((kinds, [1] * len(kinds)), ([kinds[n] for n in chosen], [3, 397]))
    )
    assert torch.cdist(found.float(), alone.float()).argmin(1).tolist() == chosen.tolist()


def test_guesses_for_training_words_come_from_classifiers_that_never_saw_them():
    import torch

    from nerbaselines.encoder.classifier import guess, train_in_folds

    random = np.random.default_rng(0)
    vectors, tags = torch.tensor(random.normal(size=(200, 32))).bfloat16(), random.integers(5, size=(1, 200))
    classifiers, held_out = train_in_folds(vectors, tags, 5, Sequences.of_lengths([10] * 20), 0, Progress())
    # The tags are random, so only a classifier that has seen a word can know its tag.
    assert (held_out.tags[..., 0] == tags).mean() < 0.35
    assert (guess(classifiers, vectors, 5).tags[..., 0] == tags).mean() > 0.9


def test_the_classifier_sees_a_cue_five_words_away_also_across_its_blocks(monkeypatch):
    import torch

    from nerbaselines.encoder import classifier

    cues = np.random.default_rng(0).integers(2, size=400)
    vectors, tags = torch.eye(2)[cues].repeat(1, 8).bfloat16(), np.roll(cues, 5)[None]
    classifiers, _ = classifier.train_in_folds(vectors, tags, 5, Sequences.of_lengths([400]), 0, Progress())
    monkeypatch.setattr(classifier, "BLOCK_WORDS", 10)
    assert (classifier.guess(classifiers, vectors, 5).tags[..., 0] == tags).mean() > 0.95


@pytest.fixture(scope="module")
def default_encoder():
    from nerbaselines.encoder.vectors import frozen_encoder

    return frozen_encoder(DEFAULT_ENCODER)


def test_the_encoder_reads_raw_text_with_its_own_spaces(default_encoder):
    text = "Tel. (91) 12/03 ana@example.org, GarcíaDr 北京"
    tokens = tokenize(nerscore.Corpus.from_documents({"a": text}, "nested"))
    pieces = default_encoder.pieces(Strings.of(tokens.words), tokens.attached)
    assert default_encoder.tokenizer.decode(pieces.ids) == text
    assert len(pieces.bounds) == len(tokens.words) + 1


def test_only_a_model_that_trained_on_a_text_with_spaces_reads_them(path, tiny_encoder):
    def reads_spaces(text):
        corpus = nerscore.Corpus.from_documents({"a": text}, "nested").with_spans([(0, 4, "LOC", 0)])
        nerbaselines.train(corpus, path, recipe="encoder", encoder=tiny_encoder, language="none")
        return nerbaselines.load(path).layout.reads_spaces

    assert (reads_spaces("Wien, da"), reads_spaces("Wien , da")) == (True, False)


@pytest.mark.parametrize("recipe", ["encoder", "finetune"])
def test_a_model_of_release_0_2_0_tags_as_it_did(recipe, monkeypatch):
    """That release wrote the files, with a narrow classifier. The models name the folder `bert`."""
    monkeypatch.chdir(Path(__file__).parent.with_name("data") / "0.2.0")
    model, tagged = nerbaselines.load(f"{recipe}.model"), json.loads(Path("tagged.json").read_text())
    text = nerscore.Corpus.from_documents({"a": tagged["text"].rstrip()}, "nested")
    (evidence,) = model.evidence(text, tokenize(text), Progress())
    assert evidence.guesses.probabilities[0, :, 0] == pytest.approx(tagged[recipe]["probabilities"], abs=0.05)
    assert list(map(list, model.tag(text).spans)) == tagged[recipe]["spans"]


def test_words_that_look_like_special_pieces_stay_text(default_encoder):
    encoder = default_encoder
    words = ["<s>", "</s>", "<pad>", "<mask>", "<unk>", "a</s>b", "＜/s＞"]
    pieces = encoder.pieces(Strings.of(words * 2), np.repeat([False, True], len(words)))
    assert not set(pieces.ids.tolist()) & set(encoder.tokenizer.all_special_ids)
    assert encoder.tokenizer.decode(pieces.ids[: pieces.bounds[2]]).replace(" ", "") == "<s></s>"
