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

_NEAR_MISS = re.compile(r"[0oОΟ]|[BIESLUM][_:.–‐‑−][^\W\d].*|[bi]-[^\W\d].*|[A-Z]\w+-[BIES]|[BI]-|LABEL_\d+")


def is_class_name(name: str) -> bool:
    fit = (
        0 < len(name) <= LONGEST_CLASS
        and name.isprintable()
        and name == name.strip()
        and not {"|", "\ufffd"} & set(name)
    )
    # 'PER O' is two columns that were not split, not a class with a space.
    return fit and not (
        " " in name and any(word == OUTSIDE or word[:2] in ("B-", "I-") for word in name.split()[1:])
    )


def has_prefix(name: str, others: Collection[str] = ()) -> bool:
    """Whether a class is a tag. 'B-PER' is; 'B-cell' is not, unless 'cell' or 'I-cell' is one too."""
    rest = name[2:]
    twins = {rest, f"B-{rest}", f"I-{rest}"} - {name}
    return name[:2] in ("B-", "I-") and (rest[:2].isupper() or not twins.isdisjoint(others))


def cleaned(tag: str) -> str:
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


def is_tag_like(text: str) -> bool:
    """A tag, or a misspelt one: a column of these must be refused, not passed over as something else."""
    return text == OUTSIDE or is_tag(text) or bool(_NEAR_MISS.fullmatch(text))
