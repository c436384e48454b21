"""A pretrained encoder: loading it, cutting words into its pieces, and running it on windows of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from math import ceil
from pathlib import Path

import numpy as np
import torch
import transformers

from nerbaselines.arrays import Flags, Floats, Ints, offsets, ranges
from nerbaselines.columns import Strings
from nerbaselines.encoder.windows import Window, windows
from nerbaselines.errors import BaselineError

WINDOW_PIECES = 256
BATCH_WINDOWS = 6
WORD_PIECES = 16
# A tokenizer puts a space before a text. So an attached word is cut after this, whose pieces are dropped.
STUB = "|"
PROBE = ("Praha", "und", "Madrid", "2002", ".")


def number_type(device: torch.device | None = None) -> torch.dtype:
    """bfloat16 if the device, by default the processor, has it. It is several times as fast only there."""
    if device is None or device.type == "cpu":
        capabilities = torch.cpu.get_capabilities()
        is_fast = capabilities.get("avx512_bf16") or capabilities.get("amx_bf16")
    else:
        is_fast = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if is_fast else torch.float32


def _configuration(name: str) -> transformers.PreTrainedConfig:
    settings, _ = transformers.PreTrainedConfig.get_config_dict(name)
    # Early models such as deepset/gbert-base name no type, since BERT was the only one.
    if settings and "model_type" not in settings:
        return transformers.BertConfig.from_dict(settings)
    return transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)


@dataclass(frozen=True)
class Pieces:
    """A text as an encoder's ids. `bounds` has where each word starts, and where the last one ends."""

    ids: Ints
    bounds: Ints
    most_in_window: int

    def windows(self, sentence_bounds: Ints) -> list[Window]:
        return list(windows(np.diff(self.bounds), sentence_bounds, self.most_in_window))

    def batches(self, sentence_bounds: Ints) -> Iterator[list[Window]]:
        """Windows of like length go together, which spares padding."""
        ordered = sorted(self.windows(sentence_bounds), key=lambda window: -len(self.of(window)))
        return (ordered[start : start + BATCH_WINDOWS] for start in range(0, len(ordered), BATCH_WINDOWS))

    def of(self, window: Window) -> Ints:
        return self.ids[self.bounds[window.first] : self.bounds[window.last]]


class Encoder:
    """It is read at the layers that `depths` gives as shares of all. Higher ones are not even loaded."""

    def __init__(self, name: str, dtype: torch.dtype = torch.float32, depths: Sequence[float] = (1,)) -> None:
        # A model must find the folder again from any working directory.
        self.name = str(Path(name).resolve()) if Path(name).is_dir() else name
        # The layers left out would be reported at length.
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self._load(dtype, depths)
        except Exception as error:
            cause = str(error).strip().partition("\n")[0]
            raise BaselineError(
                f"The encoder {name} cannot be loaded. Name a BERT-like model with safetensors weights, "
                f"on Hugging Face or in a folder. The cause: {cause}"
            ) from error

    def _load(self, dtype: torch.dtype, depths: Sequence[float]) -> None:
        config = _configuration(self.name)
        self._read_layers = [ceil(config.num_hidden_layers * depth) for depth in depths]
        config.num_hidden_layers = max(self._read_layers)
        # Dropout inside attention would cost a processor a tenth of each step. It has two names.
        config.attention_probs_dropout_prob = config.attention_dropout = 0.0
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(
            self.name,
            config=config,
            trust_remote_code=False,
            add_prefix_space=True,
            split_special_tokens=True,
        )
        if None in (self.tokenizer.cls_token_id, self.tokenizer.sep_token_id):
            raise ValueError("its tokenizer has no marks for the start and the end of a text")
        network, loading = transformers.AutoModel.from_pretrained(
            self.name,
            config=config,
            dtype=dtype,
            use_safetensors=True,
            trust_remote_code=False,
            # The fastest for short windows in bfloat16. The configuration's choice could be code on the hub.
            attn_implementation="eager",
            output_loading_info=True,
        )
        # A missing weight would be made up at random. No word's vector passes through the pooler.
        if missing := [name for name in loading["missing_keys"] if not name.startswith("pooler")]:
            raise ValueError(f"it lacks weights such as {min(missing)}")
        self.network = network.eval()
        # Two places go to those marks, and RoBERTa keeps two more to itself.
        self._window = min(WINDOW_PIECES, config.max_position_embeddings - 2) - 2

    def pieces(self, words: Strings, attached: Flags | None = None) -> Pieces:
        """A word that the tokenizer drops is unknown."""
        lists, codes = list(self._plain_ids(words.values)), words.codes
        if attached is not None:
            codes = codes + len(lists) * attached
            lists += list(self._attached_ids(words.values, lists))
        most = min(WORD_PIECES, self._window // 4)
        lists = [ids[:most] or [self.tokenizer.unk_token_id] for ids in lists]
        sizes = np.array(list(map(len, lists)))
        joined = np.array(list(chain.from_iterable(lists)))
        counts = sizes[codes]
        return Pieces(joined[ranges(offsets(sizes)[codes], counts)], offsets(counts), self._window)

    def _plain_ids(self, words: Sequence[str]) -> Iterator[list[int]]:
        """Each word's pieces. XLM-R finds `</s>` in its vocabulary, and such a word is spelled."""
        tokenizer = self.tokenizer
        special = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
        for word, ids in zip(
            words, tokenizer(list(words), add_special_tokens=False)["input_ids"], strict=True
        ):
            if special.intersection(ids) or (tokenizer.unk_token and tokenizer.unk_token in word):
                yield tokenizer(" ".join(word), add_special_tokens=False)["input_ids"]
            else:
                yield ids

    def _attached_ids(self, words: Sequence[str], spaced: Sequence[list[int]]) -> Iterator[list[int]]:
        """Each word's pieces with no space before it. One that merges with the stub keeps its space."""
        stub, *joined = self._plain_ids([STUB, *(STUB + word for word in words)])
        for ids, plain in zip(joined, spaced, strict=True):
            yield ids[len(stub) :] if ids[: len(stub)] == stub else plain

    def word_vectors(self, pieces: Pieces, batch: Sequence[Window]) -> torch.Tensor:
        """For each of the windows' believed words, the mean of its pieces' states in the layers read."""
        tokenizer, device = self.tokenizer, self.network.device
        rows = [[tokenizer.cls_token_id, *pieces.of(window), tokenizer.sep_token_id] for window in batch]
        ids = np.full((len(rows), max(map(len, rows))), tokenizer.pad_token_id or 0)
        mask = np.zeros_like(ids)
        for number, row in enumerate(rows):
            ids[number, : len(row)] = row
            mask[number, : len(row)] = 1
        layers = self.network(
            input_ids=torch.tensor(ids, device=device),
            attention_mask=torch.tensor(mask, device=device),
            output_hidden_states=True,
        ).hidden_states
        read = torch.stack([layers[number].float() for number in self._read_layers]).mean(0)
        vectors = []
        for (first, start, end, _), states in zip(batch, read, strict=True):
            # Place 0 holds the mark for the start.
            bounds = torch.tensor(pieces.bounds[start : end + 1] - pieces.bounds[first] + 1, device=device)
            places = torch.arange(len(states), device=device)
            is_own = (bounds[:-1, None] <= places) & (places < bounds[1:, None])
            vectors.append(is_own.float() @ states / bounds.diff()[:, None])
        return torch.cat(vectors)

    def fingerprint(self) -> Floats:
        """The vectors of a fixed sentence, to notice when a name has come to mean another encoder."""
        pieces = self.pieces(Strings.of(PROBE))
        with torch.inference_mode():
            vectors = self.word_vectors(pieces, pieces.windows(np.array([0, len(PROBE)])))
        # All of an encoder's vectors share a large part, and so do those of its relatives.
        centred: Floats = (vectors - vectors.mean(0)).cpu().numpy().ravel()
        return centred

    def check_fingerprint(self, expected: Floats) -> None:
        own = self.fingerprint()
        # This allows for another processor's rounding.
        if own.shape != expected.shape or not np.linalg.norm(own - expected) < 0.15 * np.linalg.norm(own):
            raise BaselineError(
                f"The encoder {self.name} is not the one that this model was trained with. Train it again."
            )
