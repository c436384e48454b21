"""A draft from a file, from lists of tags, or from a corpus."""

import numpy as np

from nerscore.corpus import Corpus
from nerscore.formats import FORMATS, lists
from nerscore.formats.lists import TagLists
from nerscore.formats.recognition import recognised_format
from nerscore.formats.request import Request
from nerscore.labels.draft import Draft
from nerscore.labels.tags import Tags
from nerscore.limits import most_run_lines
from nerscore.problems import Refusal, counted, quoted, refusal
from nerscore.reading.decoding import as_utf8
from nerscore.reading.source import Source, unpacked
from nerscore.spans import iob2_names


def drafted(source: Source, encoding: str | None, request: Request) -> Draft:
    name = request.name
    if request.format is not None and request.format not in FORMATS:
        raise refusal(
            name, None, f"there is no format {quoted(request.format)}. Name one of {', '.join(FORMATS)}"
        )
    data = as_utf8(unpacked(source, name), name, encoding, f"--{request.role}-encoding")
    if (not data or data.isspace()) and request.format != "nametag-vertical":
        raise refusal(name, None, "the file is empty. Check that it is the right one, and that it was saved")
    if request.against is not None:
        _check_line_count(data, name, request.against.token_count)
    return _filled(_parsed(data, request.format or recognised_format(data, request), request))


def drafted_lists(sentences: TagLists, name: str) -> Draft:
    return _filled(lists.read(sentences, name))


def redrafted(corpus: Corpus, name: str) -> Draft:
    """A corpus as if its file had just been parsed, to be read under another scheme or another text."""
    if corpus.tags is None:
        return Draft(name, corpus.text, spans=corpus.written, warnings=list(corpus.warnings))
    names = iob2_names(corpus.classes)[1:]
    tags = [Tags(names, np.flatnonzero(codes), codes[codes > 0] - 1) for codes in corpus.tags]
    return Draft(name, corpus.text, tags)


def _check_line_count(data: bytes, name: str, gold_tokens: int) -> None:
    limit = most_run_lines(gold_tokens)
    if len(data) > limit and (lines := np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n"))) > limit:
        message = f"the run has {lines:,} lines for {counted(gold_tokens, 'gold token')}"
        raise refusal(name, None, f"{message}, and the limit is {limit:,}. Tag exactly the test file")


def _filled(draft: Draft) -> Draft:
    if draft.text.token_count:
        return draft
    raise (
        Refusal(draft.problems) if draft.problems else refusal(draft.name, None, "there are no tokens in it")
    )


def _parsed(data: bytes, format: str, request: Request) -> Draft:
    # Each reader is imported when it is needed, which keeps the command's start short.
    match format:
        case "brackets":
            from nerscore.formats.brackets import read
        case "cnec-xml":
            from nerscore.formats.xml import read_cnec as read
        case "nametag-xml":
            from nerscore.formats.xml import read_nametag as read
        case "nametag-vertical":
            from nerscore.formats.vertical import read
        case "jsonl":
            from nerscore.formats.jsonl import read
        case _:
            from nerscore.formats.columns import read
    return read(data, request)
