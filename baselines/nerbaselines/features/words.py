"""The `fast` recipe's features of a word's form and of its neighbours."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from nerbaselines.columns import Column, Strings
from nerbaselines.features.matrix import Feature, bag, feature, window
from nerbaselines.features.spelling import affixes, ngrams
from nerbaselines.lemmas import lemma_marks
from nerbaselines.text import Text

NEAR = (-1, 0, 1)
WINDOW = (-2, -1, 0, 1, 2)
WIDE = range(-3, 4)
TOPIC_WINDOW = 5
QUOTES = frozenset('"„“”«»')


def word_features(text: Text) -> Iterator[Feature]:
    yield from _form(text)
    yield from _context(text)
    yield from _position(text)
    yield from _columns(text)


def _form(text: Text) -> Iterator[Feature]:
    yield feature("bias", Column.of_numbers(np.zeros(text.sentences.token_count, int)))
    yield feature("word", text.words.column)
    yield feature("length", text.words.map(lambda word: str(min(len(word), 12))).column & text.shapes.column)
    yield bag("affix", text.words, partial(affixes, sizes=range(1, 7)))
    yield bag("ngram", text.lowered, partial(ngrams, sizes=range(3, 5)))
    yield bag("piece", text.lowered, lambda word: word.split("-") if "-" in word else ())


def _context(text: Text) -> Iterator[Feature]:
    sentences = text.sentences
    at = sentences.shifted
    words, shapes, lemmas = text.lowered.column, text.shapes.column, text.lemmas.column
    yield from window("lowered", words, sentences, WIDE)
    yield feature("around", at(words, -1) & at(words, 1))
    yield from window("lemma", lemmas, sentences, NEAR)
    yield from window("shape", shapes, sentences, WIDE)
    yield from window("bigram", words & at(words, 1), sentences, (-2, -1, 0, 1))
    yield from window("shapes", at(shapes, -1) & shapes & at(shapes, 1), sentences, NEAR)
    for size in (2, 4):
        endings = text.lowered.map(partial(_ending, size)).column
        yield from window(f"ending{size}", endings, sentences, (-1, 1))
    for side in (-1, 1):
        yield feature(f"shape, word@{side}", shapes & at(words, side))
        yield feature(f"word, shape@{side}", words & at(shapes, side))
        yield feature(f"ending, word@{side}", text.lowered.map(partial(_ending, 2)).column & at(words, side))
        for distance in range(1, TOPIC_WINDOW + 1):
            yield feature(f"topic@{side}", at(lemmas, side * distance).only(text.capitalised))


def _ending(size: int, word: str) -> str:
    return word[-size:]


def _position(text: Text) -> Iterator[Feature]:
    sentences = text.sentences
    quotes = np.cumsum(text.words.test(QUOTES.__contains__))
    places = {
        "quoted": (quotes - sentences.spread(np.append(0, quotes)[sentences.bounds[:-1]])) % 2,
        "sentence length": np.minimum(sentences.spread(sentences.lengths), 8),
        "place in sentence": np.minimum(sentences.before, 3),
    }
    for name, numbers in places.items():
        yield feature(name, Column.of_numbers(numbers) & text.shapes.column)


def _columns(text: Text) -> Iterator[Feature]:
    sentences = text.sentences
    if text.lemma_column is not None:
        marks = text.lemma_column.map(lambda lemma: "".join(lemma_marks(lemma)) or None)
        yield from window("marks", marks.column, sentences, WINDOW)
        yield bag("mark", text.lemma_column, lemma_marks)
        yield feature("marks, shape", marks.column & text.shapes.column)
        lemma_case = text.lemmas.map(lambda lemma: str(lemma[:1].isupper())).column
        yield feature("lemma shape", lemma_case & text.shapes.column)
    for number, tags in enumerate(text.other_columns):
        kinds = _kinds(tags)
        yield from window(f"column{number}", tags.column, sentences, NEAR)
        yield from window(f"column{number} kind", kinds & text.shapes.column, sentences, NEAR)
        yield from window(f"column{number} pair", kinds & sentences.shifted(kinds, 1), sentences, (-1, 0))


def _kinds(tags: Strings) -> Column:
    """A positional tag starts with the part of speech."""
    return tags.map(lambda tag: tag[:2]).column
