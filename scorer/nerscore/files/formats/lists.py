"""Lists of tag lists in memory, as seqeval takes them."""

from collections.abc import Iterable, Sequence
from typing import cast

from nerscore.arrays import distinct, offsets
from nerscore.corpus.parsed import ParsedFile
from nerscore.corpus.tags import Tags
from nerscore.problems import refusal
from nerscore.strings import Strings
from nerscore.text import Text

# A tag is a string, or one per level: ("B-ORG", "B-LOC") is the same as "B-ORG|B-LOC".
TagLists = Sequence[Sequence[str]] | Sequence[Sequence[Sequence[str]]]

_SHAPE = "expected a list of tags for each sentence, such as [['B-PER', 'O'], ['O']], with strings as tags"


def read(sentences: TagLists, name: str) -> ParsedFile:
    try:
        sentences = cast(TagLists, list(sentences))
        starts = distinct(offsets(list(map(len, sentences))))
        strings = _strings(sentences)
    except (TypeError, ValueError):
        raise refusal(name, None, _SHAPE) from None
    if any(issubclass(kind, str | dict) for kind in set(map(type, sentences))) or len(strings) != starts[-1]:
        raise refusal(name, None, _SHAPE)
    return ParsedFile(name, Text(starts), [Tags.from_strings(strings)])


def _strings(sentences: TagLists) -> Strings:
    try:
        return _joined(cast(Sequence[Sequence[str]], sentences))
    except TypeError:
        return _joined([tag if isinstance(tag, str) else "|".join(tag) for tag in tags] for tags in sentences)


def _joined(sentences: Iterable[Sequence[str]]) -> Strings:
    return Strings.from_joined("\0".join([*map("\0".join, filter(len, sentences)), ""]).encode())
