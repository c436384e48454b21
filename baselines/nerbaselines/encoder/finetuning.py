"""Trains the encoder itself."""

import time
from collections.abc import Sequence
from hashlib import sha256
from math import ceil
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from nerbaselines.arrays import Ints
from nerbaselines.encoder.checkpoints import Checkpoint
from nerbaselines.encoder.classifier import UNSCORED, rate_share, targets_of
from nerbaselines.encoder.network import Network
from nerbaselines.encoder.pretrained import Encoder, Pieces
from nerbaselines.encoder.windows import Window, believed_words
from nerbaselines.progress import Progress, time_left
from nerbaselines.text import Text

STEP_WINDOWS = 4
# By default, as many epochs as make this many steps, within these limits.
WANTED_STEPS, FEWEST_EPOCHS, MOST_EPOCHS = 1500, 3, 10
# For layers of BERT-base's size, width times number. Larger ones need a lower rate.
BASE_RATE, BASE_SIZE = 7e-5, 768 * 12
HEAD_RATE = 1e-3
# Each epoch lets windows end at a random share of the sentence ends, so a sentence meets other neighbours.
USABLE_ENDS = 0.7
CHECKPOINT_SECONDS = 180


def finetune(
    encoder: Encoder,
    text: Text,
    tags: Ints,
    tag_count: int,
    *,
    seed: int,
    epochs: int | None,
    checkpoint: Path | None,
    progress: Progress,
) -> Network:
    """The trained network. `tags` is levels × tokens."""
    pieces, targets = encoder.pieces(text.words, text.attached), targets_of(tags).T
    batches = _batches(pieces, text.sentences.bounds, epochs, np.random.default_rng(seed))
    job = sha256(
        repr((encoder.name, tag_count, seed, batches)).encode() + pieces.ids.tobytes() + tags.tobytes()
    )
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        network = Network(encoder, len(tags), tag_count)
        optimizer = _optimizer(network)
        kept = Checkpoint(checkpoint, job.hexdigest(), network, optimizer) if checkpoint else None
        first = kept.restore() if kept else 0
        network.modules.train()
        progress.named("Fine-tuning")(first / len(batches))
        started = saved = time.monotonic()
        for done, batch in enumerate(batches[first:], first + 1):
            # Each step has its own dropout, so a resumed training ends with the same weights.
            torch.manual_seed(seed * len(batches) + done)
            for group in optimizer.param_groups:
                group["lr"] = group["highest_rate"] * rate_share(done - 1, len(batches))
            _step(network, optimizer, pieces, batch, targets)
            if kept and (time.monotonic() - saved >= CHECKPOINT_SECONDS or done == len(batches)):
                kept.save(done)
                saved = time.monotonic()
            seconds = (time.monotonic() - started) / (done - first) * (len(batches) - done)
            progress.named(f"Fine-tuning, {time_left(seconds)}")(done / len(batches))
    return network


def _batches(
    pieces: Pieces, bounds: Ints, epochs: int | None, random: np.random.Generator
) -> list[list[Window]]:
    """The windows of every step."""
    if epochs is None:
        epoch_steps = len(pieces.windows(bounds)) / STEP_WINDOWS
        epochs = min(max(ceil(WANTED_STEPS / epoch_steps), FEWEST_EPOCHS), MOST_EPOCHS)
    batches: list[list[Window]] = []
    for _ in range(epochs):
        ends = np.union1d(bounds[random.random(len(bounds)) < USABLE_ENDS], bounds[[0, -1]])
        windows = pieces.windows(ends)
        windows = [windows[place] for place in random.permutation(len(windows))]
        batches += (windows[start : start + STEP_WINDOWS] for start in range(0, len(windows), STEP_WINDOWS))
    return batches


def _optimizer(network: Network) -> torch.optim.AdamW:
    rate = BASE_RATE * BASE_SIZE / (network.encoder.network.config.hidden_size * len(network.layers))
    groups = [
        {"params": list(part.parameters()), "highest_rate": highest}
        for part, highest in ((network.layers, rate), (network.heads, max(rate, HEAD_RATE)))
    ]
    return torch.optim.AdamW(groups, weight_decay=0.01, fused=True)


def _step(
    network: Network, optimizer: torch.optim.AdamW, pieces: Pieces, batch: Sequence[Window], targets: Ints
) -> None:
    wanted = torch.tensor(targets[believed_words(batch)], device=network.device)
    logits = network.logits(pieces, batch)
    functional.cross_entropy(logits.flatten(0, 1), wanted.flatten(), ignore_index=UNSCORED).backward()
    torch.nn.utils.clip_grad_norm_(network.learned.values(), 1.0)
    optimizer.step()
    optimizer.zero_grad()
