"""Lemmas, from a column of the file or from simplemma."""

import re
from collections.abc import Sequence
from functools import partial

import simplemma

from nerbaselines.columns import Strings

# The Prague tagset writes a sense number and marks after the lemma: `s-1`, `Asie_;G`, `černý-1_^(barva)`.
PRAGUE_LEMMA = re.compile(r"(.+?)((?:-\d+)?(?:`.*|_[:;,^].*))|(.*\D)(-\d{1,2})")
SAMPLE_TOKENS = 5000


def bare_lemma(lemma: str) -> str:
    found = PRAGUE_LEMMA.fullmatch(lemma)
    return (found[1] or found[3]) if found else lemma


def lemma_marks(lemma: str) -> list[str]:
    """The marks for style and kind of name, such as `;G` for a place."""
    return re.findall(r"_([:;,]\w)", lemma)


def holds_lemmas(column: Sequence[str], words: Sequence[str]) -> bool:
    """Lemmas mostly start as their words do; parts of speech and chunk tags do not."""
    alike = [
        word[:2].lower() == value[:2].lower()
        for word, value in zip(words[:SAMPLE_TOKENS], column, strict=False)
        if word.isalpha()
    ]
    return sum(alike) > len(alike) / 2


def lemmatize(words: Strings, language: str | None) -> Strings:
    return words.map(partial(_lemma, language)) if language else words


def _lemma(language: str, word: str) -> str:
    return simplemma.lemmatize(word, language) if word else word
