"""One vector for each word, from a frozen encoder."""

from collections.abc import Iterator, Sequence
from itertools import chain
from math import ceil
from pathlib import Path

import numpy as np
import torch
import transformers

from nerbaselines.arrays import Floats, Ints, offsets, ranges
from nerbaselines.columns import Strings
from nerbaselines.encoder.windows import Window, windows
from nerbaselines.errors import BaselineError
from nerbaselines.progress import Progress
from nerbaselines.sequences import Sequences

# The upper layers serve the encoder's own training task, so they are not even loaded.
LAYER_SHARE = 2 / 3
WINDOW_PIECES = 256
BATCH_WINDOWS = 6
WORD_PIECES = 16
PROBE = ("Praha", "und", "Madrid", "2002", ".")


def number_type() -> torch.dtype:
    """bfloat16 is several times as fast where the processor has it, and far slower elsewhere."""
    capabilities = torch.cpu.get_capabilities()
    return (
        torch.bfloat16 if capabilities.get("avx512_bf16") or capabilities.get("amx_bf16") else torch.float32
    )


class Encoder:
    def __init__(self, name: str) -> None:
        # A model must find the folder again from any working directory.
        self.name = str(Path(name).resolve()) if Path(name).is_dir() else name
        # The layers left out would be reported at length.
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self._load()
        except Exception as error:
            cause = str(error).strip().partition("\n")[0]
            raise BaselineError(
                f"The encoder {name} cannot be loaded. Name a BERT-like model with safetensors weights, "
                f"on Hugging Face or in a folder. The cause: {cause}"
            ) from error

    def _load(self) -> None:
        config = transformers.AutoConfig.from_pretrained(self.name, trust_remote_code=False)
        config.num_hidden_layers = ceil(config.num_hidden_layers * LAYER_SHARE)
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(
            self.name, trust_remote_code=False, add_prefix_space=True, split_special_tokens=True
        )
        if None in (self._tokenizer.cls_token_id, self._tokenizer.sep_token_id):
            raise ValueError("its tokenizer has no marks for the start and the end of a text")
        self._network = transformers.AutoModel.from_pretrained(
            self.name, config=config, dtype=number_type(), use_safetensors=True, trust_remote_code=False
        ).eval()
        # Two places go to those marks, and RoBERTa keeps two more to itself.
        self._window = min(WINDOW_PIECES, config.max_position_embeddings - 2) - 2

    def vectors(self, words: Strings, sentences: Sequences, progress: Progress) -> torch.Tensor:
        """The mean over each word's pieces."""
        pieces, counts = self._pieces(words)
        bounds = offsets(counts)
        vectors = torch.empty(len(counts), self._network.config.hidden_size, dtype=torch.bfloat16)
        done = 0
        for batch in _batches(list(windows(counts, sentences.bounds, self._window)), bounds):
            progress(done / len(counts))
            states = self._states([pieces[bounds[each.first] : bounds[each.last]] for each in batch])
            for (first, start, end, _), state in zip(batch, states, strict=True):
                sums = np.add.reduceat(
                    state[: bounds[end] - bounds[first]], bounds[start:end] - bounds[first]
                )
                vectors[start:end] = torch.from_numpy(sums / counts[start:end, None].astype(np.float32))
                done += end - start
        return vectors

    def fingerprint(self) -> Floats:
        vectors = self.vectors(Strings.of(PROBE), Sequences(np.array([0, len(PROBE)])), Progress()).float()
        # All of an encoder's vectors share a large part, and so do those of its relatives.
        centred: Floats = (vectors - vectors.mean(0)).numpy().ravel()
        return centred

    def has_fingerprint(self, expected: Floats) -> bool:
        """Allows for another processor's rounding."""
        own = self.fingerprint()
        return own.shape == expected.shape and bool(
            np.linalg.norm(own - expected) < 0.15 * np.linalg.norm(own)
        )

    def _pieces(self, words: Strings) -> tuple[Ints, Ints]:
        """The text's pieces, and how many each word has. A word that the tokenizer drops is unknown."""
        most = min(WORD_PIECES, self._window // 4)
        found = self._tokenizer(list(words.values), add_special_tokens=False)["input_ids"]
        lists = [pieces[:most] or [self._tokenizer.unk_token_id] for pieces in found]
        sizes = np.array(list(map(len, lists)))
        joined = np.array(list(chain.from_iterable(lists)))
        return joined[ranges(offsets(sizes)[words.codes], sizes[words.codes])], sizes[words.codes]

    def _states(self, rows: Sequence[Ints]) -> Floats:
        """The last layer's state for each piece of each row, and then padding."""
        tokenizer = self._tokenizer
        ids = np.full((len(rows), max(map(len, rows)) + 2), tokenizer.pad_token_id or 0)
        mask = np.zeros_like(ids)
        for number, row in enumerate(rows):
            ids[number, : len(row) + 2] = [tokenizer.cls_token_id, *row, tokenizer.sep_token_id]
            mask[number, : len(row) + 2] = 1
        with torch.inference_mode():
            output = self._network(input_ids=torch.from_numpy(ids), attention_mask=torch.from_numpy(mask))
        states: Floats = output.last_hidden_state[:, 1:].float().numpy()
        return states


def _batches(unsorted: list[Window], bounds: Ints) -> Iterator[list[Window]]:
    """Windows of like length go together, which spares padding."""
    ordered = sorted(unsorted, key=lambda window: int(bounds[window.first] - bounds[window.last]))
    return (ordered[start : start + BATCH_WINDOWS] for start in range(0, len(ordered), BATCH_WINDOWS))
