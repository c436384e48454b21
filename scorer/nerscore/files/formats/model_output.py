"""What language models write: a text with `<PER>Mira</PER>` in it, or lists of entity strings.

Neither has offsets, so it is refused as a run. `files/guessing.py` places it, for `nerscore convert`.
"""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from nerscore.files.formats.columns.rows import CONLLU_WIDTH
from nerscore.files.formats.json_records import BadRecord, classes_of, fragments_of, id_of
from nerscore.files.formats.sample import most, sample_lines
from nerscore.grammar import is_tag
from nerscore.problems import Problem, Refusal

# An opening or a closing tag, and its class.
TAG = re.compile(r"<(/?)([^\W\d_][\w.-]{0,99})>")
# Elements that are no entities: those of XML formats, and what models put around their answers.
WRAPPERS = ("doc", "sentence", "token", "ne", "s", "p", "text", "think", "answer", "output", "response")

_PAIR = re.compile(rf"<(?!(?:{'|'.join(WRAPPERS)})>)([^\W\d_][\w.-]{{0,99}})>[^<>]{{1,2000}}</\1>")
_ANSWER_KEY = re.compile("pred|output|response|answer|completion|generat|tagged|annotated", re.IGNORECASE)
_LIST_KEYS = ("entities", "spans", "label", "labels", "ents", "mentions")
_WORDS_KEYS = ("text", "entity", "mention", "name", "word", "span", "string", "value")


class ModelOutput(Refusal):
    """A run that `nerscore convert --against` can place."""


class Answer(NamedTuple):
    """What was written for one document or sentence."""

    id: str | None
    # The text with tags in it, or each entity's words and class, which is empty if it has none.
    content: str | list[tuple[str, str]]


def refuse_model_output(data: bytes, name: str, key: str | None = None) -> None:
    """Raises ModelOutput if the file is such."""
    contents = [answer.content for answer in answers(data, key)]
    if any(isinstance(content, str) and _PAIR.search(content) for content in contents):
        kind = "the entities are marked inside the text, as in '<PER>Mira</PER>'"
    elif any(isinstance(content, list) and content for content in contents):
        kind = "the entities are strings without offsets"
    else:
        return
    fix = "Placing them is a guess, so do that first: nerscore convert RUN OUT --to jsonl --against TEXT"
    raise ModelOutput([Problem(name, None, f"{kind}. {fix}")])


def answers(data: bytes, key: str | None = None) -> list[Answer]:
    """One for each JSON value, or one for a plain text. None at all for a file with offsets or with tags."""
    values = _json_values(data)
    if values is None:
        is_other = has_tags(data) or re.match(rb"\s*<(\?xml|treex_document)", data)
        return [] if is_other else [Answer(None, data.decode(errors="replace"))]
    if len(values) == 1 and isinstance(values[0], list) and not _strings(values[0]):
        values = values[0]
    try:
        return [_answer(value, key) for value in values]
    except (BadRecord, RecursionError):
        return []


def has_tags(data: bytes) -> bool:
    """Whether most lines have a tag in a column of its own."""
    return most(_has_tag, [line for line in sample_lines(data) if not line.startswith("#")])


def _has_tag(line: str) -> bool:
    """Between tabs it may stand anywhere, and CoNLL-U may leave it out. Otherwise it is near the end."""
    fields, words = line.split("\t"), re.findall(r'[^\s,;"]+', line)
    if any(map(is_tag, fields[1:])) or (len(fields) == CONLLU_WIDTH and fields[0].isdecimal()):
        return True
    return len(words) < 12 and any(map(is_tag, words[1:][-3:]))


def _json_values(data: bytes) -> list[Any] | None:
    data = _without_fence(data.decode(errors="replace")).encode()
    if data.lstrip()[:1] not in (b"[", b"{"):
        return None
    for pieces in (filter(bytes.strip, data.split(b"\n")), [data]):
        with suppress(ValueError, RecursionError):
            return list(map(json.loads, pieces))
    return [] if re.match(rb'[\s\[]*\{\s*"', data) else None


def _answer(value: Any, key: str | None) -> Answer:
    if not isinstance(value, dict):
        return Answer(None, _content(value))
    if key is None and any(_has_offsets_or_tags(value.get(each)) for each in (*_LIST_KEYS, "ner_tags")):
        raise BadRecord
    keys = [key] if key else [*filter(_ANSWER_KEY.search, value), *_LIST_KEYS, "text"]
    by_class = {name: words for name, words in value.items() if name.isupper()}
    # A prediction comes first even if it is empty, or the gold beside it would take its place.
    present = (value[each] for each in keys if isinstance(value.get(each), str | list | dict))
    chosen = next(present, by_class)
    return Answer(id_of(value), _content(by_class if by_class and chosen is value.get("text") else chosen))


def _content(value: Any) -> str | list[tuple[str, str]]:
    if not isinstance(value, str):
        return _strings(value)
    # The model's own words may be JSON.
    with suppress(ValueError):
        inner = json.loads(_without_fence(value))
        if isinstance(inner, list | dict):
            return _strings(inner)
    return value


def _without_fence(text: str) -> str:
    """Models put their JSON in a Markdown code block."""
    return re.sub(r"\A```\w*|```\Z", "", text.strip())


def _has_offsets_or_tags(values: Any) -> bool:
    first = values[0] if isinstance(values, list) and values else None
    return bool(fragments_of(first)) or type(first) is int or (isinstance(first, str) and is_tag(first))


def _strings(value: Any) -> list[tuple[str, str]]:
    """From {"PER": ["Mira"]}, [{"text": "Mira", "label": "PER"}], [["Mira", "PER"]] or ["Mira"]."""
    if isinstance(value, dict):
        if "entities" in value:
            return _strings(value["entities"])
        lists = {name: each for name, each in value.items() if isinstance(each, list)}
        return [(words, name) for name, each in lists.items() for words, _ in _strings(each)]
    found = []
    for entity in value if isinstance(value, list) else ():
        match entity:
            case str(words) if not is_tag(words):
                found.append((words, ""))
            case [str(words), str(name)] if not is_tag(name):
                found.append((words, name))
            case dict() if not fragments_of(entity) and not any(key in entity for key in _LIST_KEYS[:2]):
                spelt = [entity[key] for key in _WORDS_KEYS if isinstance(entity.get(key), str)]
                found += [(words, name) for words in spelt[:1] for name in classes_of(entity)]
    return found
