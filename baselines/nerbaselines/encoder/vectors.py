"""One vector for each word, from a frozen encoder."""

import torch

from nerbaselines.columns import Strings
from nerbaselines.encoder.pretrained import Encoder, number_type
from nerbaselines.encoder.windows import believed_words
from nerbaselines.progress import Progress
from nerbaselines.sequences import Sequences

# The upper layers serve the encoder's own training task, so they are not even loaded.
LAYER_SHARE = 2 / 3


def frozen_encoder(name: str) -> Encoder:
    return Encoder(name, number_type(), LAYER_SHARE)


def text_vectors(encoder: Encoder, words: Strings, sentences: Sequences, progress: Progress) -> torch.Tensor:
    pieces = encoder.pieces(words)
    vectors = torch.empty(sentences.token_count, encoder.network.config.hidden_size, dtype=torch.bfloat16)
    for batch in progress.through(list(pieces.batches(sentences.bounds))):
        with torch.no_grad():
            vectors[believed_words(batch)] = encoder.word_vectors(pieces, batch).bfloat16()
    return vectors
