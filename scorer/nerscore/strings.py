"""Many short strings as offsets into one buffer, so that no token needs a Python object."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nerscore.arrays import NO_INTS, Ints, ranges, ranks

# Strings are compared eight bytes at a time, so every buffer ends in this much slack.
PADDING = bytes(8)
_MASKS = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
# Work on this many strings at once: the temporary arrays then stay in the processor's cache.
_BLOCK = 1 << 14
# Past this many bytes the few strings that remain are handled one by one.
_LONG = 64


class Strings:
    """UTF-8 strings that hold no NUL, which is what joins them."""

    __slots__ = ("buffer", "end", "start")

    def __init__(self, buffer: bytes, start: Ints, end: Ints) -> None:
        self.buffer = buffer
        self.start = start
        self.end = end

    @classmethod
    def from_joined(cls, joined: bytes) -> "Strings":
        """From strings that each end in a NUL."""
        end = np.flatnonzero(np.frombuffer(joined, np.uint8) == 0).astype(np.int32)
        start = np.zeros_like(end)
        np.add(end[:-1], 1, out=start[1:])
        return cls(joined + PADDING, start, end)

    @classmethod
    def from_list(cls, texts: Iterable[str]) -> "Strings":
        ended = [*texts, ""]
        strings = cls.from_joined("\0".join(ended).encode())
        if len(strings) != len(ended) - 1:
            raise ValueError("a token or tag holds a NUL character")
        return strings

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, index: int) -> str:
        return self._bytes(index).decode(errors="replace")

    def take(self, which: NDArray[Any] | slice) -> "Strings":
        return Strings(self.buffer, self.start[which], self.end[which])

    def blocks(self) -> Iterator[tuple[int, "Strings"]]:
        """The strings in short stretches, each after the position of its first."""
        for first in range(0, len(self), _BLOCK):
            yield first, self.take(slice(first, first + _BLOCK))

    def joined(self) -> bytes:
        """Every string followed by a NUL."""
        pieces = []
        for _, block in self.blocks():
            piece = np.frombuffer(self.buffer, np.uint8)[ranges(block.start, block.end + 1)]
            piece[np.cumsum(block.end - block.start + 1) - 1] = 0
            pieces.append(piece.tobytes())
        return b"".join(pieces)

    def compact(self) -> "Strings":
        """The same strings in a buffer that holds nothing else."""
        return Strings.from_joined(self.joined())

    def to_list(self) -> list[str]:
        return self.joined().decode().split("\0")[:-1]

    def first_bytes(self) -> NDArray[np.uint8]:
        """Each string's first byte; for an empty one, the byte that ends it."""
        return np.frombuffer(self.buffer, np.uint8).take(self.start)

    def find(self, text: str) -> Ints:
        """The positions of the strings that equal this text."""
        value = text.encode()
        raw = np.frombuffer(self.buffer, np.uint8)
        found = np.flatnonzero(self.end - self.start == len(value))
        for offset, byte in enumerate(value):
            found = found[raw.take(self.start[found] + offset) == byte]
            if not len(found):
                break
        return found

    def differing(self, other: "Strings") -> Ints:
        """The positions at which two lists of one length differ."""
        found = [
            first + block._differing(other.take(slice(first, first + _BLOCK)))
            for first, block in self.blocks()
        ]
        return np.concatenate([NO_INTS, *found])

    def coded(self) -> tuple[list[str], Ints]:
        """The distinct strings, and each string's position among them."""
        length = self.end - self.start
        code = ranks(self._words(self.start, length))
        rest = np.flatnonzero(length > 8)
        for offset in range(8, _LONG, 8):
            if len(rest):
                word = ranks(self._words(self.start[rest] + offset, length[rest] - offset))
                code[rest] = code.max() + 1 + ranks(code[rest] * len(rest) + word)
                rest = rest[length[rest] > offset + 8]
        if len(rest):
            long: dict[bytes, int] = {}
            code[rest] = (
                code.max() + 1 + np.array([long.setdefault(self._bytes(i), len(long)) for i in rest.tolist()])
            )
        used = np.bincount(code) > 0
        code = (np.cumsum(used) - 1)[code]
        example = np.zeros(np.count_nonzero(used), np.int64)
        example[code] = np.arange(len(code))
        return [self[index] for index in example.tolist()], code

    def _bytes(self, index: int) -> bytes:
        return self.buffer[self.start[index] : self.end[index]]

    def _eights(self, start: Ints) -> NDArray[np.uint64]:
        """The eight bytes from each offset, as one number."""
        overlapping: NDArray[np.uint64] = np.ndarray(len(self.buffer) - 7, "<u8", self.buffer, strides=(1,))
        return overlapping[start.astype(np.intp)]

    def _words(self, start: Ints, length: Ints) -> NDArray[np.uint64]:
        return self._eights(start) & _MASKS.take(length, mode="clip")

    def _differing(self, other: "Strings") -> Ints:
        length = self.end - self.start
        differs = length != other.end - other.start
        differs |= (self._eights(self.start) ^ other._eights(other.start)) & _MASKS.take(
            length, mode="clip"
        ) != 0
        rest = np.flatnonzero((length > 8) & ~differs)
        for offset in range(8, _LONG, 8):
            if len(rest):
                # The last step overlaps the one before it rather than run past the string's end.
                step = np.minimum(length[rest] - 8, offset)
                differs[rest] |= self._eights(self.start[rest] + step) != other._eights(
                    other.start[rest] + step
                )
                rest = rest[step == offset]
        differs[rest] |= np.array([self._bytes(i) != other._bytes(i) for i in rest.tolist()], bool)
        return np.flatnonzero(differs)
