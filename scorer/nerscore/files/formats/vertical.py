"""NameTag's vertical output: a row per entity, with its token ids, class and text."""

import re
from array import array
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO

import numpy as np

from nerscore.arrays import Ints, ranges
from nerscore.corpus.corpus import Corpus
from nerscore.corpus.parsed import NO_LEVEL, ParsedFile
from nerscore.files.formats.columns.headings import is_header
from nerscore.files.formats.columns.separators import fields_of, without_quoting
from nerscore.files.formats.sample import sample_lines
from nerscore.files.losses import fit_spans
from nerscore.files.options import ReadOptions
from nerscore.files.token_diff import compare_tokens
from nerscore.grammar import clean_label
from nerscore.problems import MOST_PROBLEMS, Problem, Refusal, counted, quoted, refusal
from nerscore.spans import Spans
from nerscore.strings import Strings

_ROW = re.compile(r" *([0-9]{1,12}(?: *, *[0-9]{1,12})*) *\t([^\t]+)\t(.*)", re.DOTALL)
_IDS = "Ids count tokens from 1 through the whole file, and each sentence end takes one id too"


def read(data: bytes, options: ReadOptions) -> ParsedFile:
    gold = options.against
    if gold is None:
        message = "NameTag's vertical format lists entities without the text, so it can only be a run"
        raise refusal(options.name, None, f"{message}. Use it beside the gold or the test file")
    if gold.is_raw:
        message = "NameTag's vertical format counts the gold's tokens, and the gold is raw text"
        raise refusal(options.name, None, f"{message}. Write character offsets, or each token with its tag")
    numbers, texts, labels, problems = _rows(without_quoting(data, sample_lines(data), "tabs"), options)
    line, first_id, length, label = numbers.T
    sentence_ids = gold.sentence_starts + np.arange(gold.sentence_count + 1) + 1
    sentence = np.clip(sentence_ids.searchsorted(first_id, "right") - 1, 0, gold.sentence_count - 1)
    start = first_id - 1 - sentence
    outside = (first_id < 1) | (start + length > gold.sentence_starts[sentence + 1])
    for row in np.flatnonzero(outside)[:MOST_PROBLEMS].tolist():
        message = f"the ids from {first_id[row]} are not tokens of one sentence of the gold. {_IDS}"
        problems.append(Problem(options.name, int(line[row]), message))
    if problems:
        raise Refusal(problems)
    # A token's line is that of the last entity that starts at it.
    lines = np.zeros(gold.token_count, np.int32)
    lines[start] = line
    spans = Spans.of(labels, start, start + length, label, NO_LEVEL)
    parsed = ParsedFile(options.name, replace(gold, lines=lines), spans=spans)
    if gold.tokens is not None:
        _check_texts(parsed, texts, _texts_of(spans, gold.tokens), line)
    return parsed


def write(corpus: Corpus, tokens: list[str]) -> Iterator[str]:
    spans = fit_spans(corpus, "nametag-vertical")
    firsts = spans.start + corpus.text.sentences_of(spans.start) + 1
    for first, (start, end, name, _) in zip(firsts.tolist(), spans, strict=True):
        ids = ",".join(map(str, range(first, first + end - start)))
        yield f"{ids}\t{name}\t{' '.join(tokens[start:end])}\n"


def _rows(data: bytes, options: ReadOptions) -> tuple[Ints, Strings, dict[str, int], list[Problem]]:
    """Each row's line, first id, number of ids and label; the rows' texts; the labels; and the problems."""
    numbers, texts = array("q"), bytearray()
    labels: dict[str, int] = {}
    problems: list[Problem] = []
    for line, raw in enumerate(BytesIO(data), 1):
        if len(problems) == MOST_PROBLEMS:
            break
        if not raw.strip(b" \t\n") or raw.startswith(b"#"):
            continue
        row = raw.decode().removesuffix("\n")
        if not numbers and not row[0].isdigit() and is_header(fields_of(row, on_spaces=False)):
            continue
        if not (match := _ROW.fullmatch(row)):
            message = (
                f"{quoted(row)} is not an entity's row. Write ids, class and text with tabs between them"
            )
            problems.append(Problem(options.name, line, message))
            continue
        ids = [int(number) for number in match[1].split(",")]
        if ids != list(range(ids[0], ids[0] + len(ids))):
            message = (
                f"the ids {quoted(match[1])} are not consecutive. List every token of the entity, in order"
            )
            problems.append(Problem(options.name, line, message))
            continue
        numbers.extend((line, ids[0], len(ids), labels.setdefault(clean_label(match[2]), len(labels))))
        texts += match[3].strip(" \t").encode() + b"\0"
    return np.array(numbers, np.int64).reshape(-1, 4), Strings.from_joined(bytes(texts)), labels, problems


def _texts_of(spans: Spans, tokens: Strings) -> Strings:
    words = Strings.from_joined(tokens.take(ranges(spans.start, spans.end)).joined())
    past = np.cumsum(spans.end - spans.start)
    spaced = words.buffer.replace(b"\0", b" ")
    return Strings(spaced, words.start[past - (spans.end - spans.start)], words.end[past - 1])


def _check_texts(parsed: ParsedFile, texts: Strings, expected: Strings, lines: Ints) -> None:
    differences = compare_tokens(expected, texts)

    def told(row: int) -> str:
        return f"{quoted(texts[row])} where the gold has {quoted(expected[row])}"

    if 2 * len(differences.foreign) > len(texts) - len(differences.masked):
        row = int(differences.foreign[0])
        message = f"most rows' text is not the gold's at their ids: this row has {told(row)}. {_IDS}"
        raise refusal(parsed.name, int(lines[row]), message)
    if len(differences.altered):
        row = int(differences.altered[0])
        count = counted(len(differences.altered), "row")
        parsed.warn(f"the text of {count} differs from the gold's, first at line {lines[row]}: {told(row)}")
