"""What to tell someone whose tag is not one, or whose class the scheme lacks."""

import re
from collections.abc import Sequence

from nerscore.grammar import SCORE, UNNAMED, is_plain_tag, is_tag
from nerscore.limits import LONGEST_CLASS
from nerscore.problems import nearest, quoted

_LONGEST_TAG = 4 * LONGEST_CLASS


def why_malformed(tag: str, classes: Sequence[str]) -> str:
    if not tag:
        return "the tag is empty. Write 'O' for a token outside every entity"
    return f"{quoted(tag)} {_fault(tag, classes)}"


def why_unknown(name: str, classes: Sequence[str], scheme: str) -> str:
    meant = nearest(name, classes) or ("OTH" if name == "MISC" and "OTH" in classes else None)
    subject = "a tag without a class" if name == UNNAMED else f"the class {quoted(name)}"
    guess = f" Did you mean {quoted(meant)}?" if meant else ""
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
        return "is a number, not a tag. Remove any column of scores, or name the tag's column"
    if (score := SCORE.search(tag[:_LONGEST_TAG])) and is_tag(bare := tag[: score.start()].rstrip("|")):
        return f"has a probability after its tag. Write {quoted(bare)}, and any score in another column"
    if len(parts := re.split("[,;/+#&] ?", tag[:_LONGEST_TAG])) > 1 and all(map(is_plain_tag, parts)):
        count = "two" if len(parts) == 2 else len(parts)
        return f"is {count} tags. Keep one or, where entities may nest, join them with '|', outermost first"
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
    if tag in classes or re.fullmatch(r"[A-Z][A-Z_]*(deriv|part)?|[^\W\d]{2,}(-[\w/]+)+", tag):
        return (
            f"has no B- or I- prefix. Write 'B-{tag}' on an entity's first token and 'I-{tag}' on the others"
        )
    return "is not a tag. Each token needs one: 'O', or a prefix and a class such as 'B-PER'"
