"""Evidence from a frozen encoder. Only this package's other modules need torch, and they load late."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from nerbaselines.arrays import Floats, Ints
from nerbaselines.errors import BaselineError
from nerbaselines.features.guesses import Guesses
from nerbaselines.progress import Progress
from nerbaselines.recipes import ENCODER
from nerbaselines.text import Text


@dataclass(frozen=True)
class Reader:
    """The encoder's name or folder, and the classifiers that turn its vectors into guesses."""

    encoder: str
    # The vectors of a fixed sentence, to notice when the name has come to mean another encoder.
    fingerprint: Floats
    tag_count: int
    classifiers: Sequence[Mapping[str, Floats]]

    def guess(self, text: Text, progress: Progress) -> Guesses:
        prepare_torch()
        from nerbaselines.encoder import classifier, vectors

        encoder = vectors.Encoder(self.encoder)
        if not encoder.has_fingerprint(self.fingerprint):
            raise BaselineError(
                f"The encoder {self.encoder} is not the one that this model was trained with. Train it again."
            )
        word_vectors = encoder.vectors(text.words, text.sentences, progress)
        return classifier.guess(self.classifiers, word_vectors, self.tag_count)


def prepare_torch() -> None:
    # Threads that spin while they wait make torch many times slower on a machine with other work.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    if not ENCODER.available:
        raise BaselineError(
            "The encoder recipe needs torch and transformers. "
            'Install them with `pip install ".[encoder]"` in the project\'s folder, or use the fast recipe.'
        )


def train_reader(
    name: str, text: Text, tags: Ints, tag_count: int, seed: int, progress: Progress
) -> tuple[Reader, Guesses]:
    """Also returns guesses for the training text, each from a classifier that has not seen its word."""
    progress.named("Loading the encoder")(0)
    from nerbaselines.encoder import classifier, vectors

    encoding, learning = progress.split([2, 1])
    encoder = vectors.Encoder(name)
    word_vectors = encoder.vectors(text.words, text.sentences, encoding.named("Encoding the text"))
    classifiers, guesses = classifier.train_in_folds(
        word_vectors, tags, tag_count, text.sentences, seed, learning.named("Training the classifier")
    )
    return Reader(encoder.name, encoder.fingerprint(), tag_count, classifiers), guesses
