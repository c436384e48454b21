"""Which scheme a gold file is for, from its classes."""

from collections import Counter
from collections.abc import Collection, Mapping

from nerscore.corpus.parsed import ParsedFile
from nerscore.schemes.builtin import CNEC1, CNEC2, CONLL, CONTAINERS, GERMEVAL, NESTED, TYPES
from nerscore.schemes.scheme import Scheme

# Fewer sentences or entities than this prove nothing about a file.
FEWEST_JUDGED = 20

_ONLY_IN_1 = set(CNEC1.classes) - set(CNEC2.classes)
# The other types that cnec1 does not score occur in the later 1.x files too, so they prove nothing.
_ONLY_IN_2 = {"me", "ms", "nb", "no", "ns"}


def infer_scheme(parsed: ParsedFile) -> Scheme:
    counts: Counter[str] = Counter({} if parsed.spans is None else parsed.spans.class_counts())
    for tags in parsed.tags:
        counts.update(tags.class_counts())
    if parsed.text.is_raw:
        return NESTED
    if parsed.scheme is GERMEVAL or len(parsed.tags) == 2:
        return GERMEVAL
    if _count(counts, TYPES) and (parsed.scheme is CNEC2 or are_mostly(counts, {*TYPES, *CONTAINERS})):
        return CNEC1 if _count(counts, _ONLY_IN_1) > _count(counts, _ONLY_IN_2) else CNEC2
    if _nests(parsed) and are_mostly(counts, GERMEVAL.classes):
        return GERMEVAL
    if _nests(parsed):
        return NESTED
    return (not counts and parsed.scheme) or CONLL


def are_mostly(counts: Mapping[str, int], classes: Collection[str]) -> bool:
    return 2 * _count(counts, classes) > sum(counts.values())


def _count(counts: Mapping[str, int], classes: Collection[str]) -> int:
    return sum(count for name, count in counts.items() if name in classes)


def _nests(parsed: ParsedFile) -> bool:
    if parsed.spans is not None:
        return parsed.spans.gaps is not None or bool(
            parsed.spans.distinct().outer_first().nested().level.any()
        )
    return any("|" in name for tags in parsed.tags for name in tags.names)
