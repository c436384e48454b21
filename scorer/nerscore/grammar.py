"""What a tag looks like."""

import re
from collections.abc import Collection
from functools import lru_cache
from unicodedata import normalize

from nerscore.limits import LONGEST_CLASS

OUTSIDE = "O"
# The class of bare B and I tags.
UNNAMED = "_"
PREFIXES = {"B": "B", "I": "I", "E": "E", "S": "S", "L": "E", "U": "S", "M": "I"}

_NEAR_MISS = re.compile(
    r"[0oОΟ]|[BIESLUM][_:.–‐‑−][^\W\d].*|[bi]-[^\W\d].*|[A-Z]\w+-[BIES]|[BI]-.*|O[/:,;(|].+|LABEL_\d+"
)
# What follows a class without being part of it: a second tag, as in 'LOC,B-ORG', or a score: 'PER/0.94'.
SECOND_TAG = re.compile(r"[,;/+#& ] ?[BI]-|[,;+] ?[ESLUM]-|[,; ] ?O(?![^,; ])|[,;]$")
SCORE = re.compile(r" ?[^\w.]\(?([01]?[.,]\d+(e-\d+)?|\d(\.\d+)?e-\d+|[\d.]+%)[)\]]?$|_0\.\d+$")


def is_class_name(name: str) -> bool:
    return (
        0 < len(name) <= LONGEST_CLASS
        and name.isprintable()
        and name == name.strip()
        and not {"|", "\ufffd"} & set(name)
        and not SECOND_TAG.search(name)
        and not SCORE.search(name)
    )


def has_prefix(name: str, others: Collection[str] = ()) -> bool:
    """Whether a class is a tag. 'B-PER' is; 'B-cell' is not, unless 'cell' or 'I-cell' is one too."""
    rest = name[2:]
    twins = {rest, f"B-{rest}", f"I-{rest}"} - {name}
    return name[:2] in ("B-", "I-") and (rest[:2].isupper() or not twins.isdisjoint(others))


def clean_label(tag: str) -> str:
    """Without spaces around it, and with its accents composed."""
    return normalize("NFC", tag.strip(" \t\xa0"))


@lru_cache(maxsize=4096)
def split_tag(tag: str) -> tuple[tuple[str, str], ...] | None:
    """The prefix and class at each position of a tag such as `B-P|B-pf`; None if it is no tag."""
    parts = []
    for part in tag.split("|"):
        prefix, hyphen, name = part.partition("-")
        if part == OUTSIDE:
            parts.append((OUTSIDE, ""))
        elif prefix in PREFIXES and (not hyphen or is_class_name(name)):
            parts.append((prefix, name or UNNAMED))
        else:
            return None
    return tuple(parts)


def is_tag(text: str) -> bool:
    return split_tag(text) is not None


def is_plain_tag(text: str) -> bool:
    """A tag that is nothing else: a lone B, I or S may be a word or a part of speech."""
    return text == OUTSIDE or (len(text) > 1 and is_tag(text))


def is_tag_like(text: str) -> bool:
    """A tag, or a misspelt one: a column of these must be refused, not passed over as something else."""
    return text == OUTSIDE or is_tag(text) or bool(_NEAR_MISS.fullmatch(text))
