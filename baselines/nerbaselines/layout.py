"""Which of a file's further columns a model reads, and where another file keeps the same kinds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from unicodedata import normalize

from nerbaselines.columns import Strings
from nerbaselines.errors import BaselineError
from nerbaselines.lemmas import holds_lemmas
from nerbaselines.text import Text
from nerbaselines.tokens import Tokens
from nerscore import Corpus

COMMON_VALUES = 300
# A shorter text may be untypical, so its columns are not judged.
FEWEST_JUDGED = 200


@dataclass(frozen=True)
class ColumnKind:
    """A column is recognised by its common values, which cover `share` of the training tokens."""

    place: int
    lemmas: bool
    common: list[str]
    share: float

    def share_in(self, counts: Counter[str]) -> float:
        return sum(counts[value] for value in self.common) / counts.total()


@dataclass(frozen=True)
class Layout:
    language: str | None
    columns: Sequence[ColumnKind]
    # Whether a training entity did. Only then may those found, where the text's format allows it.
    entities_cross_sentences: bool = False
    # Whether the training text showed where its spaces are.
    reads_spaces: bool = False

    def text_of(self, corpus: Corpus, tokens: Tokens) -> Text:
        found = [_composed(corpus.column(place)) for place in self.places_in(corpus)]
        kinds = list(zip(self.columns, found, strict=True))
        return Text(
            _composed(tokens.words),
            tokens.sentences,
            self.language,
            next((column for kind, column in kinds if kind.lemmas), None),
            [column for kind, column in kinds if not kind.lemmas],
            tokens.between(corpus.text.entity_bounds) if self.entities_cross_sentences else None,
            tokens.attached if self.reads_spaces else None,
        )

    def places_in(self, corpus: Corpus) -> list[int]:
        """Where the corpus has each of the columns. Raises `BaselineError` if it lacks one."""
        free = {place: _counts(corpus, place) for place in range(len(corpus.columns))} if self.columns else {}
        places = []
        for kind in self.columns:
            shares = {place: kind.share_in(counts) for place, counts in free.items()}
            best = max(shares, key=lambda place: (shares[place], place == kind.place), default=None)
            if best is None or (shares[best] < kind.share / 2 and corpus.token_count >= FEWEST_JUDGED):
                raise BaselineError(
                    f"The model reads a column of {'lemmas' if kind.lemmas else 'tags'} with values such as "
                    f"{', '.join(map(repr, kind.common[:4]))}, and this text has no such column. "
                    "Add the column, or train without it (--columns none)."
                )
            places.append(best)
            del free[best]
        return places


def column_kinds(corpus: Corpus, places: Sequence[int], *, lemmas_only: bool) -> list[ColumnKind]:
    """The columns worth reading: the first one with lemmas, and those with a tag set."""
    words = corpus.tokens()
    kinds: list[ColumnKind] = []
    for place in dict.fromkeys(places):
        counts = _counts(corpus, place)
        common = dict(counts.most_common(COMMON_VALUES))
        share = sum(common.values()) / counts.total()
        if holds_lemmas(corpus.column(place), words):
            if not any(kind.lemmas for kind in kinds) and corpus.column(place) != words:
                kinds.append(ColumnKind(place, True, list(common), share))
        # Offsets and identifiers never repeat much, and a constant says nothing.
        elif not lemmas_only and share > 0.8 and len(counts) > 1:
            kinds.append(ColumnKind(place, False, list(common), share))
    return kinds


def _composed(strings: Sequence[str]) -> Strings:
    return Strings.of(strings).map(partial(normalize, "NFC"))


def _counts(corpus: Corpus, place: int) -> Counter[str]:
    return Counter(_composed(corpus.column(place)).tolist())
