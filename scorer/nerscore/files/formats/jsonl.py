"""JSON Lines: a sentence per line, with `tokens` and either `ner_tags` or `spans`."""

import json
import re
from array import array
from dataclasses import replace
from io import BytesIO
from typing import Any

import numpy as np

from nerscore.arrays import Ints, distinct, offsets
from nerscore.corpus.parsed import NO_LEVEL, ParsedFile
from nerscore.corpus.tags import Tags
from nerscore.files.formats.layout import DOCSTART
from nerscore.files.options import ReadOptions
from nerscore.grammar import cleaned
from nerscore.metrics.views import LEVELS
from nerscore.problems import MOST_PROBLEMS, Problem, Refusal, counted, listed, quoted, refusal
from nerscore.schemes.builtin import GERMEVAL
from nerscore.spans import Spans
from nerscore.strings import Strings
from nerscore.text import Text

TAG_KEYS = ("ner_tags", "nested_ner_tags")
_SHAPE = 'Write one object per line, such as {"tokens": ["Jan", "sings"], "ner_tags": ["B-PER", "O"]}'
_PREDICTION = re.compile("pred(?!icate)|output|hypothes|guess", re.IGNORECASE)
# Levels given by name are kept apart from numbered ones until it is known where those start.
_NAMED = 1000


class _BadLine(Exception):
    pass


def read(data: bytes, options: ReadOptions) -> ParsedFile:
    if re.match(rb"\s*\[", data):
        raise refusal(options.name, None, f"the file is one JSON array, not JSON Lines. {_SHAPE}")
    reader = _Reader(options)
    problems: list[Problem] = []
    for line, raw in enumerate(BytesIO(data), 1):
        try:
            if not raw.isspace():
                reader.add(_parsed(raw), line)
        except _BadLine as fault:
            problems.append(Problem(options.name, line, str(fault)))
            if len(problems) == MOST_PROBLEMS:
                break
    if problems:
        raise Refusal(problems)
    return reader.parsed()


def _parsed(raw: bytes) -> dict[str, Any]:
    try:
        record = json.loads(raw.decode())
    except (ValueError, RecursionError) as error:
        reason = error.msg if isinstance(error, json.JSONDecodeError) else "too large or too deeply nested"
        raise _BadLine(f"the line is not JSON ({reason}). {_SHAPE}") from None
    if not isinstance(record, dict):
        raise _BadLine(f"the line is not a JSON object. {_SHAPE}")
    return record


class _Reader:
    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        # The keys that are read, which every line must share with the first.
        self.keys: list[str] | None = None
        self.strings = {key: bytearray() for key in ("tokens", *TAG_KEYS)}
        self.lengths, self.lines, self.marks, self.spans = array("q"), array("i"), array("q"), array("q")
        self.labels: dict[str, int] = {}
        self.token_count = 0

    def add(self, record: dict[str, Any], line: int) -> None:
        if record.get("tokens") == [DOCSTART]:
            self.marks.append(self.token_count)
            return
        keys = self._keys(record)
        lists = {key: record[key] for key in keys if key != "spans"}
        joined = {key: _joined(key, values) for key, values in lists.items()}
        length = len(lists[keys[0]])
        for key, values in lists.items():
            if len(values) != length:
                sizes = f'"{keys[0]}" has {counted(length, "item")} and "{key}" has {len(values):,}'
                raise _BadLine(f"{sizes}. Give each token exactly one tag")
            self.strings[key] += joined[key]
        if "spans" in keys:
            self._add_spans(record["spans"], length)
        self.lengths.append(length)
        self.lines.append(line)
        self.token_count += length

    def parsed(self) -> ParsedFile:
        keys, lengths = self.keys or [], np.array(self.lengths, np.int64)
        strings = {key: Strings.from_joined(bytes(self.strings[key])) for key in keys if key != "spans"}
        lines = np.repeat(np.array(self.lines, np.int32), lengths)
        text = Text(distinct(offsets(lengths)), strings.get("tokens"), lines, np.array(self.marks, np.int64))
        parsed = ParsedFile(
            self.options.name, text, [Tags.from_strings(strings[key]) for key in TAG_KEYS if key in keys]
        )
        scheme = self.options.scheme
        if len(parsed.tags) == 2 and scheme and not scheme.has_levels and len(parsed.tags.pop().at):
            parsed.warn(f'"nested_ner_tags" is not read, because the {scheme.name} scheme has no inner level')
        if "spans" in keys:
            spans = Spans.of(self.labels, *np.array(self.spans, np.int64).reshape(-1, 4).T)
            parsed.spans = replace(spans, level=self._levels(parsed, spans.level))
            if (spans.level >= _NAMED).any():
                parsed.scheme = GERMEVAL
        return parsed

    def _keys(self, record: dict[str, Any]) -> list[str]:
        labels = (
            [key for key in TAG_KEYS if key in record]
            if "ner_tags" in record
            else ["spans"] * ("spans" in record)
        )
        keys = ["tokens"] * ("tokens" in record) + labels
        if self.options.role == "text":
            keys = ["tokens"] * ("tokens" in record)
        elif not labels:
            raise _BadLine(
                f'the line has neither "ner_tags" nor "spans", only {listed(record) or "{}"}. {_SHAPE}'
            )
        if keys[:1] in ([], ["spans"]):
            raise _BadLine(f'the line has no "tokens". {_SHAPE}')
        if self.options.role == "run" and (guesses := _other_predictions(record, keys)):
            raise _BadLine(
                f'the line has {quoted(guesses[0])} beside "{labels[0]}", and either could be the run. '
                f'Put the prediction in "{labels[0]}" and remove the other'
            )
        self.keys = self.keys or keys
        if keys != self.keys:
            raise _BadLine(
                f"the line has {listed(keys)}, but the first has {listed(self.keys)}. Give all the same"
            )
        return keys

    def _add_spans(self, spans: object, length: int) -> None:
        if not isinstance(spans, list):
            raise _BadLine('"spans" is not a list. Write [] for a sentence without entities')
        for span in spans:
            start, end, label, level = (
                span.get(key) if isinstance(span, dict) else None
                for key in ("start", "end", "label", "level")
            )
            if type(start) is not int or type(end) is not int or not isinstance(label, str):
                raise _BadLine(
                    f'{quoted(json.dumps(span))} is not like {{"start": 0, "end": 2, "label": "PER"}}'
                )
            if not 0 <= start < end <= length:
                raise _BadLine(
                    f"the span from {start} to {end} does not fit a sentence of {counted(length, 'token')}. "
                    'Offsets count tokens from 0, not characters, and "end" is the first token after the span'
                )
            code = self.labels.setdefault(cleaned(label), len(self.labels))
            self.spans.extend((self.token_count + start, self.token_count + end, code, _level(level)))

    def _levels(self, parsed: ParsedFile, levels: Ints) -> Ints:
        """Numbered levels may count from 0 or from 1."""
        numbered = (levels >= 0) & (levels < _NAMED)
        given = levels[numbered]
        from_one = len(given) > 0 and given.min() > 0 and (given.max() > 1 or numbered.all())
        scheme = self.options.scheme
        if from_one and given.max() == 1 and scheme and scheme.has_levels:
            parsed.warn('every span has level 1, which is read as outer. Write "outer" or "inner" to be sure')
        return np.where(levels >= _NAMED, levels - _NAMED, levels - (numbered & from_one))


def _other_predictions(record: dict[str, Any], keys: list[str]) -> list[str]:
    """Keys such as "predictions" that hold other labels than those that are read. Scores are no labels."""
    return [
        key
        for key, values in record.items()
        if key not in keys
        and _PREDICTION.search(key)
        and isinstance(values, list)
        and any(isinstance(value, str | int | dict) for value in values)
        and all(values != record[read] for read in keys)
    ]


def _level(level: object) -> int:
    if level is None:
        return NO_LEVEL
    if level in LEVELS:
        return _NAMED + LEVELS.index(str(level))
    if type(level) is not int or not 0 <= level < _NAMED:
        raise _BadLine(
            f'the level {quoted(json.dumps(level))} is not known. Write "outer" or "inner", or leave it out'
        )
    return level


def _joined(key: str, values: object) -> bytes:
    if not isinstance(values, list):
        raise _BadLine(f'"{key}" is not a list. {_SHAPE}')
    try:
        joined = "\0".join([*values, ""]).encode()
    except TypeError:
        value = json.dumps(next(value for value in values if not isinstance(value, str)))
        fix = (
            "Write every token in quotes"
            if key == "tokens"
            else 'Turn label ids into tags such as "O" and "B-PER"'
        )
        raise _BadLine(f'"{key}" holds {quoted(value)}, which is not a string. {fix}') from None
    except UnicodeEncodeError:
        raise _BadLine(f'"{key}" holds half of a surrogate pair. Write the whole character') from None
    if joined.count(0) != len(values):
        raise _BadLine(f'"{key}" holds a NUL character. Remove it')
    return joined
