"""A small network that guesses each level's tags from the vectors of a word and its two neighbours."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch.nn import functional

from nerbaselines.arrays import Floats, Ints
from nerbaselines.crf.tags import OUTSIDE
from nerbaselines.encoder.pretrained import number_type
from nerbaselines.features.guesses import RANKS, Guesses
from nerbaselines.progress import Progress
from nerbaselines.sequences import Sequences

FOLDS = 4
MOST_LEVELS = 3
HIDDEN = 256
DROPOUT = 0.2
EPOCHS = 6
FEWEST_STEPS = 100
LEARNING_RATE = 3e-3
# A training step sees this many random stretches of the text, of this many words.
STRETCHES, STRETCH_WORDS = 16, 32
BLOCK_WORDS = 8192
UNSCORED = -100

Weights = Mapping[str, torch.Tensor]
Classifier = Mapping[str, Floats]


def targets_of(tags: Ints) -> Ints:
    """The tags of each level, but UNSCORED outside the entities of the level above, where nobody asks."""
    targets = tags.astype(np.int64)
    targets[1:][tags[:-1] == OUTSIDE] = UNSCORED
    return targets


def rate_share(step: int, steps: int) -> float:
    """The share of the learning rate, which rises for a tenth of the steps and then falls to nothing."""
    return min(10 * (step + 1) / steps, (1 - step / steps) / 0.9)


def train_in_folds(
    vectors: torch.Tensor, tags: Ints, tag_count: int, sentences: Sequences, seed: int, progress: Progress
) -> tuple[Sequence[Classifier], Guesses]:
    """One classifier for each fold, and its guesses for the fold that it did not train on."""
    targets = targets_of(tags[:MOST_LEVELS])
    generator = torch.Generator().manual_seed(seed)
    folds = sentences.folds(FOLDS)
    classifiers, parts = [], []
    used = np.unique(folds)
    for fold, step in zip(used, progress.split([1] * len(used)), strict=True):
        # A text of one sentence has nothing to hold out.
        words = torch.from_numpy(np.flatnonzero((folds != fold) | (len(used) == 1)))
        weights = _initial(vectors, len(targets) * tag_count, generator)
        _train(weights, vectors, torch.from_numpy(targets.T), words, generator, step)
        classifiers.append({name: weight.detach().numpy() for name, weight in weights.items()})
        held_out = np.flatnonzero(folds == fold)
        parts.append(guess(classifiers[-1:], vectors[held_out[0] : held_out[-1] + 1], tag_count))
    return classifiers, _joined(parts)


def guess(classifiers: Sequence[Classifier], vectors: torch.Tensor, tag_count: int) -> Guesses:
    """By the mean of the classifiers' probabilities."""
    networks = [{name: torch.tensor(array) for name, array in each.items()} for each in classifiers]
    parts = []
    for start in range(0, len(vectors), BLOCK_WORDS):
        end = min(start + BLOCK_WORDS, len(vectors))
        block = vectors[torch.arange(start - 1, end + 1).clamp(0, len(vectors) - 1)][None]
        each = [
            _logits(network, block)[0].view(end - start, -1, tag_count).softmax(2) for network in networks
        ]
        probabilities, tags = torch.stack(each).mean(0).transpose(0, 1).topk(RANKS)
        parts.append(Guesses(tags.numpy(), probabilities.numpy()))
    return _joined(parts)


def _joined(parts: Sequence[Guesses]) -> Guesses:
    return Guesses(
        np.hstack([part.tags for part in parts]), np.hstack([part.probabilities for part in parts])
    )


def _initial(vectors: torch.Tensor, outputs: int, generator: torch.Generator) -> Weights:
    sample = vectors[:: len(vectors) // BLOCK_WORDS + 1].float()
    weights = {"mean": sample.mean(0), "scale": 1 / (sample.std(0, correction=0) + 1e-3)}
    shapes = {"word": (HIDDEN, vectors.shape[1]), "context": (HIDDEN, 3 * HIDDEN), "tags": (outputs, HIDDEN)}
    for name, (rows, columns) in shapes.items():
        bound = columns**-0.5
        weights[name] = (
            torch.empty(rows, columns).uniform_(-bound, bound, generator=generator).requires_grad_()
        )
        weights[f"{name} bias"] = torch.zeros(rows, requires_grad=True)
    return weights


def _logits(weights: Weights, stretches: torch.Tensor, noise: torch.Generator | None = None) -> torch.Tensor:
    """For all but the first and last word of each stretch. With `noise`, there is dropout."""
    dtype = number_type()

    def layer(name: str, inputs: torch.Tensor) -> torch.Tensor:
        return functional.linear(inputs, weights[name].to(dtype), weights[f"{name} bias"].to(dtype))

    def thinned(values: torch.Tensor) -> torch.Tensor:
        if noise is None:
            return values
        kept = torch.rand(len(values), 1, values.shape[2], generator=noise) > DROPOUT
        return values * (kept / (1 - DROPOUT)).to(dtype)

    standard = ((stretches - weights["mean"]) * weights["scale"]).to(dtype)
    words = thinned(layer("word", thinned(standard)).relu())
    context = layer("context", torch.cat([words[:, :-2], words[:, 1:-1], words[:, 2:]], 2)).relu()
    return layer("tags", words[:, 1:-1] + thinned(context)).float()


def _train(
    weights: Weights,
    vectors: torch.Tensor,
    targets: torch.Tensor,
    words: torch.Tensor,
    generator: torch.Generator,
    progress: Progress,
) -> None:
    learned = [weight for weight in weights.values() if weight.requires_grad]
    optimizer = torch.optim.AdamW(learned, weight_decay=0.05, fused=True)
    steps = max(FEWEST_STEPS, EPOCHS * len(words) // (STRETCHES * STRETCH_WORDS))
    for step in range(steps):
        if step % 50 == 0:
            progress(step / steps)
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * rate_share(step, steps)
        starts = torch.randint(len(words), (STRETCHES, 1), generator=generator)
        chosen = words[(starts + torch.arange(STRETCH_WORDS + 2)) % len(words)]
        wanted = targets[chosen[:, 1:-1]].flatten()
        logits = _logits(weights, vectors[chosen], generator).view(len(wanted), -1)
        scored = wanted != UNSCORED
        optimizer.zero_grad()
        functional.cross_entropy(logits[scored], wanted[scored]).backward()
        optimizer.step()
