"""One vector for each word, from a frozen encoder."""

from collections.abc import Sequence

import torch

from nerbaselines.encoder.pretrained import Encoder, number_type
from nerbaselines.encoder.windows import believed_words
from nerbaselines.progress import Progress
from nerbaselines.text import Text

# Lower layers know more of a word's form, and higher ones of its context. The top ones serve the encoder's
# own training task.
DEPTHS = (2 / 6, 3 / 6, 4 / 6, 5 / 6)


def frozen_encoder(name: str, depths: Sequence[float] = DEPTHS) -> Encoder:
    return Encoder(name, number_type(), depths)


def text_vectors(encoder: Encoder, text: Text, progress: Progress) -> torch.Tensor:
    pieces = encoder.pieces(text.words, text.attached)
    width = encoder.network.config.hidden_size
    vectors = torch.empty(text.sentences.token_count, width, dtype=torch.bfloat16)
    for batch in progress.through(list(pieces.batches(text.sentences.bounds))):
        with torch.no_grad():
            vectors[believed_words(batch)] = encoder.word_vectors(pieces, batch).bfloat16()
    return vectors
