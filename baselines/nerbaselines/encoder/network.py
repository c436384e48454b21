"""The network that `finetune` trains: an encoder, and on top of it one linear head for each level."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import safetensors.torch
import torch

from nerbaselines.encoder.pretrained import Encoder, Pieces, number_type
from nerbaselines.encoder.windows import Window, believed_words
from nerbaselines.errors import BaselineError
from nerbaselines.features.guesses import Guesses
from nerbaselines.progress import Progress
from nerbaselines.text import Text

DROPOUT = 0.1
# Only the top layers learn. That is all of a base encoder's, and saves a large one a third of the time.
LEARNING_LAYERS = 12
# Decoding sees this many of a word's likeliest tags, and takes the others to have the probability FLOOR.
RANKS, FLOOR = 5, 1e-6


class Network:
    def __init__(self, encoder: Encoder, level_count: int, tag_count: int) -> None:
        self.encoder = encoder
        self.shape = (level_count, tag_count)
        self.device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        encoder.network.requires_grad_(False)
        self.layers = _layers(encoder.network)[-LEARNING_LAYERS:].requires_grad_()
        heads = torch.nn.Linear(encoder.network.config.hidden_size, level_count * tag_count)
        self.heads = torch.nn.Sequential(torch.nn.Dropout(DROPOUT), heads)
        self.modules = torch.nn.ModuleDict({"encoder": encoder.network, "heads": self.heads})
        self.modules.to(self.device).eval()
        self.learned = {name: each for name, each in self.modules.named_parameters() if each.requires_grad}

    def logits(self, pieces: Pieces, batch: Sequence[Window]) -> torch.Tensor:
        """Words × levels × tags."""
        uses_bfloat16 = number_type(self.device) == torch.bfloat16
        with torch.autocast(self.device.type, torch.bfloat16, enabled=uses_bfloat16):
            vectors = self.encoder.word_vectors(pieces, batch)
        return self.heads(vectors.float()).view(-1, *self.shape)

    def guess(self, text: Text, progress: Progress) -> Guesses:
        pieces = self.encoder.pieces(text.words, text.attached)
        shape = (self.shape[0], text.sentences.token_count, RANKS)
        tags, probabilities = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
        for batch in progress.through(list(pieces.batches(text.sentences.bounds))):
            with torch.inference_mode():
                best = self.logits(pieces, batch).softmax(2).transpose(0, 1).topk(RANKS)
            words = believed_words(batch)
            tags[:, words], probabilities[:, words] = best.indices.cpu().numpy(), best.values.cpu().numpy()
        return Guesses(tags, probabilities, FLOOR)

    def weights(self) -> bytes:
        """The learned weights as a safetensors file, in half precision."""
        return bytes(
            safetensors.torch.save({name: each.detach().half() for name, each in self.learned.items()})
        )

    def load_weights(self, weights: dict[str, torch.Tensor]) -> None:
        with torch.no_grad():
            for name, parameter in self.learned.items():
                parameter.copy_(weights[name])


def _layers(network: torch.nn.Module) -> torch.nn.ModuleList:
    """The encoder's stack of layers, which each architecture keeps under another name."""
    return max((each for each in network.modules() if isinstance(each, torch.nn.ModuleList)), key=len)


def trained_network(encoder: Encoder, level_count: int, tag_count: int, weights: bytes) -> Network:
    network = Network(encoder, level_count, tag_count)
    try:
        network.load_weights(safetensors.torch.load(weights))
    except (safetensors.SafetensorError, KeyError, RuntimeError):
        raise BaselineError(
            f"The model's weights do not fit the encoder {encoder.name}, or are damaged. Train it again."
        ) from None
    return network


@contextmanager
def within_gpu_memory() -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError:
        raise BaselineError(
            "The GPU is out of memory. Name a smaller encoder, or hide the GPU with CUDA_VISIBLE_DEVICES=''."
        ) from None
