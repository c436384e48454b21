"""What a tag looks like, and what to tell someone whose tag is not one."""

import re
from collections.abc import Sequence
from functools import lru_cache

from nerscore.limits import LONGEST_CLASS
from nerscore.problems import quoted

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


@lru_cache(maxsize=4096)
def parsed(tag: str) -> tuple[tuple[str, str], ...] | None:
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
    return parsed(text) is not None


def is_tag_like(text: str) -> bool:
    """A tag, or a misspelt one: a column of these must be refused, not passed over as something else."""
    return text == OUTSIDE or is_tag(text) or bool(_NEAR_MISS.fullmatch(text))


def why_malformed(tag: str, classes: Sequence[str]) -> str:
    if not tag:
        return "the tag is empty. Write 'O' for a token outside every entity"
    return f"{quoted(tag)} {_fault(tag, classes)}"


def why_unknown(name: str, classes: Sequence[str], scheme: str) -> str:
    from difflib import get_close_matches

    folded = {known.casefold(): known for known in classes}
    close = get_close_matches(name.casefold(), folded, n=1, cutoff=0.6)
    nearest = folded[close[0]] if close else "OTH" if name == "MISC" and "OTH" in classes else None
    subject = "a tag without a class" if name == UNNAMED else f"the class {quoted(name)}"
    guess = f" Did you mean {quoted(nearest)}?" if nearest else ""
    shown = ", ".join(classes[:50]) + (", ..." if len(classes) > 50 else "")
    return f"{subject} is not in the {scheme} scheme.{guess} Its classes are {shown}"


def _fault(tag: str, classes: Sequence[str]) -> str:
    shown = "".join(c for c in tag if c.isprintable()).strip()
    if tag == "0":
        return "is the digit zero, not a tag. Write the letter 'O'"
    if tag in ("o", "О", "Ο", "_", "-") or re.fullmatch(r"O[-_]\w*", tag):
        return "is not a tag. Write the capital Latin letter 'O' for a token outside every entity"
    if shown != tag and is_tag(shown):
        return f"holds an invisible character. Write {quoted(shown)}"
    if re.fullmatch(r"\[\w+\]|<[/\w]+>|X|PAD|-100", tag):
        return "is a model's special label, not a tag. Give each token one tag, such as 'O' or 'B-PER'"
    if re.fullmatch(r"(LABEL_)?\d+", tag):
        return "is a number, not a tag. Turn label ids into tags such as 'O' and 'B-PER'"
    if re.fullmatch(r"-?\d*[.,]\d+(e-?\d+)?", tag):
        return "is a number, not a tag. The tag must come last: remove any column of scores"
    for separator, name in ((",", "commas"), (";", "semicolons"), (" ", "spaces")):
        if separator in tag and is_tag(tag.rpartition(separator)[2].strip('"')):
            return f"is not one tag: its fields are separated by {name}. Put a tab between all columns"
    if len(tag) > LONGEST_CLASS:
        return (
            f"is not a tag. A tag is 'O' or like 'B-PER', with a class of at most {LONGEST_CLASS} characters"
        )
    if match := re.fullmatch(r"([BIESLUMbieslum])[-_:. –‐‑−]+(\w.*)", tag):
        return f"is not a tag. Write {quoted(f'{match[1].upper()}-{match[2]}')}"
    if match := re.fullmatch(r"(\w.*)[-_]([BIESLUM])", tag):
        return f"has its prefix last. Write {quoted(f'{match[2]}-{match[1]}')}"
    if re.fullmatch(r"[BIESLUM]-", tag):
        return "has no class after its prefix. Add the class, as in 'B-PER'"
    if tag in classes or re.fullmatch(r"[A-Z][A-Z_]*(deriv|part)?", tag):
        return (
            f"has no B- or I- prefix. Write 'B-{tag}' on an entity's first token and 'I-{tag}' on the others"
        )
    return "is not a tag. Each token needs one, last in its row: 'O', or a prefix and a class such as 'B-PER'"
