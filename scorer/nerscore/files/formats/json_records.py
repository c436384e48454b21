"""What the JSON formats share: a file's objects one by one, and the keys of an entity."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import BytesIO
from typing import Any, TypeVar

from nerscore.files.options import ReadOptions
from nerscore.problems import MOST_PROBLEMS, Problem, Refusal, quoted, refusal
from nerscore.spans import Stretch

Record = dict[str, Any]
Item = TypeVar("Item")

PREDICTION = re.compile("pred(?!icate)|output|hypothes|guess", re.IGNORECASE)
SHAPE = 'Write one object per line, such as {"tokens": ["Jan", "sings"], "ner_tags": ["B-PER", "O"]}'
_OFFSET_KEYS = (
    ("start", "end"),
    ("start_offset", "end_offset"),
    ("start_char", "end_char"),
    ("begin", "end"),
)
_CLASS_KEYS = ("label", "labels", "type", "class", "entity_group", "entity_type", "category", "tag")
_ID_KEYS = ("id", "doc_id", "document_id")
# Bytes decoded at once. A large file as one string would take up to four times its size in fresh memory.
_BLOCK = 1 << 18


class BadRecord(Exception):
    """The cause and the fix for one object."""


def read_records(data: bytes, name: str) -> Iterator[tuple[int, Any]]:
    """Each value of JSON Lines or of a JSON array, after its line. A line that is no JSON is a BadRecord."""
    if re.match(rb"\s*(\[\s*(?![\s\[\"\d])|\{\s*\n)", data):
        yield from _spread_over_lines(data, name)
        return
    for line, raw in enumerate(BytesIO(data), 1):
        if not raw.isspace():
            try:
                yield line, json.loads(raw.decode())
            except (ValueError, RecursionError) as error:
                yield line, BadRecord(f"the line is not JSON ({_reason(error)}). {SHAPE}")


def convert_records(
    values: Iterable[tuple[int, Any]], convert: Callable[[Record, int], Item], name: str
) -> Iterator[Item]:
    """What `convert` makes of each object and its line. The faults of all are refused together."""
    problems = []
    for line, value in values:
        try:
            if isinstance(value, BadRecord):
                raise value
            if not isinstance(value, dict):
                raise BadRecord(f"the line is not a JSON object. {SHAPE}")
            item = convert(value, line)
        except BadRecord as fault:
            problems.append(Problem(name, line, str(fault)))
            if len(problems) == MOST_PROBLEMS:
                break
        if not problems:
            yield item
    if problems:
        raise Refusal(problems)


def named_key(options: ReadOptions) -> str:
    """The key of the labels that an option or else the scheme names, or nothing."""
    column = options.column if options.column is not None else options.scheme and options.scheme.column
    return "" if column is None else str(column)


def either_key(other: str, read: str, options: ReadOptions) -> BadRecord:
    return BadRecord(
        f"the line has different labels under {quoted(other)} beside {quoted(read)}, and either could be the "
        f"{options.role}. Name the key with --{options.role}-column or in the upload's column field, "
        "or remove the other"
    )


def id_of(record: Record) -> str | None:
    value = next((record[key] for key in _ID_KEYS if record.get(key) is not None), None)
    if value is not None and type(value) not in (str, int):
        raise BadRecord(f"the id {quoted(json.dumps(value))} is neither a string nor a whole number")
    return None if value is None else whole_text(str(value), "the id")


def whole_text(text: str, what: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise BadRecord(f"{what} holds half of a surrogate pair. Write the whole character") from None
    if "\0" in text:
        raise BadRecord(f"{what} holds a NUL character. Put a space in its place")
    return text


def fragments_of(entity: object) -> list[Stretch] | None:
    """The offsets of an object or a list such as [0, 4, "PER"]; None unless they are whole numbers."""
    start = end = None
    if isinstance(entity, list) and len(entity) > 1:
        start, end = entity[:2]
    elif isinstance(entity, dict):
        if listed := entity.get("fragments"):
            parts = [fragments_of(part) for part in listed] if isinstance(listed, list) else [None]
            return [each for part in parts for each in part or ()] if all(parts) else None
        for start_key, end_key in _OFFSET_KEYS:
            if start_key in entity:
                start, end = entity[start_key], entity.get(end_key)
                break
    return [(start, end)] if type(start) is int and type(end) is int else None


def classes_of(entity: object) -> list[str]:
    """The classes of an object or a list such as [0, 4, "PER"]. Label Studio allows several."""
    value = None
    if isinstance(entity, list) and len(entity) > 2:
        value = entity[2]
    elif isinstance(entity, dict):
        for key in _CLASS_KEYS:
            if (value := entity.get(key)) is not None:
                break
    if isinstance(value, str):
        return [value]
    return value if isinstance(value, list) and all(isinstance(name, str) for name in value) else []


def span_object(fragments: Sequence[Stretch], label: str) -> Record:
    span: Record = {"start": fragments[0][0], "end": fragments[-1][1], "label": label}
    if len(fragments) > 1:
        span["fragments"] = fragments
    return span


def json_line(record: Record) -> str:
    return json.dumps(record, ensure_ascii=False) + "\n"


def _spread_over_lines(data: bytes, name: str) -> Iterator[tuple[int, Any]]:
    """The values of an array, or indented objects. They are decoded singly, which saves memory."""
    decode, between = json.JSONDecoder().raw_decode, re.compile(r"\s*,?\s*")
    start, last = _bounds_of_values(data, name)
    line, text = 1 + data.count(b"\n", 0, start), ""
    while start < last:
        # A block ends in '}', so it cuts no character or number. It grows while one value does not fit.
        stop = data.find(b"}", start + max(_BLOCK, len(text)), last) + 1 or last
        text, start = text + data[start:stop].decode(), stop
        position = 0
        while (gap := between.match(text, position)) and gap.end() < len(text):
            first_line = line + text.count("\n", position, gap.end())
            try:
                value, end = decode(text, gap.end())
            except (ValueError, RecursionError) as error:
                if stop < last:
                    break  # the value may go on in the next block
                line = first_line + text.count("\n", gap.end(), getattr(error, "pos", 0))
                message = f"the file is not JSON here ({_reason(error)}). Write it with a JSON library"
                raise refusal(name, line, message) from None
            yield first_line, value
            line, position = first_line + text.count("\n", gap.end(), end), end
        text = text[position:]


def _bounds_of_values(data: bytes, name: str) -> tuple[int, int]:
    """Where the values start and end: within the brackets of an array, or else at the file's ends."""
    if not (opening := re.match(rb"\s*\[", data)):
        return 0, len(data)
    last = data.rfind(b"]")
    if data[last + 1 :].decode().strip():
        raise refusal(name, None, "the JSON array does not end in ']'. The file may be cut short")
    return opening.end(), last


def _reason(error: Exception) -> str:
    return error.msg if isinstance(error, json.JSONDecodeError) else "too large or too deeply nested"
