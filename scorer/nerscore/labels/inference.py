"""Which scheme a gold file is for, from its classes."""

from collections import Counter
from collections.abc import Collection, Mapping

from nerscore.labels.draft import Draft
from nerscore.schemes.cnec import CNEC1, CNEC2, CONTAINERS, TYPES
from nerscore.schemes.conll import CONLL
from nerscore.schemes.germeval import GERMEVAL
from nerscore.schemes.scheme import Scheme

# Fewer sentences or entities than this prove nothing about a file.
FEWEST_JUDGED = 20

_ONLY_IN_1 = set(CNEC1.classes) - set(CNEC2.classes)
# The other types that cnec1 does not score occur in the later 1.x files too, so they prove nothing.
_ONLY_IN_2 = {"me", "ms", "nb", "no", "ns"}


def inferred_scheme(draft: Draft) -> Scheme:
    counts: Counter[str] = Counter({} if draft.spans is None else draft.spans.class_counts())
    for tags in draft.tags:
        counts.update(tags.class_counts())
    if draft.scheme is GERMEVAL or len(draft.tags) == 2:
        return GERMEVAL
    if _count(counts, TYPES) and (draft.scheme is CNEC2 or mostly(counts, {*TYPES, *CONTAINERS})):
        return CNEC1 if _count(counts, _ONLY_IN_1) > _count(counts, _ONLY_IN_2) else CNEC2
    if _nests(draft) and mostly(counts, GERMEVAL.classes):
        return GERMEVAL
    return (not counts and draft.scheme) or CONLL


def mostly(counts: Mapping[str, int], classes: Collection[str]) -> bool:
    return 2 * _count(counts, classes) > sum(counts.values())


def _count(counts: Mapping[str, int], classes: Collection[str]) -> int:
    return sum(count for name, count in counts.items() if name in classes)


def _nests(draft: Draft) -> bool:
    if draft.spans is not None:
        return bool(draft.spans.distinct().outer_first().nested().level.any())
    return any("|" in name for tags in draft.tags for name in tags.names)
