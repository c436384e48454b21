"""What one word's spelling shows."""

import re
from collections.abc import Iterator
from itertools import groupby

# Longer tokens are addresses or noise; their two ends say enough.
MAX_LETTERS = 40


def pattern(word: str) -> str:
    """`A` for an upper-case letter, `a` for another letter, `1` for a digit, `-` for the rest."""
    return "".join("A" if c.isupper() else "a" if c.isalpha() else "1" if c.isdigit() else "-" for c in word)


def compressed(text: str) -> str:
    return "".join(character for character, _ in groupby(text))


def shape(word: str) -> str:
    """Like the compressed pattern, but keeps punctuation and tells one capital from several."""
    kinds = "".join(c if kind == "-" else kind for c, kind in zip(word, pattern(word), strict=True))
    return re.sub(r"(A)A+|(1111)1+|([^A1])\3+", lambda run: (run[1] or "") * 2 or run[2] or run[3], kinds)


def orthographic_flags(word: str) -> Iterator[str]:
    flags = {
        "first upper": word[:1].isupper(),
        "all upper": word.isupper(),
        "mixed case": any(map(str.isupper, word[1:])) and any(map(str.islower, word)),
        "upper with dot": len(word) == 2 and word[0].isupper() and word[1] == ".",
        "acronym": word.isupper() and re.fullmatch(r"(\w\.){2,}\w?", word) is not None,
        **{f"contains {mark}": mark in word for mark in ".'-&"},
    }
    return (name for name, holds in flags.items() if holds)


def affixes(word: str, sizes: range) -> Iterator[str]:
    for size in sizes:
        if size <= len(word):
            yield f"{word[:size]}>"
            yield f"<{word[-size:]}"


def ngrams(word: str, sizes: range) -> Iterator[str]:
    word = word[:MAX_LETTERS]
    return (word[start : start + size] for size in sizes for start in range(len(word) - size + 1))
