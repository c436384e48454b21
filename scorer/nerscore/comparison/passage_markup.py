"""A passage as HTML: a column for each piece, with the gold's lanes above it and the run's below."""

import re
from collections.abc import Sequence
from html import escape
from itertools import dropwhile, groupby
from unicodedata import bidirectional

from nerscore.comparison.passages import Mark, Passage, Piece
from nerscore.comparison.search import Hits
from nerscore.findings.errors import ERROR_KINDS

_DIRECTIONS = {"L": "ltr", "R": "rtl", "AL": "rtl"}
_MORE = '<span class="more"><b>…</b></span>'


def passage_html(passage: Passage, run_name: str, hits: Hits | None = None) -> str:
    """All text is escaped, and the pieces that the `hits` of a search touch are highlighted."""
    main, directions = _directions(passage.pieces)
    columns = [_MORE] if passage.is_cut[0] else []
    for direction, group in groupby(zip(directions, passage.pieces, strict=True), lambda pair: pair[0]):
        html = "".join(_column(passage, piece, hits) for _, piece in group)
        columns.append(html if direction == main else f'<bdi dir="{direction}">{html}</bdi>')
    if passage.is_cut[1]:
        columns.append(_MORE)
    faults = "".join(
        f'<li><span class="kind">{ERROR_KINDS[fault.kind]}</span>'
        + "".join(
            f"<span><small>{escape(side)}</small> <bdi>{escape(entity)}</bdi></span>"
            for side, entity in (("gold", fault.gold), (run_name, fault.run))
            if entity
        )
        + "</li>"
        for fault in passage.faults
    )
    words = f'<p class="words{" raw" if passage.is_raw else ""}" dir="{main}">{"".join(columns)}</p>'
    return f'<div class="passage">{words}<ul class="faults">{faults}</ul></div>'


def _directions(pieces: Sequence[Piece]) -> tuple[str, list[str]]:
    """The direction of most pieces, and that of each. A browser orders text by itself, but not columns.

    A piece without letters goes against the main direction only between two pieces that do.
    """
    own = [next(filter(None, (_DIRECTIONS.get(bidirectional(c)) for c in each.text)), "") for each in pieces]
    main = "rtl" if own.count("rtl") > own.count("ltr") else "ltr"
    directions = [direction or main for direction in own]
    previous = None
    for position, direction in enumerate(own):
        if direction and previous is not None and own[previous] == direction:
            directions[previous:position] = [direction] * (position - previous)
        previous = position if direction else previous
    return main, directions


def _column(passage: Passage, piece: Piece, hits: Hits | None) -> str:
    text = escape(re.sub(r"\r\n?|\n", "↵", piece.text) if passage.is_raw else f"{piece.text} ")
    if hits and hits.touch(piece.start, piece.end):
        text = f"<mark>{text}</mark>"
    above, below = _bars(passage, passage.gold, piece, "gold"), _bars(passage, passage.run, piece, "run")
    return f"<span>{''.join(above)}<b>{text}</b>{''.join(reversed(below))}</span>"


def _bars(passage: Passage, lanes: Sequence[Sequence[Mark]], piece: Piece, side: str) -> list[str]:
    """The piece's part of each lane, from the outermost lane that has a mark on it."""
    marks = [next((m for m in lane if m.entity.start <= piece.start < m.entity.end), None) for lane in lanes]
    bars = []
    for mark in dropwhile(lambda mark: mark is None, marks):
        if mark is None:
            bars.append(f'<i class="{side}"></i>')
            continue
        entity, kind = mark
        looks = {
            side: True,
            "wrong" if kind else "right": True,
            "first": piece.start == entity.start,
            "last": piece.end == entity.end,
            "gap": any(start <= piece.start < end for start, end in entity.gaps),
        }
        label = ""
        if looks["first"] or piece is passage.pieces[0]:
            label = f"{entity.name}, mixed" if entity.is_mixed else entity.name
            # In raw text a label that widened its piece would look like a space.
            looks["roomy"] = passage.is_raw and entity.end - piece.start >= len(label)
        names = " ".join(name for name, applies in looks.items() if applies)
        bars.append(f'<i class="{names}" title="{ERROR_KINDS.get(kind, "Right")}">{escape(label)}</i>')
    return bars
