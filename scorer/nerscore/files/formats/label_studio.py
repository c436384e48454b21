"""Label Studio's JSON export: an array of tasks, each with its `data` and its annotations or predictions."""

import json
import re
from collections.abc import Sequence
from typing import Any

from nerscore.corpus.corpus import Corpus
from nerscore.corpus.parsed import ParsedFile
from nerscore.files.documents import ParsedDocument, ParsedEntity, documents_of, parse_documents
from nerscore.files.formats.json_documents import entities_of
from nerscore.files.formats.json_records import (
    BadRecord,
    Record,
    convert_records,
    id_of,
    read_records,
    whole_text,
)
from nerscore.files.options import ReadOptions
from nerscore.problems import counted, listed, quoted, refusal

_KEYS = ("annotations", "predictions")


def read(data: bytes, options: ReadOptions) -> ParsedFile:
    key = _key(data, options)
    undone = []

    def document(task: Record, line: int) -> ParsedDocument:
        if not isinstance(fields := task.get("data", {}), dict):
            raise BadRecord('"data" is not an object. Export the project as JSON')
        # Label Studio numbers the tasks anew in each project, so an id in the data comes first.
        name = id_of(fields) or id_of(task)
        entities = [] if options.role == "text" else _entities(task, key)
        if entities is None:
            undone.append(name or f"line {line}")
        return ParsedDocument(name, _text(fields), entities or [], options.name, line)

    tasks = convert_records(read_records(data, options.name), document, options.name)
    parsed = parse_documents(tasks, options, "label-studio")
    parsed.layout = f"Label Studio: {parsed.layout}"
    if options.role != "text":
        parsed.layout += f", entities under {quoted(key)}"
    if len(undone) == len(parsed.text.document_ids):
        raise refusal(options.name, None, f"no task has {key}. Export the project as JSON once it has them")
    if undone:
        parsed.warn(
            f"there are no {key}, and so no entities, in {counted(len(undone), 'task')}: {listed(undone)}"
        )
    return parsed


def write(corpus: Corpus) -> bytes:
    tasks = []
    for name, text, entities in documents_of(corpus):
        values = [
            {"start": start, "end": end, "text": text[start:end], "labels": [label]}
            for fragments, label in entities
            for start, end in fragments
        ]
        result = [
            {"from_name": "label", "to_name": "text", "type": "labels", "value": each} for each in values
        ]
        tasks.append({"data": {"id": name, "text": text}, "annotations": [{"result": result}]})
    return _array(tasks)


def write_text(corpus: Corpus, columns: Sequence[int]) -> bytes:
    return _array([{"data": {"id": name, "text": text}} for name, text in corpus.text.documents().items()])


def _array(tasks: Sequence[Record]) -> bytes:
    return ("[\n" + ",\n".join(json.dumps(task, ensure_ascii=False) for task in tasks) + "\n]\n").encode()


def _key(data: bytes, options: ReadOptions) -> str:
    """Chosen for the whole file, so that the gold never stands in for a missing prediction."""
    if options.column is not None:
        if options.column not in _KEYS:
            raise refusal(
                options.name, None, f"--{options.role}-column can only be one of {listed(_KEYS)} here"
            )
        return str(options.column)
    has_predictions = options.role == "run" and re.search(rb'"predictions"\s*:\s*\[\s*[^\s\]]', data)
    return "predictions" if has_predictions else "annotations"


def _text(fields: Record) -> str | None:
    keys = [key for key, value in fields.items() if isinstance(value, str) and key != "id"]
    if "text" not in keys and len(keys) > 1:
        raise BadRecord(f'any of {listed(keys)} could be the text. Call it "text"')
    return whole_text(fields["text" if "text" in keys else keys[0]], "the text") if keys else None


def _entities(task: Record, key: str) -> list[ParsedEntity] | None:
    """None if nobody has done the task."""
    versions = [version for version in _objects(task.get(key), key) if not version.get("was_cancelled")]
    versions = [version for version in versions if version.get("ground_truth")] or versions
    found = []
    for version in versions:
        results = _objects(version.get("result"), "result")
        found.append(
            entities_of([each.get("value") for each in results if each.get("type", "labels") == "labels"])
        )
    if len({frozenset((*entity[0], entity[1]) for entity in entities) for entities in found}) > 1:
        raise BadRecord(
            f"the task has {len(found)} {key} that differ. Keep one of them, or mark it as the ground truth"
        )
    return found[0] if found else None


def _objects(values: Any, key: str) -> list[Record]:
    if not isinstance(values or [], list) or not all(isinstance(value, dict) for value in values or []):
        option = ". To read the annotations, name them with --run-column" if key == "predictions" else ""
        raise BadRecord(f'"{key}" is not a list of objects. Export the project as JSON, in full{option}')
    return list(values or [])
