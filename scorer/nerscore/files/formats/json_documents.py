"""JSON with raw text, as doccano and Prodigy write it: an object per document, with character offsets."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from nerscore.corpus.corpus import Corpus
from nerscore.corpus.parsed import ParsedFile
from nerscore.files.documents import ParsedDocument, ParsedEntity, documents_of, parse_documents
from nerscore.files.formats.json_records import (
    PREDICTION,
    BadRecord,
    Record,
    classes_of,
    convert_records,
    either_key,
    fragments_of,
    id_of,
    json_line,
    named_key,
    span_object,
    whole_text,
)
from nerscore.files.options import ReadOptions
from nerscore.problems import counted, listed, quoted, refusal

ENTITY_KEYS = ("spans", "entities", "label", "labels", "ents")
_NO_ENTITIES = ("tokens", "sentences", "sents", "relations")
_SHAPE = (
    'Write an entity as {"start": 0, "end": 4, "label": "PER"} or as [0, 4, "PER"], '
    "with no quotes or decimal point in its offsets"
)


def read(records: Iterable[tuple[int, Record]], options: ReadOptions) -> ParsedFile:
    reader = _Reader(options)

    def documents() -> Iterator[ParsedDocument]:
        yield from convert_records(records, reader.document, options.name)
        if options.role != "text" and not reader.key and not reader.has_empty_list:
            keys = listed([str(options.column)] if options.column is not None else ENTITY_KEYS[:3])
            message = f"no object has a list of entities under {keys}"
            raise refusal(
                options.name, None, f"{message}. Add it, or name its key with --{options.role}-column"
            )

    parsed = parse_documents(documents(), options, "jsonl")
    key = f", entities under {quoted(reader.key)}" if reader.key else ""
    parsed.layout = f"JSON: {parsed.layout}{key}"
    if reader.unaccepted and options.role == "gold":
        parsed.warn(
            f'"answer" is not "accept" in {counted(reader.unaccepted, "document")}, read all the same'
        )
    return parsed


def write(corpus: Corpus) -> bytes:
    return "".join(
        json_line({"id": name, "text": text, "spans": [span_object(*entity) for entity in entities]})
        for name, text, entities in documents_of(corpus)
    ).encode()


def write_text(corpus: Corpus) -> bytes:
    documents = corpus.text.documents().items()
    return "".join(json_line({"id": name, "text": text}) for name, text in documents).encode()


def entities_of(values: list[Any]) -> list[ParsedEntity]:
    entities: list[ParsedEntity] = []
    for value in values:
        fragments, classes = fragments_of(value), classes_of(value)
        if not fragments or not classes:
            shown = quoted(json.dumps(value, ensure_ascii=False))
            raise BadRecord(f"{shown} is not an entity with whole offsets and a class's name. {_SHAPE}")
        quote = value.get("text") if isinstance(value, dict) else None
        entities += [(fragments, name, quote if isinstance(quote, str) else None, None) for name in classes]
    return entities


class _Reader:
    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.named = named_key(options)
        # The key that the entities were found under. Prodigy leaves it out where there are none.
        self.key = ""
        self.has_empty_list = False
        self.unaccepted = 0

    def document(self, record: Record, line: int) -> ParsedDocument:
        text = record.get("text")
        if text is not None and not isinstance(text, str):
            raise BadRecord('"text" is not a string. Write the whole document as one')
        self.unaccepted += record.get("answer", "accept") != "accept"
        entities = [] if self.options.role == "text" else entities_of(self._entities(record))
        return ParsedDocument(
            id_of(record), text and whole_text(text, '"text"'), entities, self.options.name, line
        )

    def _entities(self, record: Record) -> list[Any]:
        is_named = self.options.column is not None or self.named in record
        keys = [key for key in ([self.named] if is_named else ENTITY_KEYS) if record.get(key) is not None]
        lists = [key for key in keys if isinstance(record[key], list)]
        # "label" may also hold the categories of the whole document.
        lists = [key for key in lists if _holds_offsets(record[key]) or not record[key]] or lists
        if keys and not lists:
            raise BadRecord(f"{quoted(keys[0])} is not a list of entities. {_SHAPE}")
        key = self.key if self.key in lists else next(filter(record.get, lists), "")
        values: list[Any] = record[key] if key else []
        if not is_named and (rival := self._rival(record, values, lists)):
            if read := key or self.key or next(iter(lists), ""):
                raise either_key(rival, read, self.options)
            raise BadRecord(f"the entities are under {quoted(rival)}. Name that key with --run-column")
        if key and self.key and key != self.key:
            raise either_key(key, self.key, self.options)
        self.key = self.key or key
        self.has_empty_list |= bool(lists)
        return values

    def _rival(self, record: Record, values: list[Any], lists: list[str]) -> str | None:
        """A key with other entities, which could as well be meant."""
        for key in record if self.options.role == "run" else lists:
            other = record[key]
            if other == values or key in _NO_ENTITIES:
                continue
            # An empty prediction differs from the gold beside it too. Scores are no entities.
            is_answer = isinstance(other, list) and not any(isinstance(each, float) for each in other[:1])
            is_answer |= isinstance(other, dict) or (isinstance(other, str) and "</" in other)
            if _holds_offsets(other) or (is_answer and PREDICTION.search(key)):
                return key
        return None


def _holds_offsets(values: object) -> bool:
    return isinstance(values, list) and bool(values and fragments_of(values[0]) and classes_of(values[0]))
