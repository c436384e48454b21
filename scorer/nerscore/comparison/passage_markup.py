"""A passage as HTML: a column for each piece, with the gold's lanes above it and the run's below."""

import re
from collections.abc import Sequence
from html import escape
from itertools import dropwhile

from nerscore.comparison.passages import Mark, Passage, Piece
from nerscore.comparison.search import Hits
from nerscore.comparison.writing_direction import add_joiners, by_direction
from nerscore.findings.errors import ERROR_KINDS

_MORE = '<span class="more"><b>…</b></span>'
# A label's bold capitals are about as wide as so many letters of the text each.
_LABEL_WIDTH = 1.7


def passage_html(passage: Passage, run_name: str, hits: Hits | None = None) -> str:
    """All text is escaped, and the pieces that the `hits` of a search touch are highlighted."""
    main, stretches = by_direction(passage.pieces)
    columns = [_MORE] if passage.is_cut[0] else []
    for direction, pieces in stretches:
        texts = ["", *(piece.text for piece in pieces), ""]
        html = "".join(
            _column(passage, piece, add_joiners(*texts[i : i + 3]) if passage.is_raw else piece.text, hits)
            for i, piece in enumerate(pieces)
        )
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


def _column(passage: Passage, piece: Piece, text: str, hits: Hits | None) -> str:
    text = escape(re.sub(r"\r\n?|\n", "↵", text))
    if hits and hits.touch(piece.start, piece.end):
        text = re.sub(r"\S.*\S|\S", r"<mark>\g<0></mark>", text)
    above, below = _bars(passage, passage.gold, piece, "gold"), _bars(passage, passage.run, piece, "run")
    return (
        f"<span>{''.join(above)}<b>{text}{'' if passage.is_raw else ' '}</b>{''.join(reversed(below))}</span>"
    )


def _lanes_near(lanes: Sequence[Sequence[Mark]], position: int) -> list[int]:
    """The lanes of the marks that overlap each other around a position. Others would only lift these away."""
    used: set[int] = set()
    reach = 0
    for start, end, lane in sorted((*mark.entity[:2], i) for i, marks in enumerate(lanes) for mark in marks):
        if start >= reach:
            if start > position:
                break
            used = set()
        used.add(lane)
        reach = max(reach, end)
    return sorted(used)


def _bars(passage: Passage, lanes: Sequence[Sequence[Mark]], piece: Piece, side: str) -> list[str]:
    """The piece's part of each lane, from the outermost lane that has a mark on it."""
    marks = [next((m for m in lane if m.entity.start <= piece.start < m.entity.end), None) for lane in lanes]
    if not any(marks):
        return []
    bars = []
    for mark in dropwhile(lambda mark: mark is None, (marks[i] for i in _lanes_near(lanes, piece.start))):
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
        if looks["first"] or piece.start == passage.pieces[0].start:
            label = f"{entity.name}, mixed" if entity.is_mixed else entity.name
            # In raw text a label that widened its piece would look like a space.
            room = min(end for _, end in entity.fragments if end > piece.start) - piece.start
            looks["roomy"] = passage.is_raw and room >= _LABEL_WIDTH * len(label)
        names = " ".join(name for name, applies in looks.items() if applies)
        bars.append(f'<i class="{names}" title="{ERROR_KINDS.get(kind, "Right")}">{escape(label)}</i>')
    return bars
