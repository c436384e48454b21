"""Lists drawn from the training data: which class a word, a name or a word's start usually has."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nerbaselines.arrays import Flags, Ints
from nerbaselines.columns import ABSENT, Column
from nerbaselines.crf.tags import Span
from nerbaselines.features.matrix import Feature, feature, window
from nerbaselines.features.phrases import Table, matches, phrase_keys
from nerbaselines.keys import keys_of
from nerbaselines.text import Text

FOLDS = 10
LONGEST_NAME = 8
STEM_LETTERS = 5
PREFIX_LETTERS = range(4, 13)
GRADES = 4


@dataclass(frozen=True)
class Memory:
    words: Table
    lemmas: Table
    stems: Table
    names: Table


class Findings(NamedTuple):
    """A number for each token, or ABSENT. The first four are graded labels, as `_majority` makes them."""

    word: Ints
    lemma: Ints
    stem: Ints
    name: Ints
    place_in_name: Ints
    # The class of a name that the word starts with, as `Berliner` does, and how closely the two fit.
    prefix: Ints
    prefix_fit: Ints
    # The classes of the names before and after a hyphen.
    first_piece: Ints
    last_piece: Ints


class Recall:
    """Looks a text's tokens up in a memory."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self.words = text.words.column
        self.lemmas = text.lemmas.column
        self.stems = text.words.map(lambda word: word[:STEM_LETTERS]).column
        self.lowered = text.lowered.column.token_keys()
        self.pieces = [
            text.lowered.map(lambda word: word.partition("-")[0] if "-" in word else None).column,
            text.lowered.map(lambda word: word.rpartition("-")[2] if "-" in word else None).column,
        ]
        self.prefixes = [
            keys_of(word[:size] if len(word) > size else "\0" for word in text.lowered.values)
            for size in PREFIX_LETTERS
        ]
        self.word_lengths = np.array(list(map(len, text.lowered.values)))

    def learn(self, spans: Sequence[Span], kept: Flags) -> Memory:
        """`spans` lists an entity before those inside it."""
        labels = np.zeros(len(kept), np.int64)
        for start, end, label in reversed(spans):
            labels[start:end] = label + 1
        starts, ends, classes = np.array(spans).reshape(-1, 3).T
        named = kept[starts] & (ends - starts <= LONGEST_NAME)
        names = phrase_keys(self.lowered, starts[named], (ends - starts)[named])
        words, lemmas, stems = (
            _majority(column.at(np.flatnonzero(kept)), labels[kept])
            for column in (self.words, self.lemmas, self.stems)
        )
        return Memory(words, lemmas, stems, _majority(Column.of_keys(names), classes[named]))

    def look_up(self, memory: Memory) -> Findings:
        return Findings(
            _get(memory.words, self.words),
            _get(memory.lemmas, self.lemmas),
            _get(memory.stems, self.stems),
            *matches(memory.names, LONGEST_NAME, self.lowered, self.text.sentences),
            *self._longest_prefix(memory.names),
            *(_get(memory.names, piece) // GRADES for piece in self.pieces),
        )

    def look_up_in_other_folds(self, spans: Sequence[Span]) -> Findings:
        """In its own lists every training name is known, and a CRF would trust them blindly."""
        folds = self.text.sentences.folds(FOLDS)
        parts = []
        for fold in np.unique(folds):
            findings = self.look_up(self.learn(spans, folds != fold))
            parts.append(np.stack(findings)[:, folds == fold])
        return Findings(*np.hstack(parts))

    def _longest_prefix(self, names: Table) -> tuple[Ints, Ints]:
        labels, fits = np.full((2, len(self.word_lengths)), ABSENT)
        for size, keys in zip(PREFIX_LETTERS, self.prefixes, strict=True):
            values = names.get(keys)
            found = values != ABSENT
            labels[found] = values[found] // GRADES
            fits[found] = np.minimum(self.word_lengths[found] - size, 4) * 2 + (size > STEM_LETTERS)
        return labels[self.text.lowered.codes], fits[self.text.lowered.codes]


def memory_features(text: Text, findings: Findings) -> Iterator[Feature]:
    sentences = text.sentences
    word, lemma, stem, name, place, prefix, prefix_fit, first_piece, last_piece = findings
    number = Column.of_numbers
    # Being unknown says something too, so these have a value everywhere.
    word_class = number(word // GRADES + 1) & number(text.capitalised)
    yield from window("known word", number(word + 1) & number(text.capitalised), sentences, (-1, 0, 1))
    yield from window("known class", word_class, sentences, (-2, 2))
    yield from window("known classes", word_class & sentences.shifted(word_class, 1), sentences, (-1, 0))
    yield feature("known lemma", number(lemma + 1) & number(word == ABSENT))
    yield feature("known stem", number(stem + 1) & number(lemma == ABSENT))
    yield feature("known name", number(name) & number(place) & number(text.capitalised))
    yield from window("known name class", number(name // GRADES) & number(place), sentences, (-1, 0, 1))
    yield feature("name as prefix", number(prefix) & number(prefix_fit) & number(lemma == ABSENT))
    yield feature("name as prefix, ending", number(prefix) & text.lowered.map(lambda word: word[-2:]).column)
    yield feature("name as first piece", number(first_piece))
    yield feature("name as last piece", number(last_piece))


def memory_cues(findings: Findings) -> list[Column]:
    word, lemma, _, name, place, *_ = findings
    number = Column.of_numbers
    return [number(word + 1), number(lemma // GRADES + 1), number(name // GRADES) & number(place)]


def _get(table: Table, column: Column) -> Ints:
    return np.append(table.get(column.keys), ABSENT)[column.codes]


def _majority(column: Column, labels: Ints) -> Table:
    """Each value's commonest label, times GRADES, plus a grade for how sure that is."""
    width = labels.max(initial=0) + 1
    pairs, counts = np.unique(column.codes.astype(np.int64) * width + labels, return_counts=True)
    codes = pairs // width
    order = np.lexsort((-counts, column.keys[codes]))
    best = order[np.diff(codes[order], prepend=-1) != 0]
    totals = np.bincount(column.codes, minlength=1)[codes[best]]
    grades = np.digitize(counts[best] / (totals + 1), [0.5, 0.6, 0.85])
    return Table(column.keys[codes[best]], (pairs[best] % width * GRADES + grades).astype(np.int32))
