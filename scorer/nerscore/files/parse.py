"""Parsing a file, or a corpus that was read before."""

import os
import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from nerscore.corpus.corpus import Corpus
from nerscore.corpus.parsed import ParsedFile
from nerscore.corpus.tags import Tags
from nerscore.files.decoding import as_utf8
from nerscore.files.format_table import FORMATS, TABLE, load
from nerscore.files.options import ReadOptions
from nerscore.files.recognition import recognise_format
from nerscore.files.source import Source, gunzip_members, is_folder, open_source, unwrap
from nerscore.limits import ANY_FILE, MARKS, Budget, run_budget
from nerscore.problems import Refusal, quoted, refusal
from nerscore.spans import iob2_names
from nerscore.text import Text

# If a language model tagged a text, its tags show within this many bytes.
_OPENING = 200_000
# Roughly, with the space. Counting the words of raw text would cost more than reading a run.
_CHARACTERS_PER_WORD = 4
_JSON = ("jsonl", "label-studio")
_XML = ("cnec-xml", "nametag-xml")


def parse_file(source: Source, encoding: str | None, options: ReadOptions) -> ParsedFile:
    name = options.name
    if options.format is not None and options.format not in FORMATS:
        raise refusal(
            name, None, f"there is no format {quoted(options.format)}. Name one of {', '.join(FORMATS)}"
        )
    budget = _budget(options.against)
    content = open_source(source, name, budget)
    # What only some files need is imported for those, which keeps the command's start short.
    if isinstance(content, bytes):
        if not isinstance(source, bytes) and os.fspath(source).endswith(".ann"):
            from nerscore.files.formats.brat import read_beside_text

            return read_beside_text(os.fspath(source), content, encoding, options)
        # Under the same name, so that a file with CRLF or in another encoding is not held twice.
        content = _decode(content, encoding, options)
        return _require_tokens(_parse_utf8(content, options))
    if len(content) == 1 and not is_folder(source) and options.format != "brat":
        [(path, data)] = content.items()
        if not path.lower().endswith(".ann"):
            return _require_tokens(_parse_bytes(data, encoding, options))
    from nerscore.files import folders

    content = gunzip_members(content, name, budget)
    _check_marks(content.values(), name, budget)
    annotations = [data for path, data in content.items() if path.lower().endswith(".ann")]
    _check_marks(annotations, name, budget, TABLE["brat"].cost)
    return _require_tokens(folders.read(content, encoding, options, _parse_bytes))


def _parse_bytes(
    data: bytes, encoding: str | None, options: ReadOptions, format: str | None = None
) -> ParsedFile:
    return _parse_utf8(_decode(data, encoding, options), options, format)


def _decode(data: bytes, encoding: str | None, options: ReadOptions) -> bytes:
    unpacked = unwrap(data, options.name, _budget(options.against))
    return as_utf8(unpacked, options.name, encoding, f"--{options.role}-encoding")


def _parse_utf8(data: bytes, options: ReadOptions, format: str | None = None) -> ParsedFile:
    name, budget = options.name, _budget(options.against)
    if (not data or data.isspace()) and options.format != "nametag-vertical":
        raise refusal(name, None, "the file is empty. Check that it is the right one, and that it was saved")
    format = options.format or format or _format_by_opening(data) or recognise_format(data, options)
    _check_marks([data], name, budget, TABLE[format].cost)
    is_suspect = options.role == "run" and _may_be_model_output(data, format, options)
    # JSON may hold markup in its text, and XML's readers refuse any but their own. So these are read first.
    is_read_first = format in (*_JSON, *_XML)
    if is_suspect and not is_read_first:
        _refuse_model_output(data, options)
    try:
        parsed: ParsedFile = load(TABLE[format].reader)(data, options)
    except Refusal:
        if is_suspect and is_read_first:
            _refuse_model_output(data, options)
        raise
    if not parsed.text.format:
        parsed.text = replace(parsed.text, format=format)
    parsed.layout = parsed.layout or TABLE[format].title
    return parsed


def _may_be_model_output(data: bytes, format: str, options: ReadOptions) -> bool:
    return format in _JSON or (not options.format and (b"</" in data[:_OPENING] or data.startswith(b"[")))


def _refuse_model_output(data: bytes, options: ReadOptions) -> None:
    from nerscore.files.formats.model_output import refuse_model_output

    refuse_model_output(data, options.name, None if options.column is None else str(options.column))


def _format_by_opening(data: bytes) -> str | None:
    return next((name for name, each in TABLE.items() if each.opening and re.match(each.opening, data)), None)


def reparse(corpus: Corpus, name: str) -> ParsedFile:
    """A corpus as if its file had just been parsed, to be read under another scheme or another text."""
    if corpus.tags is None:
        return ParsedFile(
            name, corpus.text, spans=corpus.written, warnings=list(corpus.warnings), layout=corpus.layout
        )
    names = iob2_names(corpus.classes)[1:]
    tags = [Tags(names, np.flatnonzero(codes), codes[codes > 0] - 1) for codes in corpus.tags]
    return ParsedFile(name, corpus.text, tags, layout=corpus.layout)


def _budget(gold: Text | None) -> Budget:
    if gold is None:
        return ANY_FILE
    tokens = gold.size // _CHARACTERS_PER_WORD if gold.is_raw else gold.size
    return run_budget(tokens, len(gold.document_marks))


def _check_marks(files: Collection[bytes], name: str, budget: Budget, cost: int = 1) -> None:
    if budget.marks is None or sum(map(len, files)) <= (limit := budget.marks // cost):
        return
    marks = sum(len(data) - len(data.translate(None, MARKS)) for data in files)
    if marks > limit:
        cause = f"it has {marks:,} line ends, separators and brackets"
        raise refusal(
            name, None, f"{cause}, and the limit{budget.scope} is {limit:,}. Label exactly the test file"
        )


def _require_tokens(parsed: ParsedFile) -> ParsedFile:
    if parsed.text.size:
        return parsed
    raise (
        Refusal(parsed.problems)
        if parsed.problems
        else refusal(parsed.name, None, "there are no tokens in it")
    )
