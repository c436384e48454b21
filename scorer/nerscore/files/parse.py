"""Parsing a file, lists of tags, or a corpus that was read before."""

import numpy as np

from nerscore.corpus.corpus import Corpus
from nerscore.corpus.parsed import ParsedFile
from nerscore.corpus.tags import Tags
from nerscore.files.decoding import as_utf8
from nerscore.files.formats import FORMATS, lists
from nerscore.files.formats.lists import TagLists
from nerscore.files.options import ReadOptions
from nerscore.files.recognition import recognised_format
from nerscore.files.source import Source, unpacked
from nerscore.limits import most_run_lines
from nerscore.problems import Refusal, counted, quoted, refusal
from nerscore.spans import iob2_names


def parse_file(source: Source, encoding: str | None, options: ReadOptions) -> ParsedFile:
    name = options.name
    if options.format is not None and options.format not in FORMATS:
        raise refusal(
            name, None, f"there is no format {quoted(options.format)}. Name one of {', '.join(FORMATS)}"
        )
    data = as_utf8(unpacked(source, name), name, encoding, f"--{options.role}-encoding")
    if (not data or data.isspace()) and options.format != "nametag-vertical":
        raise refusal(name, None, "the file is empty. Check that it is the right one, and that it was saved")
    if options.against is not None:
        _check_line_count(data, name, options.against.token_count)
    return _filled(_parsed(data, options.format or recognised_format(data, options), options))


def parse_lists(sentences: TagLists, name: str) -> ParsedFile:
    return _filled(lists.read(sentences, name))


def reparse(corpus: Corpus, name: str) -> ParsedFile:
    """A corpus as if its file had just been parsed, to be read under another scheme or another text."""
    if corpus.tags is None:
        return ParsedFile(
            name, corpus.text, spans=corpus.written, warnings=list(corpus.warnings), layout=corpus.layout
        )
    names = iob2_names(corpus.classes)[1:]
    tags = [Tags(names, np.flatnonzero(codes), codes[codes > 0] - 1) for codes in corpus.tags]
    return ParsedFile(name, corpus.text, tags, layout=corpus.layout)


def _check_line_count(data: bytes, name: str, gold_tokens: int) -> None:
    limit = most_run_lines(gold_tokens)
    if len(data) > limit and (lines := np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n"))) > limit:
        message = f"the run has {lines:,} lines for {counted(gold_tokens, 'gold token')}"
        raise refusal(name, None, f"{message}, and the limit is {limit:,}. Tag exactly the test file")


def _filled(parsed: ParsedFile) -> ParsedFile:
    if parsed.text.token_count:
        return parsed
    raise (
        Refusal(parsed.problems)
        if parsed.problems
        else refusal(parsed.name, None, "there are no tokens in it")
    )


def _parsed(data: bytes, format: str, options: ReadOptions) -> ParsedFile:
    # Each reader is imported when it is needed, which keeps the command's start short.
    match format:
        case "brackets":
            from nerscore.files.formats.brackets import read
        case "cnec-xml":
            from nerscore.files.formats.xml import read_cnec as read
        case "nametag-xml":
            from nerscore.files.formats.xml import read_nametag as read
        case "nametag-vertical":
            from nerscore.files.formats.vertical import read
        case "jsonl":
            from nerscore.files.formats.jsonl import read
        case _:
            from nerscore.files.formats.columns import read
    return read(data, options)
