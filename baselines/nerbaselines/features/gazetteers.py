"""Lists of names that the user supplies: one entry on each line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from unicodedata import normalize

import numpy as np

from nerbaselines.arrays import offsets
from nerbaselines.columns import Column, Strings
from nerbaselines.errors import BaselineError
from nerbaselines.features.matrix import Feature, feature, window
from nerbaselines.features.phrases import Table, matches, phrase_keys
from nerbaselines.text import Text

MOST_BYTES = 50_000_000
LONGEST_ENTRY = 12
CUT_MARKS = (re.compile(r"[,()]"), re.compile(r"[-.,'’&()/]"))
# As in `Köln,LOC` but not `Washington, D.C.`. A file in which this share of the lines match is a table.
SECOND_FIELD, TABLE_SHARE = re.compile(r"[^\t]*[,;][^\s,;]"), 0.9


@dataclass(frozen=True)
class Gazetteer:
    entries: Table
    longest: int


def read_gazetteer(path: Path) -> Gazetteer:
    phrases = [
        words for line in _lines(path) for words in _tokenisations(line) if 0 < len(words) <= LONGEST_ENTRY
    ]
    if not phrases:
        raise BaselineError(f"The gazetteer {path.name} has no entries. Write one name on each line.")
    lengths = np.array(list(map(len, phrases)))
    words = Strings.of(chain.from_iterable(phrases)).column.token_keys()
    keys = np.unique(phrase_keys(words, offsets(lengths)[:-1], lengths))
    return Gazetteer(Table(keys, np.zeros(len(keys), np.int8)), int(lengths.max()))


def gazetteer_features(text: Text, gazetteers: Sequence[Gazetteer]) -> Iterator[Feature]:
    for number, gazetteer in enumerate(gazetteers):
        by_word, by_lemma = (
            matches(gazetteer.entries, gazetteer.longest, forms.column.token_keys(), text.sentences)[1]
            for forms in (text.lowered, text.lemmas.map(str.lower))
        )
        place = Column.of_numbers(np.where(by_word >= 0, by_word, by_lemma))
        yield from window(f"gazetteer{number}", place, text.sentences, range(-2, 3))
        yield feature(f"gazetteer{number}, case", place & Column.of_numbers(text.capitalised))


def _lines(path: Path) -> list[str]:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise BaselineError(f"The gazetteer {path.name} is over the limit of {MOST_BYTES // 10**6} MB.")
        content = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BaselineError(f"The gazetteer {path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BaselineError(
            f"The gazetteer {path.name} is not UTF-8 text on line {line}. Save it as plain text in UTF-8."
        ) from None
    if "\0" in content:
        raise BaselineError(f"The gazetteer {path.name} holds NUL bytes. Save it as plain text in UTF-8.")
    lines = normalize("NFC", content).lower().split("\n")
    filled = [line for line in lines if line.strip()]
    if sum(bool(SECOND_FIELD.match(line)) for line in filled) > TABLE_SHARE * len(filled):
        raise BaselineError(
            f"The gazetteer {path.name} looks like a table with commas or semicolons between its columns. "
            "Keep only the column of names, or put it first and separate the columns by tabs."
        )
    return lines


def _tokenisations(line: str) -> set[tuple[str, ...]]:
    """A corpus may or may not cut `St. Pölten` and `Baden-Baden` at the punctuation."""
    entry = line.strip().partition("\t")[0].strip(' ",;')
    return {tuple(marks.sub(r" \g<0> ", entry).split()) for marks in CUT_MARKS} | {tuple(entry.split())}
