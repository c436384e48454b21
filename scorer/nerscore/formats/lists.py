"""Lists of tag lists in memory, as seqeval takes them."""

from collections.abc import Sequence
from itertools import chain

from nerscore.arrays import distinct, offsets
from nerscore.labels.draft import Draft
from nerscore.labels.tags import Tags
from nerscore.problems import refusal
from nerscore.strings import Strings
from nerscore.text import Text

# A tag is a string, or one per level: ("B-ORG", "B-LOC") is the same as "B-ORG|B-LOC".
TagLists = Sequence[Sequence[str]] | Sequence[Sequence[Sequence[str]]]


def read(sentences: TagLists, name: str) -> Draft:
    try:
        if any(isinstance(sentence, str) for sentence in sentences):
            raise TypeError
        lengths = [len(sentence) for sentence in sentences]
        strings = _strings(sentences)
    except (TypeError, ValueError):
        message = (
            "expected a list of tags for each sentence, such as [['B-PER', 'O'], ['O']], with strings as tags"
        )
        raise refusal(name, None, message) from None
    return Draft(name, Text(distinct(offsets(lengths))), [Tags.from_strings(strings)])


def _strings(sentences: TagLists) -> Strings:
    try:
        return Strings.from_list(chain.from_iterable(sentences))  # type: ignore[arg-type]
    except TypeError:
        return Strings.from_list(
            tag if isinstance(tag, str) else "|".join(tag) for s in sentences for tag in s
        )
