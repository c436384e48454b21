"""How far a run's tokens are from the gold's."""

import re
from typing import NamedTuple
from unicodedata import combining, normalize

import numpy as np

from nerscore.arrays import NO_INTS, Ints
from nerscore.strings import Strings

# What systems write in place of a token.
_MASKS = ("", "_", "[UNK]", "<unk>", "[unk]", "<UNK>")


class Differences(NamedTuple):
    """Positions where the run's token is not the gold's. `masked` and `foreign` are among `altered`."""

    # Spelt otherwise, even with accents composed.
    altered: Ints
    masked: Ints
    # Not masked, and another word even if case, accents and digits are ignored.
    foreign: Ints


def compare_tokens(gold: Strings, run: Strings) -> Differences:
    altered = gold.differing(run)
    if len(altered):
        altered = altered[_compose(gold.take(altered)).differing(_compose(run.take(altered)))]
    if not len(altered):
        return Differences(NO_INTS, NO_INTS, NO_INTS)
    is_masked = np.zeros(len(altered), bool)
    is_masked[find_masks(run.take(altered))] = True
    rest = altered[~is_masked]
    return Differences(
        altered, altered[is_masked], rest[_fold(gold.take(rest)).differing(_fold(run.take(rest)))]
    )


def find_masks(tokens: Strings) -> Ints:
    return np.concatenate([tokens.find(mask) for mask in _MASKS])


def word_count(tokens: Strings) -> int:
    """How many different words there are, if case, accents and digits are ignored."""
    return len(set(_fold(tokens).to_list()))


def _compose(tokens: Strings) -> Strings:
    return Strings.from_joined(normalize("NFC", tokens.joined().decode()).encode())


def _fold(tokens: Strings) -> Strings:
    text = normalize("NFKD", tokens.joined().decode()).casefold()
    marks = "".join(character for character in set(text) if combining(character))
    text = re.sub(f"[{marks}]", "", text) if marks else text
    return Strings.from_joined(re.sub(r"\d", "0", text).encode())
