"""A small network that guesses each level's tags from the vectors of a word and its neighbours."""

from collections.abc import Mapping, Sequence
from itertools import cycle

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
# A fold has this many parts, spread over the text, so that a text sorted by source shows each to every fold.
FOLD_PARTS = 4
MOST_LEVELS = 3
HIDDEN = 256
# The layers that look at a word's neighbours, and how far each looks. Older models have only the first.
REACHES = {"context": 1, "wide context": 2, "widest context": 4}
DROPOUT = 0.3
# As many epochs as make WANTED_STEPS, within these limits.
WANTED_STEPS, FEWEST_EPOCHS, MOST_EPOCHS = 1600, 6, 24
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
    _, starts, parts = np.unique(sentences.folds(FOLDS * FOLD_PARTS), return_index=True, return_inverse=True)
    folds = parts % FOLDS
    classifiers = []
    used = np.unique(folds)
    for fold, step in zip(used, progress.split([1] * len(used)), strict=True):
        # A text of one sentence has nothing to hold out.
        words = torch.from_numpy(np.flatnonzero((folds != fold) | (len(used) == 1)))
        weights = _initial(vectors, len(targets) * tag_count, generator)
        _train(weights, vectors, torch.from_numpy(targets.T), words, generator, step)
        classifiers.append({name: weight.detach().numpy() for name, weight in weights.items()})
    held_out = zip(cycle(classifiers), vectors.tensor_split(starts[1:].tolist()))
    return classifiers, _joined([guess([classifier], part, tag_count) for classifier, part in held_out])


def guess(classifiers: Sequence[Classifier], vectors: torch.Tensor, tag_count: int) -> Guesses:
    """By the mean of the classifiers' probabilities."""
    networks = [{name: torch.tensor(array) for name, array in each.items()} for each in classifiers]
    margin = sum(REACHES.values())
    parts = []
    for start in range(0, len(vectors), BLOCK_WORDS):
        end = min(start + BLOCK_WORDS, len(vectors))
        block = vectors[torch.arange(start - margin, end + margin).clamp(0, len(vectors) - 1)][None]
        logits = torch.cat([_logits(network, block)[:, margin:-margin] for network in networks])
        mean = logits.unflatten(2, (-1, tag_count)).softmax(3).mean(0)
        probabilities, tags = mean.transpose(0, 1).topk(RANKS)
        parts.append(Guesses(tags.numpy(), probabilities.numpy()))
    return _joined(parts)


def _joined(parts: Sequence[Guesses]) -> Guesses:
    return Guesses(
        np.hstack([part.tags for part in parts]), np.hstack([part.probabilities for part in parts])
    )


def _initial(vectors: torch.Tensor, outputs: int, generator: torch.Generator) -> Weights:
    sample = vectors[:: len(vectors) // BLOCK_WORDS + 1].float()
    weights = {"mean": sample.mean(0), "scale": 1 / (sample.std(0, correction=0) + 1e-3)}
    shapes = {"word": (HIDDEN, vectors.shape[1]), "tags": (outputs, HIDDEN)}
    shapes |= dict.fromkeys(REACHES, (HIDDEN, 3 * HIDDEN))
    for name, (rows, columns) in shapes.items():
        bound = columns**-0.5
        weights[name] = (
            torch.empty(rows, columns).uniform_(-bound, bound, generator=generator).requires_grad_()
        )
        weights[f"{name} bias"] = torch.zeros(rows, requires_grad=True)
    return weights


def _logits(weights: Weights, stretches: torch.Tensor, noise: torch.Generator | None = None) -> torch.Tensor:
    """Stretches × words × outputs. With `noise`, there is dropout."""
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
    for name, reach in REACHES.items():
        if name in weights:
            padded = functional.pad(words, (0, 0, reach, reach))
            around = torch.cat([padded[:, : -2 * reach], words, padded[:, 2 * reach :]], 2)
            words = words + thinned(layer(name, around).relu())
    return layer("tags", words).float()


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
    epoch_steps = len(words) / (STRETCHES * STRETCH_WORDS)
    steps = int(max(FEWEST_STEPS, FEWEST_EPOCHS * epoch_steps, min(WANTED_STEPS, MOST_EPOCHS * epoch_steps)))
    for step in range(steps):
        if step % 50 == 0:
            progress(step / steps)
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * rate_share(step, steps)
        starts = torch.randint(len(words), (STRETCHES, 1), generator=generator)
        chosen = words[(starts + torch.arange(STRETCH_WORDS + 2)) % len(words)]
        # A stretch's first and last word lack a neighbour, and only serve as one.
        wanted = targets[chosen[:, 1:-1]].flatten()
        logits = _logits(weights, vectors[chosen], generator)[:, 1:-1].reshape(len(wanted), -1)
        scored = wanted != UNSCORED
        optimizer.zero_grad()
        functional.cross_entropy(logits[scored], wanted[scored]).backward()
        optimizer.step()
