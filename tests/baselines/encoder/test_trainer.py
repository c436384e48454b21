"""The manual's `compute_metrics`, as it stands there, in a real `transformers.Trainer`."""

import re

import pytest

import nerscore
from tests.needs import ROOT

TAGS = ["O", "B-PER", "I-PER", "B-LOC"]
TRAIN = ["Mira/B-PER Tol/I-PER left Elsby/B-LOC", "rain fell", "Bo/B-PER rows to Harsk/B-LOC now ."]
# The last sentence has a word that training labels otherwise, so the figure cannot be 100.
DEV = [*TRAIN, "rain/B-LOC fell"]


def words_and_tags(sentence):
    return zip(*([*word.split("/"), "O"][:2] for word in sentence.split()), strict=True)


def encode(tokenizer, sentence):
    words, tags = words_and_tags(sentence)
    pieces = tokenizer(list(words), is_split_into_words=True)
    labels = [-100] * len(pieces["input_ids"])
    for number, tag in enumerate(tags):
        labels[pieces.word_ids().index(number)] = TAGS.index(tag)
    return {**pieces, "labels": labels}


def test_the_trainer_reports_the_figures_of_its_own_predictions(tiny_encoder, tmp_path):
    import torch
    import transformers

    transformers.set_seed(0)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_encoder)
    model = transformers.AutoModelForTokenClassification.from_pretrained(
        tiny_encoder, id2label=dict(enumerate(TAGS))
    )
    arguments = transformers.TrainingArguments(
        tmp_path,
        num_train_epochs=40,
        learning_rate=0.005,
        per_device_eval_batch_size=2,  # batches of different widths, which the trainer pads
        save_strategy="no",
        report_to=[],
        use_cpu=True,
    )
    train, dev = ([encode(tokenizer, each) for each in part] for part in (TRAIN, DEV))
    names = {
        "model": model,
        "tokenizer": tokenizer,
        "training_arguments": arguments,
        "train": train,
        "dev": dev,
    }
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "scorer.md").read_text(), re.DOTALL)
    (example,) = [block for block in blocks if "compute_metrics" in block]
    exec(example, names)

    def predict(example):
        best = model.eval()(torch.tensor([example["input_ids"]])).logits[0].argmax(dim=-1).tolist()
        return [TAGS[tag] for tag, label in zip(best, example["labels"], strict=True) if label != -100]

    gold = [list(words_and_tags(sentence))[1] for sentence in DEV]
    expected = nerscore.score(gold, [predict(each) for each in dev]).metrics["conll"]
    assert 0 < expected.f1 < 100
    for figure in ("precision", "recall", "f1"):
        assert names["figures"][f"eval_{figure}"] == pytest.approx(getattr(expected, figure))
