"""CNEC's bracket form: one sentence per line, with entities as in `<P<pf Jan> <ps Novák>>`."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from nerscore.arrays import distinct
from nerscore.corpus.corpus import Corpus
from nerscore.corpus.parsed import NO_LEVEL, ParsedFile
from nerscore.files.losses import mark_up, one_word
from nerscore.files.options import ReadOptions
from nerscore.limits import MOST_DEPTH, TOO_DEEP
from nerscore.problems import MOST_PROBLEMS, Problem, Refusal
from nerscore.schemes.builtin import SCHEMES
from nerscore.spans import Spans
from nerscore.strings import PADDING, Strings
from nerscore.text import Text

_OPEN, _CLOSE, _NEWLINE = b"<>\n"
_NOT_STRUCTURE = bytes(byte for byte in range(256) if byte not in b"<>\n")
_LITERAL = "A literal < or > is written &lt; or &gt;"


def read(data: bytes, options: ReadOptions) -> ParsedFile:
    data = data.replace("\xa0".encode(), b" ")
    _check_brackets(data, options.name)
    buffer = b"".join([b"\n", data, b"\n", PADDING])
    raw = np.frombuffer(buffer, np.uint8)[: -len(PADDING)]
    # With a newline in front, the number of newlines before an offset is its line.
    newlines = np.flatnonzero(raw == _NEWLINE)
    is_cut = (raw == _OPEN) | (raw == _CLOSE)
    brackets = np.flatnonzero(is_cut)
    opens = raw[brackets] == _OPEN
    for separator in b" \t\n":
        is_cut |= raw == separator
    depth = np.cumsum(np.where(opens, 1, -1), dtype=np.int8)
    edges = np.flatnonzero(is_cut[1:] != is_cut[:-1]).astype(np.int32) + 1
    words = Strings(buffer, edges[::2], edges[1::2])
    is_label = raw.take(words.start - 1) == _OPEN
    tokens = words.take(~is_label)
    line_starts = tokens.start.searchsorted(newlines.astype(np.int32))
    token_lines = np.repeat(np.arange(1, len(newlines), dtype=np.int32), np.diff(line_starts))
    offset = tokens.start.searchsorted(brackets.astype(np.int32))
    # At one depth, brackets alternate: each opening one is followed by its own closing one.
    pairs = (depth - opens).argsort(kind="stable").reshape(-1, 2)
    pairs = pairs[pairs[:, 0].argsort()]
    start, end = offset[pairs[:, 0]], offset[pairs[:, 1]]
    if (start == end).any():
        message = (
            f"an entity has no tokens. Write its label, a space and its words, as in '<pf Jan>'. {_LITERAL}"
        )
        lines = distinct(newlines.searchsorted(brackets[pairs[start == end, 0]]))[:MOST_PROBLEMS]
        raise Refusal(Problem(options.name, line, message) for line in lines.tolist())
    classes, label = words.take(is_label).coded()
    text = Text(distinct(line_starts), _unescape(tokens), token_lines)
    spans = Spans.of(classes, start, end, label, NO_LEVEL)
    layout = "CNEC brackets, a sentence per line" if len(spans) else "a sentence per line, without entities"
    return ParsedFile(options.name, text, spans=spans, scheme=SCHEMES["cnec2"], layout=layout)


def write(corpus: Corpus, tokens: list[str]) -> Iterator[str]:
    words = [token.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;") for token in tokens]
    for sentence in mark_up(corpus, words, lambda name: f"<{one_word(name)} ", ">"):
        yield re.sub(r"(<[^ <>]+) (?=<)", r"\1", sentence) + "\n"


def _check_brackets(data: bytes, name: str) -> None:
    """Each entity needs a label, and must end within its line."""
    bare = f"a '<' has no label after it. Write an entity as '<pf Jan>'. {_LITERAL}"
    # Each pass takes away the innermost entities. This costs no arrays, so the depth limit is cheap.
    left = data.translate(None, _NOT_STRUCTURE)
    for _ in range(MOST_DEPTH):
        left = left.replace(b"<>", b"")
    faults = {line: bare for line, _ in _matches(rb"<(?![^ \t\n<>]).*", data)}
    for line, rest in _matches(rb"[<>]+", left):
        if b"<>" in rest or rest.count(b"<") > MOST_DEPTH:
            faults[line] = TOO_DEEP
        elif rest.startswith(b">"):
            faults.setdefault(
                line, f"a '>' closes no entity. Remove it, or add its '<' and label. {_LITERAL}"
            )
        else:
            faults.setdefault(line, f"an entity does not end in its line. Add its '>'. {_LITERAL}")
    if faults:
        raise Refusal(Problem(name, line, message) for line, message in faults.items())


def _matches(pattern: bytes, data: bytes) -> Iterator[tuple[int, bytes]]:
    """The first few matches, each after its line's number."""
    line, position = 1, 0
    for match in islice(re.finditer(pattern, data), MOST_PROBLEMS):
        line += data.count(b"\n", position, match.start())
        position = match.start()
        yield line, match[0]


def _unescape(tokens: Strings) -> Strings:
    if b"&" not in tokens.buffer:
        return tokens
    # The ampersand goes last, so that '&amp;lt;' is decoded once.
    return Strings.from_joined(
        tokens.joined().replace(b"&lt;", b"<").replace(b"&gt;", b">").replace(b"&amp;", b"&")
    )
