"""Which scheme a gold file is for, from its classes."""

from collections import Counter
from collections.abc import Collection, Mapping

from nerscore.corpus.parsed import ParsedFile
from nerscore.schemes.builtin import CONTAINERS, SCHEMES, cnec_types
from nerscore.schemes.scheme import Scheme

# Fewer sentences or entities than this prove nothing about a file.
FEWEST_JUDGED = 20

# The other types that cnec1 does not score occur in the later 1.x files too, so they prove nothing.
_ONLY_IN_2 = {"me", "ms", "nb", "no", "ns"}


def infer_scheme(parsed: ParsedFile) -> Scheme:
    counts: Counter[str] = Counter({} if parsed.spans is None else parsed.spans.class_counts())
    for tags in parsed.tags:
        counts.update(tags.class_counts())
    if parsed.text.is_raw:
        return SCHEMES["nested"]
    hint = parsed.scheme and parsed.scheme.name
    if hint == "germeval" or len(parsed.tags) == 2:
        return SCHEMES["germeval"]
    types = cnec_types()
    if _count(counts, types) and (hint == "cnec2" or are_mostly(counts, {*types, *CONTAINERS})):
        only_in_1 = types - set(SCHEMES["cnec2"].classes)
        return SCHEMES["cnec1" if _count(counts, only_in_1) > _count(counts, _ONLY_IN_2) else "cnec2"]
    if _nests(parsed) and are_mostly(counts, SCHEMES["germeval"].classes):
        return SCHEMES["germeval"]
    if _nests(parsed):
        return SCHEMES["nested"]
    return (not counts and parsed.scheme) or SCHEMES["conll"]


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
