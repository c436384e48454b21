"""64-bit hashes, which stand for strings wherever NumPy does the work and in the model file."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np

from nerbaselines.arrays import Ints, Keys


def keys_of(values: Iterable[str]) -> Keys:
    digests = (blake2b(value.encode(errors="surrogatepass"), digest_size=8).digest() for value in values)
    return np.frombuffer(b"".join(digests), "<u8").astype(np.uint64)


def joined(first: Keys | Ints, second: Keys | Ints) -> Keys:
    """The keys of ordered pairs. The constants are SplitMix64's."""
    mixed: Keys = first.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9) + second.astype(np.uint64)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31))
