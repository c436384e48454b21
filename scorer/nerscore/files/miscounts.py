"""Whether offsets fit a text, and the likely cause if they do not."""

from collections.abc import Callable, Sequence
from itertools import islice
from unicodedata import normalize

from nerscore.problems import quoted
from nerscore.spans import Stretch

BYTE_ORDER_MARK = "\ufeff"
# So many entities of a document are asked which way of counting fits them best.
_WITNESSES = 20

# What a writer may have done to the text before counting in it: how to tell of it, and how to do the same.
_CHANGES: dict[str, Callable[[str], str]] = {
    "without the byte order mark at its start, which counts too. Open it as utf-8, not utf-8-sig": (
        lambda text: text.removeprefix(BYTE_ORDER_MARK)
    ),
    'with each CRLF line end as one character, but it is two. Open it with newline=""': (
        lambda text: text.replace("\r\n", "\n")
    ),
    "without its byte order mark and with each CRLF as one character, but all of them count": (
        lambda text: text.removeprefix(BYTE_ORDER_MARK).replace("\r\n", "\n")
    ),
    "with CRLF line ends, but it has LF": lambda text: text.replace("\n", "\r\n"),
    "with a byte order mark at its start, but it has none": lambda text: BYTE_ORDER_MARK + text,
    "with its accents composed, but nothing is normalised": lambda text: normalize("NFC", text),
    "with its accents decomposed, but nothing is normalised": lambda text: normalize("NFD", text),
    "without the white space at its start, which counts too": str.lstrip,
}


def is_quote_of(quote: str | None, fragments: Sequence[Stretch], text: str) -> bool:
    """Whether the fragments lie in the text and hold the quote, if there is one."""
    if not all(0 <= start < end <= len(text) for start, end in fragments):
        return False
    return quote is None or _says(quote, " ".join(text[start:end] for start, end in fragments))


def why_misplaced(
    fragments: Sequence[Stretch],
    quote: str | None,
    text: str,
    entities: Sequence[tuple[Sequence[Stretch], str, str | None, object]],
) -> str:
    """What is wrong with an entity, with the likely cause. `entities` are all of its document."""
    place = "; ".join(f"{start} to {end}" for start, end in fragments)
    if is_quote_of(None, fragments, text):
        found = " ".join(text[start:end] for start, end in fragments)
        fault = f"the offsets {place} give {quoted(found)}, but the entity quotes {quoted(quote or '')}"
    else:
        fault = f"the offsets {place} are no stretch of a text of {len(text):,} characters"
    witnesses = list(islice(((each[0], each[2]) for each in entities if each[2]), _WITNESSES))
    votes = {
        cause: sum(_fits(read, *witness) for witness in witnesses)
        for cause, read in _other_counts(text).items()
        if quote and _fits(read, fragments, quote)
    }
    rule = "Offsets count the characters of the text as stored, from 0, and the end is exclusive"
    return f"{fault}. {max(votes, key=votes.__getitem__, default=rule)}"


def how_texts_differ(text: str, gold: str) -> str:
    for change, changed in _CHANGES.items():
        if changed(gold) == text:
            return f"it was read {change}"
    at = first_difference(text, gold)
    return f"at offset {at} it has {quoted(text[at : at + 20])} and the gold {quoted(gold[at : at + 20])}"


def first_difference(text: str, other: str) -> int:
    unequal = (at for at, (one, another) in enumerate(zip(text, other, strict=False)) if one != another)
    return next(unequal, min(len(text), len(other)))


def _says(quote: str, found: str) -> bool:
    """A line of a file cannot hold a line break, so tools write a space or \\n for it, or stop there."""
    words = normalize("NFC", quote).replace(BYTE_ORDER_MARK, "").split()
    found = normalize("NFC", found).replace(BYTE_ORDER_MARK, "")
    spellings = (found, found.replace("\n", "\\n"), found.strip().partition("\n")[0])
    return any(words == spelling.split() for spelling in spellings)


def _fits(read: Callable[[int, int], str], fragments: Sequence[Stretch], quote: str | None) -> bool:
    return quote == " ".join(read(start, end) for start, end in fragments)


def _other_counts(text: str) -> dict[str, Callable[[int, int], str]]:
    """For each wrong way to count, its message and what it finds between two offsets. The likelier lead."""

    def in_text(changed: str) -> Callable[[int, int], str]:
        return lambda start, end: changed[start:end]

    def in_units(encoding: str, size: int) -> Callable[[int, int], str]:
        data = text.encode(encoding)
        return lambda start, end: data[size * start : size * end].decode(encoding, "replace")

    return {
        "The end seems to be inclusive. Add 1 to it": lambda start, end: text[start : end + 1],
        "The offsets seem to count UTF-8 bytes. Count characters": in_units("utf-8", 1),
        "The offsets seem to count UTF-16 units, as JavaScript and Java do. Count code points": (
            in_units("utf-16-le", 2)
        ),
        "The offsets seem to count from 1. Count from 0": lambda start, end: text[start - 1 : end - 1],
        "The start seems to count from 1. Subtract 1 from it": lambda start, end: text[start - 1 : end],
        **{f"The text seems to be read {how}": in_text(change(text)) for how, change in _CHANGES.items()},
    }
