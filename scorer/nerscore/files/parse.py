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
from nerscore.files.recognition import recognised_format
from nerscore.files.source import Source, gunzipped, is_folder, opened, plain
from nerscore.limits import most_run_lines
from nerscore.problems import Refusal, counted, quoted, refusal
from nerscore.spans import iob2_names
from nerscore.text import Text


def parse_file(source: Source, encoding: str | None, options: ReadOptions) -> ParsedFile:
    name = options.name
    if options.format is not None and options.format not in FORMATS:
        raise refusal(
            name, None, f"there is no format {quoted(options.format)}. Name one of {', '.join(FORMATS)}"
        )
    # What only some files need is imported for those, which keeps the command's start short.
    content = opened(source, name)
    if isinstance(content, bytes):
        if not isinstance(source, bytes) and os.fspath(source).endswith(".ann"):
            from nerscore.files.formats.brat import read_beside_text

            return read_beside_text(os.fspath(source), content, encoding, options)
        return _filled(_parse_bytes(content, encoding, options))
    if len(content) == 1 and not is_folder(source) and options.format != "brat":
        [(path, data)] = content.items()
        if not path.lower().endswith(".ann"):
            return _filled(_parse_bytes(data, encoding, options))
    from nerscore.files import folders

    content = gunzipped(content, name)
    if options.against is not None:
        _check_line_count(content.values(), name, options.against)
    return _filled(folders.read(content, encoding, options, _parse_bytes))


def _parse_bytes(
    data: bytes, encoding: str | None, options: ReadOptions, format: str | None = None
) -> ParsedFile:
    name = options.name
    data = as_utf8(plain(data, name), name, encoding, f"--{options.role}-encoding")
    if (not data or data.isspace()) and options.format != "nametag-vertical":
        raise refusal(name, None, "the file is empty. Check that it is the right one, and that it was saved")
    if options.against is not None:
        _check_line_count([data], name, options.against)
    format = options.format or format or _format_by_opening(data) or recognised_format(data, options)
    # JSON may hold markup in its text, so it is asked only once its reader has failed.
    is_json = format in ("jsonl", "label-studio")
    if (
        options.role == "run"
        and not is_json
        and not options.format
        and (b"</" in data or data.startswith(b"["))
    ):
        _refuse_model_output(data, options)
    try:
        parsed: ParsedFile = load(TABLE[format].reader)(data, options)
    except Refusal:
        if options.role == "run" and is_json:
            _refuse_model_output(data, options)
        raise
    if not parsed.text.format:
        parsed.text = replace(parsed.text, format=format)
    parsed.layout = parsed.layout or TABLE[format].title
    return parsed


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


def _check_line_count(files: Collection[bytes], name: str, gold: Text) -> None:
    if sum(map(len, files)) <= most_run_lines(0):
        return
    lines = sum(int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n"))) for data in files)
    if lines > most_run_lines(0) and lines > (limit := most_run_lines(gold.token_count)):
        message = f"the run has {lines:,} lines for {counted(gold.token_count, 'gold token')}"
        raise refusal(name, None, f"{message}, and the limit is {limit:,}. Tag exactly the test file")


def _filled(parsed: ParsedFile) -> ParsedFile:
    if parsed.text.size:
        return parsed
    raise (
        Refusal(parsed.problems)
        if parsed.problems
        else refusal(parsed.name, None, "there are no tokens in it")
    )
