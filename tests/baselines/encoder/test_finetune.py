"""The `finetune` recipe, mostly on a tiny encoder with random weights. One test downloads a real one."""

import zipfile
from dataclasses import replace

import pytest

import nerbaselines
import nerscore
from nerbaselines import BaselineError
from nerbaselines.cli import main
from nerbaselines.columns import Strings
from nerbaselines.progress import Progress
from nerbaselines.sequences import Sequences
from nerbaselines.text import Text
from nerbaselines.tuning import tuned
from tests.baselines.corpora import KNOWN, NEW, as_raw, bare_names, f1, look_alikes, made_up


@pytest.fixture
def finetune(tiny_encoder):
    def train(corpus, path, **options):
        return nerbaselines.train(corpus, path, **{"recipe": "finetune", "encoder": tiny_encoder, **options})

    return train


@pytest.fixture
def interrupted(finetune, tmp_path, monkeypatch):
    """The checkpoint of a training that was cancelled half way."""
    monkeypatch.setattr("nerbaselines.encoder.finetuning.CHECKPOINT_SECONDS", 0)

    def cancel(share, stage):
        if share > 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        finetune(made_up("germeval"), tmp_path / "a", epochs=2, checkpoint=tmp_path / "kept", progress=cancel)
    assert [each.name for each in tmp_path.iterdir()] == ["kept"]
    return tmp_path / "kept"


def with_trust(model, trust):
    return replace(model, tagger=replace(model.tagger, trust=trust))


def without_crf(model):
    """The CRF alone would solve the made-up corpora."""
    return with_trust(model, 1e4)


def first_share(finetune, corpus, path, **options):
    reports = []
    finetune(corpus, path, **{"epochs": 2, **options}, progress=lambda *report: reports.append(report))
    return next(share for share, stage in reports if stage == "Fine-tuning")


def test_it_learns_every_level_of_raw_text_and_says_the_time_left(finetune, path):
    reports, gold = [], as_raw(made_up("cnec2", seed=1))
    model = finetune(
        as_raw(made_up("cnec2", 400)), path, dev=gold, progress=lambda *each: reports.append(each)
    )
    run = nerbaselines.load(path).tag(gold.without_labels())
    assert nerscore.score(gold, run).metrics[gold.scheme.ranking_metric].value == model.dev_score > 90
    alone = without_crf(model).tag(gold.without_labels())
    assert nerscore.score(gold, alone).metrics[gold.scheme.ranking_metric].value > 90
    assert alone.spans.level.max() == 2
    shares, stages = zip(*reports, strict=True)
    assert list(shares) == sorted(shares)
    assert any(stage.startswith("Fine-tuning, about ") and stage.endswith(" min left") for stage in stages)


def test_a_pretrained_encoder_carries_its_knowledge_to_unseen_names(finetune, path):
    model = finetune(bare_names(KNOWN), path, encoder="sentence-transformers/all-MiniLM-L6-v2", epochs=30)
    assert f1(model, bare_names(NEW)) > 80


def test_the_crf_adds_what_only_a_gazetteer_knows(finetune, path, tmp_path):
    (train, known), (gold, new) = look_alikes(0), look_alikes(1)
    (tmp_path / "places").write_text("\n".join(known + new))
    model = finetune(train, path, epochs=10, gazetteers=[tmp_path / "places"])
    assert f1(model, gold) > 95
    assert f1(without_crf(model), gold) < 75


def test_tuning_lowers_the_trust_in_an_encoder_that_has_learned_little(finetune, path):
    dev = made_up("conll", 600, seed=3)
    model = finetune(made_up("conll", 20), path, epochs=1)
    better = tuned(model, dev, Progress())
    assert better.tagger.trust < model.tagger.trust
    assert better.dev_score > f1(model, dev)


def test_a_word_is_judged_with_the_neighbouring_sentences(finetune, path):
    model = finetune(made_up("conll", 5), path, epochs=1)

    def last_guess(neighbour):
        text = Text(Strings.of([neighbour, "see", "X"]), Sequences.of_lengths([1, 2]))
        return model.reader.guess(text, Progress()).probabilities[0, -1].tolist()

    assert last_guess("a") == last_guess("a") != last_guess("b")


def test_the_weights_are_safetensors_and_the_encoder_itself_has_learned(finetune, path, tiny_encoder):
    import safetensors.torch

    finetune(made_up("conll"), path, epochs=1)
    with zipfile.ZipFile(path) as archive:
        weights = safetensors.torch.load(archive.read("weights.safetensors"))
    name = "encoder.layer.0.output.dense.weight"
    pretrained = safetensors.torch.load_file(f"{tiny_encoder}/model.safetensors")[name]
    assert (weights[f"encoder.{name}"] - pretrained).abs().max() > 0.005


def test_only_the_top_layers_of_a_deep_encoder_learn(finetune, path, monkeypatch):
    import safetensors.torch

    monkeypatch.setattr("nerbaselines.encoder.network.LEARNING_LAYERS", 2)
    weights = safetensors.torch.load(finetune(made_up("conll", 5), path, epochs=1).reader.weights)
    assert {name.split(".")[3] for name in weights if not name.startswith("heads")} == {"1", "2"}


def test_a_resumed_training_ends_with_the_same_file(finetune, interrupted, tmp_path):
    assert first_share(finetune, made_up("germeval"), tmp_path / "a", checkpoint=interrupted) > 0.5
    assert not interrupted.exists()
    assert first_share(finetune, made_up("germeval"), tmp_path / "b") == 0
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize("change", ["data", "seed", "epochs", "damage"])
def test_only_a_whole_checkpoint_of_the_same_training_is_taken_up(finetune, interrupted, path, change):
    if change == "damage":
        interrupted.write_bytes(interrupted.read_bytes()[:-100])
    corpus = made_up("germeval", seed=int(change == "data"))
    options = {change: 1} if change in ("seed", "epochs") else {}
    assert first_share(finetune, corpus, path, checkpoint=interrupted, **options) == 0


def test_another_encoder_under_the_same_name_is_refused(finetune, tmp_path, path, save_encoder):
    model = finetune(made_up("conll", 5), path, encoder=save_encoder(tmp_path / "bert"), epochs=1)
    save_encoder(tmp_path / "bert", seed=1)
    with pytest.raises(BaselineError, match="not the one that this model was trained with"):
        model.tag(made_up("conll", 5))


def test_the_command_trains_in_bfloat16_and_leaves_only_the_model(tmp_path, tiny_encoder, monkeypatch):
    import torch

    monkeypatch.setattr("nerbaselines.encoder.network.number_type", lambda device: torch.bfloat16)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train").write_bytes(nerscore.write(made_up("conll", 300)))
    assert main(["train", "train", "--model", "m", "--recipe", "finetune", "--encoder", tiny_encoder]) == 0
    assert sorted(each.name for each in tmp_path.iterdir()) == ["m", "train"]
    assert f1(without_crf(nerbaselines.load("m")), made_up("conll", seed=1)) > 90
