"""JSON with tokens: an object for each sentence, with its tokens and either their tags or spans."""

import json
import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from nerscore.arrays import Ints, distinct, offsets
from nerscore.corpus.corpus import Corpus
from nerscore.corpus.parsed import NO_LEVEL, ParsedFile
from nerscore.corpus.tags import Tags
from nerscore.files.formats.columns.separators import DOCSTART
from nerscore.files.formats.columns.writers import tag_columns
from nerscore.files.formats.json_records import (
    PREDICTION,
    SHAPE,
    BadRecord,
    Record,
    convert_records,
    either_key,
    fragments_of,
    json_line,
    named_key,
    span_object,
)
from nerscore.files.losses import fit_spans
from nerscore.files.options import ReadOptions
from nerscore.grammar import clean_label, is_tag
from nerscore.metrics.views import LEVELS
from nerscore.problems import counted, listed, quoted
from nerscore.schemes.builtin import SCHEMES
from nerscore.spans import Spans, Stretch, join_fragments
from nerscore.strings import Strings
from nerscore.text import Text

TOKEN_KEYS = ("tokens", "words")
# The first of these that an object has is read.
TAG_KEYS = ("ner_tags", "ner", "tags", "labels")
_INNER_TAGS = "nested_ner_tags"
# Tags under such a key are not entities.
_OTHER_LAYER = re.compile("chunk|pos(?![a-z])", re.IGNORECASE)
# Levels given by name are kept apart from numbered ones until it is known where those start.
_NAMED = 1000


def read(records: Iterable[tuple[int, Record]], options: ReadOptions) -> ParsedFile:
    reader = _Reader(options)
    for _ in convert_records(records, reader.add, options.name):
        pass
    return reader.parsed()


def write(corpus: Corpus, tokens: list[str]) -> Iterator[str]:
    lists = {"tokens": tokens}
    if not corpus.scheme.nests:
        lists |= zip((TAG_KEYS[0], _INNER_TAGS), tag_columns(corpus, "jsonl"), strict=False)
    spans = fit_spans(corpus, "jsonl")
    names, firsts = (
        [name for _, _, name, _ in spans],
        spans.start.searchsorted(corpus.sentence_starts).tolist(),
    )
    for sentence, (start, end) in enumerate(pairwise(corpus.sentence_starts.tolist())):
        record: Record = {key: values[start:end] for key, values in lists.items()}
        if corpus.scheme.nests:
            record["spans"] = [
                span_object(
                    [(left - start, right - start) for left, right in spans.fragments(span)], names[span]
                )
                for span in range(firsts[sentence], firsts[sentence + 1])
            ]
        yield json_line(record)


class _Reader:
    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.named = named_key(options)
        # The keys that are read, which every line must share with the first: the tokens' and the labels'.
        self.keys: list[str] = []
        self.strings: dict[str, bytearray] = {}
        self.lengths, self.lines, self.marks, self.spans = array("q"), array("i"), array("q"), array("q")
        self.gaps: list[tuple[Stretch, ...]] = []
        self.labels: dict[str, int] = {}
        self.token_count = 0

    def add(self, record: Record, line: int) -> None:
        if [DOCSTART] in map(record.get, TOKEN_KEYS):
            self.marks.append(self.token_count)
            return
        keys = self._keys(record)
        lists = {key: record[key] for key in keys if key != "spans"}
        joined = {key: _join(key, values) for key, values in lists.items()}
        length = len(lists[keys[0]])
        for key, values in lists.items():
            if len(values) != length:
                sizes = f'"{keys[0]}" has {counted(length, "item")} and "{key}" has {len(values):,}'
                raise BadRecord(f"{sizes}. Give each token exactly one tag")
            self.strings[key] += joined[key]
        if "spans" in keys:
            self._add_spans(record["spans"], length)
        self.lengths.append(length)
        self.lines.append(line)
        self.token_count += length

    def parsed(self) -> ParsedFile:
        lengths = np.array(self.lengths, np.int64)
        strings = {key: Strings.from_joined(bytes(joined)) for key, joined in self.strings.items()}
        tokens = next((strings.pop(key) for key in TOKEN_KEYS if key in strings), None)
        lines = np.repeat(np.array(self.lines, np.int32), lengths)
        text = Text(distinct(offsets(lengths)), tokens, lines, np.array(self.marks, np.int64))
        parsed = ParsedFile(self.options.name, text, list(map(Tags.from_strings, strings.values())))
        parsed.layout = f"JSON, an object per sentence, read from {listed(self.keys)}"
        scheme = self.options.scheme
        if len(parsed.tags) == 2 and scheme and not scheme.has_levels and len(parsed.tags.pop().at):
            parsed.warn(f'"{_INNER_TAGS}" is not read, because the {scheme.called} scheme has no inner level')
        if "spans" in self.keys:
            spans = Spans.of(self.labels, *np.array(self.spans, np.int64).reshape(-1, 4).T)
            parsed.spans = replace(spans.with_gaps(self.gaps), level=self._levels(parsed, spans.level))
            parsed.layout += ", with offsets in tokens"
            if (spans.level >= _NAMED).any():
                parsed.scheme = SCHEMES["germeval"]
        return parsed

    def _keys(self, record: Record) -> list[str]:
        tokens = [key for key in TOKEN_KEYS if key in record][:1]
        labels = [] if self.options.role == "text" else self._label_keys(record)
        keys = tokens + labels
        if keys in ([], ["spans"]):
            raise BadRecord(f'the line has no "tokens". {SHAPE}')
        if not self.keys:
            self.keys, self.strings = keys, {key: bytearray() for key in keys if key != "spans"}
        if keys != self.keys:
            raise BadRecord(
                f"the line has {listed(keys)}, but the first has {listed(self.keys)}. Give all the same"
            )
        if labels and self.options.column is None and labels[0] != self.named and len(record) > len(keys):
            self._refuse_rivals(record, labels[0])
        return keys

    def _label_keys(self, record: Record) -> list[str]:
        if self.options.column is not None or self.named in record:
            if self.named not in record:
                raise BadRecord(f"the line has no key {quoted(self.named)}, only {listed(record)}. Name one")
            return [self.named]
        if "ner_tags" in record:
            return [key for key in ("ner_tags", _INNER_TAGS) if key in record]
        present = [key for key in ("spans", *TAG_KEYS) if key in record]
        if not present:
            raise BadRecord(
                f'the line has neither "ner_tags" nor "spans", only {listed(record) or "{}"}. {SHAPE}, '
                f"or name the key with --{self.options.role}-column"
            )
        if self.keys and self.keys[-1] in present:
            return self.keys[-1:]
        # "tags" may also hold parts of speech.
        return [next((key for key in present if key == "spans" or _holds_tags(record[key])), present[0])]

    def _refuse_rivals(self, record: Record, read: str) -> None:
        """Refuses other labels that could as well be meant. Scores are no labels."""
        is_run = self.options.role == "run"
        for key, values in record.items():
            if (
                key in self.keys
                or key in TOKEN_KEYS
                or not isinstance(values, list)
                or values == record[read]
            ):
                continue
            if is_run and PREDICTION.search(key):
                is_rival = any(isinstance(value, str | int | dict) for value in values)
            elif is_run:
                is_rival = not _OTHER_LAYER.search(key) and key != _INNER_TAGS and _holds_tags(values)
            else:
                is_rival = read != "ner_tags" and key in TAG_KEYS and read != "spans" and _holds_tags(values)
            if is_rival:
                raise either_key(key, read, self.options)

    def _add_spans(self, spans: object, length: int) -> None:
        if not isinstance(spans, list):
            raise BadRecord('"spans" is not a list. Write [] for a sentence without entities')
        for span in spans:
            fragments = fragments_of(span) if isinstance(span, dict) else None
            if not fragments or not isinstance(label := span.get("label"), str):
                raise BadRecord(
                    f'{quoted(json.dumps(span))} is not like {{"start": 0, "end": 2, "label": "PER"}}'
                )
            for start, end in fragments:
                if not 0 <= start < end <= length:
                    raise BadRecord(
                        f"the span from {start} to {end} does not fit a sentence of "
                        f'{counted(length, "token")}. Offsets count tokens from 0, not characters, and "end" '
                        "is the first token after the span"
                    )
            first = self.token_count
            start, end, gaps = join_fragments([(first + start, first + end) for start, end in fragments])
            code = self.labels.setdefault(clean_label(label), len(self.labels))
            self.spans.extend((start, end, code, _level(span.get("level"))))
            self.gaps.append(gaps)

    def _levels(self, parsed: ParsedFile, levels: Ints) -> Ints:
        """Numbered levels may count from 0 or from 1."""
        numbered = (levels >= 0) & (levels < _NAMED)
        given = levels[numbered]
        from_one = len(given) > 0 and given.min() > 0 and (given.max() > 1 or numbered.all())
        scheme = self.options.scheme
        if from_one and given.max() == 1 and scheme and scheme.has_levels:
            parsed.warn('every span has level 1, which is read as outer. Write "outer" or "inner" to be sure')
        return np.where(levels >= _NAMED, levels - _NAMED, levels - (numbered & from_one))


def _holds_tags(values: Any) -> bool:
    return (
        isinstance(values, list)
        and bool(values)
        and all(isinstance(value, str) and is_tag(value) for value in values)
    )


def _level(level: object) -> int:
    if level is None:
        return NO_LEVEL
    if level in LEVELS:
        return _NAMED + LEVELS.index(str(level))
    if type(level) is not int or not 0 <= level < _NAMED:
        raise BadRecord(
            f'the level {quoted(json.dumps(level))} is not known. Write "outer" or "inner", or leave it out'
        )
    return level


def _join(key: str, values: object) -> bytes:
    if not isinstance(values, list):
        raise BadRecord(f'"{key}" is not a list. {SHAPE}')
    try:
        joined = "\0".join([*values, ""]).encode()
    except TypeError:
        value = json.dumps(next(value for value in values if not isinstance(value, str)))
        fix = (
            "Write every token in quotes"
            if key in TOKEN_KEYS
            else 'Turn label ids into tags such as "O" and "B-PER"'
        )
        raise BadRecord(f'"{key}" holds {quoted(value)}, which is not a string. {fix}') from None
    except UnicodeEncodeError:
        raise BadRecord(f'"{key}" holds half of a surrogate pair. Write the whole character') from None
    if joined.count(0) != len(values):
        raise BadRecord(f'"{key}" holds a NUL character. Remove it')
    return joined
