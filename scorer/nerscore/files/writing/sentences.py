"""Writers of the formats that have a sentence per line."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from html import escape
from itertools import pairwise

from nerscore.corpus.corpus import Corpus
from nerscore.files.formats.jsonl import TAG_KEYS
from nerscore.files.writing.columns import tag_columns
from nerscore.files.writing.losses import fitted_spans, one_word

_escaped = partial(escape, quote=False)


def brackets(corpus: Corpus, tokens: list[str]) -> Iterator[str]:
    for sentence in _marked_up(corpus, list(map(_escaped, tokens)), lambda name: f"<{one_word(name)} ", ">"):
        yield re.sub(r"(<[^ <>]+) (?=<)", r"\1", sentence) + "\n"


def cnec_xml(corpus: Corpus, tokens: list[str]) -> Iterator[str]:
    yield "<doc>\n"
    for sentence in _marked_up(
        corpus, list(map(_escaped, tokens)), lambda name: _ne(one_word(name)), "</ne>"
    ):
        yield f"{sentence}\n"
    yield "</doc>\n"


def nametag_xml(corpus: Corpus, tokens: list[str]) -> Iterator[str]:
    words = [f"<token>{_escaped(token)}</token>" for token in tokens]
    return (f"<sentence>{sentence}</sentence>\n" for sentence in _marked_up(corpus, words, _ne, "</ne>"))


def json_lines(corpus: Corpus, tokens: list[str]) -> Iterator[str]:
    nested = corpus.scheme.is_cnec
    lists = dict(
        zip(("tokens", *TAG_KEYS), [tokens, *([] if nested else tag_columns(corpus, "jsonl"))], strict=False)
    )
    spans = fitted_spans(corpus, "jsonl")
    entities, firsts = list(spans), spans.start.searchsorted(corpus.sentence_starts).tolist()
    for sentence, (start, end) in enumerate(pairwise(corpus.sentence_starts.tolist())):
        record: dict[str, object] = {key: values[start:end] for key, values in lists.items()}
        if nested:
            record["spans"] = [
                {"start": first - start, "end": past - start, "label": name}
                for first, past, name, _ in entities[firsts[sentence] : firsts[sentence + 1]]
            ]
        yield json.dumps(record, ensure_ascii=False) + "\n"


def _marked_up(
    corpus: Corpus, words: list[str], opening: Callable[[str], str], closing: str
) -> Iterator[str]:
    """Each sentence with its entities opened and closed around their words."""
    for start, end, name, _ in reversed(list(fitted_spans(corpus, "brackets"))):
        words[start] = opening(name) + words[start]
        words[end - 1] += closing
    return (" ".join(words[start:end]) for start, end in pairwise(corpus.sentence_starts.tolist()))


def _ne(name: str) -> str:
    return f'<ne type="{escape(name)}">'
