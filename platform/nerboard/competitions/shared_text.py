"""How much of a gold another file holds, however either is cut into tokens, sentences or documents.

Only letters and digits count. A passage is any run of so many of them, so "Tovi rows." and "TOVI\\nrows" have
the same passages. Each distinct passage counts once, which keeps the boilerplate of forms from adding up.
Whole sentences are compared too, since a shuffle breaks every passage that is longer than they are.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import nerscore

Hashes = NDArray[np.uint64]

# Short passages survive a shuffle of the sentences. Long ones never recur by chance, so fewer suffice.
SHORT, LONG = 24, 150
# More than these shares is the same data. CoNLL-2002's Spanish splits repeat news: 12% and 8%.
MOST_SHORT_SHARED, MOST_LONG_SHARED = 0.2, 0.1
# Of the distinct sentences, by length. Splits of one corpus repeat a few headlines and datelines.
MOST_SENTENCES_SHARED = 0.1
# The training sets of CoNLL-2002, GermEval and CNEC have under half of their test sets' names.
MOST_NAMES_SHARED = 0.8

# Any two texts in one language share a few stock phrases.
LEAST_REPORTED = 0.01

# A sketch has the sixteenth of the passages whose hashes are lowest. This many never all miss a tenth.
_SKETCH_BOUND, _FEWEST_SKETCHED = 1 << 60, 400
_BASE = 0x9E3779B97F4A7C15
_LETTERS_AT_ONCE = 1 << 20
_COLUMNS_TRIED = 5


class Shared(NamedTuple):
    share: float
    is_substantial: bool
    of_names: bool = False


class ComparedText(NamedTuple):
    """A file as it is compared: the letters of each way to read it, a list's entries, and its sentences."""

    texts: list[str]
    entries: frozenset[str] = frozenset()
    sentences: frozenset[str] = frozenset()

    @classmethod
    def of_corpus(cls, corpus: nerscore.Corpus) -> "ComparedText":
        # Joined without spaces, so that another tokenisation of a sentence is still that sentence.
        sentences = ["".join(tokens) for tokens in corpus.sentences()]
        return cls([_letters("".join(sentences))], sentences=frozenset(map(str.casefold, sentences)))

    @classmethod
    def of_list(cls, text: str) -> "ComparedText":
        """A gazetteer may be any text, so it is also read down each column."""
        rows = [re.split(r"[\s,;]+", line.strip(), maxsplit=_COLUMNS_TRIED) for line in text.splitlines()]
        columns = ["".join(row[index] for row in rows if index < len(row)) for index in range(_COLUMNS_TRIED)]
        lines = re.sub(r"[^\w\n\t,;]|_", "", _fold(text))
        entries = {*re.split(r"[\n\t,;]", lines), *re.split(r"[\n\t]", re.sub("[,;]", "", lines))}
        return cls([_letters(each) for each in (text, *columns)], frozenset(entries))


class Fingerprint:
    """A gold's passages and names."""

    def __init__(self, gold: nerscore.Corpus) -> None:
        self.contents = ComparedText.of_corpus(gold)
        (letters,) = self.contents.texts
        self.short, self.long = _Passages(letters, SHORT), _Passages(letters, LONG)
        self._gold = gold

    @cached_property
    def names(self) -> set[str]:
        return set(map(_letters, self._gold.spans.quotes(self._gold.text))) - {""}

    def shared_with(self, other: ComparedText) -> Shared:
        short, long = self.short.share_in(other.texts), self.long.share_in(other.texts)
        own = self.contents.sentences
        sentences = sum(map(len, own & other.sentences)) / max(1, sum(map(len, own)))
        if short > MOST_SHORT_SHARED or long > MOST_LONG_SHARED or sentences > MOST_SENTENCES_SHARED:
            return Shared(max(short, sentences, LEAST_REPORTED), is_substantial=True)
        names = len(self.names & other.entries) / max(1, len(self.names)) if other.entries else 0
        if names > MOST_NAMES_SHARED:
            return Shared(names, is_substantial=True, of_names=True)
        return Shared(max(short, sentences), is_substantial=False)

    def is_same_text_as(self, other: "Fingerprint") -> bool:
        return (
            self.shared_with(other.contents).is_substantial or other.shared_with(self.contents).is_substantial
        )


class Sketch:
    """A small sample of a text, which shows quickly that two texts are not worth comparing in full."""

    def __init__(self, contents: ComparedText) -> None:
        blocks = [each[each < _SKETCH_BOUND] for text in contents.texts for each in _hashes(text, SHORT)]
        self.passages = np.unique(np.concatenate([np.empty(0, np.uint64), *blocks]))
        self.sentences = np.fromiter(map(hash, contents.sentences), np.int64)
        self.lengths = np.fromiter(map(len, contents.sentences), np.int64)

    @property
    def size(self) -> int:
        return len(self.passages) + 2 * len(self.sentences)

    def may_be_in(self, other: "Sketch") -> bool:
        """False only if the other text holds too little of this one to report, with room for chance."""
        if len(self.passages) < _FEWEST_SKETCHED:
            return True
        passages = np.isin(self.passages, other.passages, assume_unique=True).mean()
        sentences = self.lengths[np.isin(self.sentences, other.sentences)].sum() / self.lengths.sum()
        return bool(max(passages, sentences) > LEAST_REPORTED / 2)


class _Passages:
    def __init__(self, letters: str, length: int) -> None:
        self.length = max(1, min(length, len(letters)))
        hashes = np.sort(np.concatenate([np.empty(0, np.uint64), *_hashes(letters, self.length)]))
        self.hashes = np.delete(hashes, np.flatnonzero(hashes[1:] == hashes[:-1]))

    def share_in(self, texts: list[str]) -> float:
        found = np.zeros(len(self.hashes), bool)
        for text in texts:
            for hashes in _hashes(text, self.length):
                hashes.sort()
                found |= hashes.take(hashes.searchsorted(self.hashes), mode="clip") == self.hashes
        return int(found.sum()) / max(1, len(found))


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKD", text).casefold()


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", _fold(text))


def _hashes(letters: str, length: int) -> Iterator[Hashes]:
    """A hash of each passage, a block at a time, so that a large file costs little memory.

    The hash of "abc" is a + b·B + c·B², modulo 2⁶⁴. A running sum of letter·Bⁱ gives that times Bⁱ for the
    passage at i, with one subtraction whatever its length, and B is odd, so Bⁱ can be divided out.
    """
    for start in range(0, len(letters) - length + 1, _LETTERS_AT_ONCE):
        block = letters[start : start + _LETTERS_AT_ONCE + length - 1]
        terms = np.frombuffer(block.encode("utf-32-le"), "<u4") * _powers(_BASE, len(block))
        sums = np.insert(terms.cumsum(), 0, 0)
        yield (sums[length:] - sums[:-length]) * _powers(pow(_BASE, -1, 2**64), len(block) - length + 1)


def _powers(base: int, count: int) -> Hashes:
    return np.full(count, base, np.uint64).cumprod()
