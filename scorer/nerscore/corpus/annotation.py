"""What a corpus holds. `Corpus` adds the methods that build and store it."""

from dataclasses import dataclass, field

from nerscore.arrays import Ints
from nerscore.schemes.scheme import Scheme
from nerscore.spans import Spans
from nerscore.text import Text


@dataclass(frozen=True, eq=False)
class Annotation:
    """A text and its entities, with what reading their file showed."""

    text: Text = field(repr=False)
    scheme: Scheme
    # The entities that are scored, and those that the file has: under CNEC, with other labels and duplicates.
    spans: Spans = field(repr=False)
    written: Spans = field(repr=False)
    # The tags of two levels as written, a row per level in the codes of `Spans.iob2`.
    tags: Ints | None = field(default=None, repr=False)
    # A CNEC run that has supertypes only.
    flat: bool = False
    warnings: tuple[str, ...] = ()
    # How its file was read, in one line: the format and, for columns, which of them.
    layout: str = ""
