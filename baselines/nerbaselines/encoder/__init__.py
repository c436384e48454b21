"""Guesses from an encoder, frozen or fine-tuned. This package's other modules need torch, and load late."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from nerbaselines.arrays import Floats, Ints
from nerbaselines.errors import BaselineError
from nerbaselines.features.guesses import Guesses
from nerbaselines.progress import Progress
from nerbaselines.recipes import ENCODER
from nerbaselines.text import Text


@dataclass(frozen=True)
class Reader:
    """A frozen encoder's name or folder, and the classifiers that turn its vectors into guesses."""

    encoder: str
    fingerprint: Floats
    tag_count: int
    classifiers: Sequence[Mapping[str, Floats]]
    # Where the encoder is read. A file of format 2 or below does not say.
    depths: Sequence[float] = (2 / 3,)

    def guess(self, text: Text, progress: Progress) -> Guesses:
        prepare_torch()
        from nerbaselines.encoder import classifier, vectors

        encoder = vectors.frozen_encoder(self.encoder, self.depths)
        encoder.check_fingerprint(self.fingerprint)
        return classifier.guess(
            self.classifiers, vectors.text_vectors(encoder, text, progress), self.tag_count
        )


@dataclass(frozen=True)
class FinetunedReader:
    """A pretrained encoder's name or folder, and the weights that training changed or added."""

    encoder: str
    fingerprint: Floats
    level_count: int
    tag_count: int
    # A safetensors file.
    weights: bytes = field(repr=False)

    def guess(self, text: Text, progress: Progress) -> Guesses:
        prepare_torch()
        from nerbaselines.encoder import network, pretrained

        encoder = pretrained.Encoder(self.encoder)
        encoder.check_fingerprint(self.fingerprint)
        with network.within_gpu_memory():
            trained = network.trained_network(encoder, self.level_count, self.tag_count, self.weights)
            return trained.guess(text, progress)


def prepare_torch() -> None:
    # Threads that spin while they wait make torch many times slower on a machine with other work.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    if not ENCODER.available:
        raise BaselineError(
            "This recipe needs torch and transformers. "
            'Install them with `pip install ".[encoder]"` in the project\'s folder, or use the fast recipe.'
        )


def train_reader(
    name: str, text: Text, tags: Ints, tag_count: int, seed: int, progress: Progress
) -> tuple[Reader, Guesses]:
    """Also returns guesses for the training text, each from a classifier that has not seen its word."""
    progress.named("Loading the encoder")(0)
    from nerbaselines.encoder import classifier, vectors

    encoding, learning = progress.split([2, 1])
    encoder = vectors.frozen_encoder(name)
    word_vectors = vectors.text_vectors(encoder, text, encoding.named("Encoding the text"))
    classifiers, guesses = classifier.train_in_folds(
        word_vectors, tags, tag_count, text.sentences, seed, learning.named("Training the classifier")
    )
    return Reader(encoder.name, encoder.fingerprint(), tag_count, classifiers, vectors.DEPTHS), guesses


def finetune_reader(
    name: str,
    text: Text,
    tags: Ints,
    tag_count: int,
    seed: int,
    epochs: int | None,
    checkpoint: Path | None,
    progress: Progress,
) -> FinetunedReader:
    progress.named("Loading the encoder")(0)
    from nerbaselines.encoder import finetuning, network, pretrained

    encoder = pretrained.Encoder(name)
    fingerprint = encoder.fingerprint()
    with network.within_gpu_memory():
        trained = finetuning.finetune(
            encoder, text, tags, tag_count, seed=seed, epochs=epochs, checkpoint=checkpoint, progress=progress
        )
        return FinetunedReader(encoder.name, fingerprint, len(tags), tag_count, trained.weights())
