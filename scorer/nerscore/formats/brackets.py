"""CNEC's bracket form: one sentence per line, with entities as in `<P<pf Jan> <ps Novák>>`."""

import numpy as np

from nerscore.arrays import Bools, Ints, among, distinct
from nerscore.formats.request import Request
from nerscore.labels.draft import NO_LEVEL, Draft
from nerscore.limits import MOST_DEPTH, TOO_DEEP
from nerscore.problems import MOST_PROBLEMS, Problem, Refusal, refusal
from nerscore.schemes.cnec import CNEC2
from nerscore.spans import Spans
from nerscore.strings import PADDING, Strings
from nerscore.text import Text

_OPEN, _CLOSE, _NEWLINE = b"<>\n"
_LITERAL = "A literal < or > is written &lt; or &gt;"


def read(data: bytes, request: Request) -> Draft:
    buffer = b"".join([b"\n", data.replace("\xa0".encode(), b" "), b"\n", PADDING])
    raw = np.frombuffer(buffer, np.uint8)[: -len(PADDING)]
    # With a newline in front, the number of newlines before an offset is its line.
    newlines = np.flatnonzero(raw == _NEWLINE)
    is_cut = (raw == _OPEN) | (raw == _CLOSE)
    brackets = np.flatnonzero(is_cut)
    opens = raw[brackets] == _OPEN
    for separator in b" \t\n":
        is_cut |= raw == separator
    lines = newlines.searchsorted(brackets)
    depth = _depths(request.name, lines, opens, labelled=~is_cut[brackets + 1])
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
        raise Refusal(_each(request.name, lines[pairs[start == end, 0]], message))
    classes, label = words.take(is_label).coded()
    text = Text(distinct(line_starts), _decoded(tokens), token_lines)
    return Draft(request.name, text, spans=Spans.of(classes, start, end, label, NO_LEVEL), scheme=CNEC2)


def _depths(name: str, lines: Ints, opens: Bools, labelled: Bools) -> Ints:
    """The number of open entities after each bracket. They must all close within their line."""
    steps = np.where(opens, 1, -1)
    depth = np.cumsum(steps)
    first, past = lines.searchsorted(lines), lines.searchsorted(lines, "right")
    depth -= (depth - steps)[first]
    bare = distinct(lines[opens & ~labelled])
    stray = distinct(lines[depth < 0])
    unclosed = distinct(lines[depth[past - 1] > 0])
    problems = [
        *_each(name, bare, f"a '<' has no label after it. Write an entity as '<pf Jan>'. {_LITERAL}"),
        *_each(
            name, stray, f"a '>' closes no entity. Remove it, or add the opening '<' and label. {_LITERAL}"
        ),
        *_each(
            name,
            unclosed[~among(unclosed, bare)],
            f"an entity does not end in its line. Add the '>'. {_LITERAL}",
        ),
    ]
    if problems:
        raise Refusal(problems)
    if (depth > MOST_DEPTH).any():
        raise refusal(name, int(lines[depth > MOST_DEPTH][0]), TOO_DEEP)
    return depth


def _each(name: str, lines: Ints, message: str) -> list[Problem]:
    return [Problem(name, line, message) for line in distinct(lines)[:MOST_PROBLEMS].tolist()]


def _decoded(tokens: Strings) -> Strings:
    if b"&" not in tokens.buffer:
        return tokens
    # The ampersand goes last, so that '&amp;lt;' is decoded once.
    return Strings.from_joined(
        tokens.joined().replace(b"&lt;", b"<").replace(b"&gt;", b">").replace(b"&amp;", b"&")
    )
