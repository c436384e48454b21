"""What a report or a paper kit holds."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nerscore.comparison.comparison import Comparison
from nerscore.comparison.exhibits import Exhibit
from nerscore.comparison.sections import USUAL_SECTIONS, chapters


class Chapter(NamedTuple):
    key: str
    title: str
    exhibits: Sequence[Exhibit]


class Document(NamedTuple):
    """No two of its exhibits may have the same key."""

    title: str
    # Lines that say where the figures come from.
    sources: Sequence[str]
    chapters: Sequence[Chapter]


def document_of(source: Comparison | Document, sections: Iterable[str] = USUAL_SECTIONS) -> Document:
    """These sections of a comparison. A document stays as it is."""
    if isinstance(source, Document):
        return source
    shown = [Chapter(each.key, each.title, exhibits) for each, exhibits in chapters(source, sections).items()]
    return Document(source.title, source.sources, shown)
