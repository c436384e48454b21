"""The features of Konkol and Konopík (2013), with the paper's thresholds."""

from collections.abc import Iterator
from functools import partial, reduce
from operator import and_

from nerbaselines.features.matrix import Feature, bag, feature, window
from nerbaselines.features.spelling import affixes, compressed, orthographic_flags, pattern
from nerbaselines.text import Text

WINDOW = range(-2, 3)


def paper_features(text: Text) -> Iterator[Feature]:
    sentences, lemmas = text.sentences, text.lemmas.column
    patterns = text.lemmas.map(pattern)
    short_patterns = patterns.map(compressed).column
    yield from window("lemma", lemmas, sentences, WINDOW, 2)
    yield from window("bigram", lemmas & sentences.shifted(lemmas, 1), sentences, WINDOW[:-1], 2)
    yield from window("pattern", patterns.column, sentences, WINDOW, 5)
    yield from window("short pattern", short_patterns, sentences, WINDOW, 20)
    yield feature("patterns", reduce(and_, (sentences.shifted(short_patterns, at) for at in WINDOW)), 5)
    for place in WINDOW:
        yield feature("bag", sentences.shifted(lemmas, place), 2)
        near_lemmas, near_words = (sentences.neighbours(each, place) for each in (text.lemmas, text.words))
        yield bag(f"affix@{place}", near_lemmas, partial(affixes, sizes=range(2, 5)), 5)
        yield bag(f"flag@{place}", near_words, orthographic_flags)
