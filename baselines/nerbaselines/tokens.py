"""A text's tokens and sentences: those of its file or, for raw text, those that ICU finds."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from unicodedata import category

import numpy as np
from icu4py.breakers import SentenceBreaker, WordBreaker

import nerscore
from nerbaselines.arrays import Flags, Ints, offsets
from nerbaselines.sequences import Sequences

# ICU ends a sentence at `Dr.` or `Avda.`. A missed break costs little, and a wrong one hides a name's title.
SHORT_WORD_AND_DOT = re.compile(r"\b(\w{1,4})\.[^\S\r\n]*\Z")
LONGEST_ABBREVIATION = 20


@dataclass(frozen=True)
class Tokens:
    """`starts` and `ends` are positions in the text, as a span's are: characters, if the text is raw."""

    words: list[str]
    starts: Ints
    ends: Ints
    sentences: Sequences
    # Whether a token follows the one before without a space. Most files of tokens do not say.
    attached: Flags

    def between(self, positions: Ints) -> Sequences:
        """The tokens, cut at these positions."""
        return _cut(self.starts, positions)


def tokenize(corpus: nerscore.Corpus) -> Tokens:
    text = corpus.text
    if text.characters is None:
        return Tokens(corpus.tokens(), *text.word_bounds, Sequences(corpus.sentence_starts), _flagged(corpus))
    starts, ends = _word_bounds(text, text.characters)
    words = list(map(text.quote, starts.tolist(), ends.tolist()))
    breaks = np.union1d(_sentence_breaks(text.characters), text.sentence_starts)
    return Tokens(words, starts, ends, _cut(starts, breaks), starts == np.append(-1, ends)[:-1])


def _flagged(corpus: nerscore.Corpus) -> Flags:
    """The tokens that HIPE's last column says are attached."""
    attached = np.zeros(corpus.token_count, bool)
    if corpus.text.format == "hipe" and corpus.columns:
        attached[1:] = ["NoSpaceAfter" in flags for flags in corpus.column(0)[:-1]]
    return attached


def _word_bounds(text: nerscore.Text, characters: str) -> tuple[Ints, Ints]:
    """The scorer's words, cut further. A tagger can join tokens into an entity, but never split one.

    The scorer parts words at punctuation and between Chinese or Japanese characters. ICU's dictionaries part
    Thai, Lao, Khmer and Burmese. A capital after a small letter starts a token too, as in `GarcíaTel`.
    """
    starts, ends = text.word_bounds
    codes, places = np.unique(np.frombuffer(characters.encode("utf-32-le"), "<u4"), return_inverse=True)
    kinds = np.array([category(chr(code)) for code in codes.tolist()], str)
    capitals = np.flatnonzero((kinds == "Ll")[places[:-1]] & (kinds == "Lu")[places[1:]]) + 1
    cuts = np.union1d(_bounds(WordBreaker(characters, "und")), capitals)
    is_inside_word = starts.searchsorted(cuts) > ends.searchsorted(cuts, "right")
    return np.union1d(starts, cuts[is_inside_word]), np.union1d(ends, cuts[is_inside_word])


def _sentence_breaks(characters: str) -> Ints:
    def follows_abbreviation(position: int) -> bool:
        found = SHORT_WORD_AND_DOT.search(characters, max(0, position - LONGEST_ABBREVIATION), position)
        return found is not None and found[1][0].isupper()

    breaks = _bounds(SentenceBreaker(characters, "und")).tolist()
    return np.array([position for position in breaks if not follows_abbreviation(position)], np.int64)


def _bounds(segments: Iterable[str]) -> Ints:
    """From the segments' lengths, since ICU's own offsets count UTF-16 units."""
    return offsets(np.fromiter(map(len, segments), np.int64))


def _cut(starts: Ints, positions: Ints) -> Sequences:
    return Sequences(np.union1d(starts.searchsorted(positions), [0, len(starts)]))
