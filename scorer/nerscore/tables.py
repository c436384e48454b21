"""A table of figures, rendered for a terminal, Markdown, CSV or LaTeX. Its text stays text in each."""

import re
from collections.abc import Callable, Mapping, Sequence
from io import StringIO
from typing import NamedTuple
from unicodedata import combining, east_asian_width, normalize

from nerscore.problems import visible

# None is a figure that does not apply.
Cell = str | int | float | None


class Table(NamedTuple):
    """A column without text is aligned right. Renderers leave the title to their caller."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    decimals: int = 2


def render(table: Table, style: str) -> str:
    """The table in one of STYLES, ending in a newline."""
    return STYLES[style](table)


def _show_invisible(text: str) -> str:
    # Czech and French names often hold no-break spaces, which are no cause for an escape.
    return visible(re.sub(r"[\xa0\u2000-\u200a\u202f\u3000]", " ", text))


def _without_controls(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: visible(match[0]), text)


def markdown_text(text: str) -> str:
    # An underscore inside a word is no markup, and classes are full of them.
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", _show_invisible(text))


def latex_text(text: str) -> str:
    r"""Text for any LaTeX. Letters that T1 fonts lack become `\unicodetext{LETTERS}{CODE POINTS}`.

    A document that has fonts for them prints the first, and any other the second: see `latex_definitions`.
    """
    parts = re.split(_BEYOND_LATIN, _show_invisible(normalize("NFC", text)))
    parts[::2] = ("".join(_LATEX.get(c, c) for c in part).replace("--", "-{}-{}") for part in parts[::2])
    parts[1::2] = (rf"\unicodetext{{{part}}}{{{code_points(part)}}}" for part in parts[1::2])
    return "".join(parts)


def latex_definitions(latex: str) -> str:
    """The line that must come before this result of `latex_text`, if it needs one."""
    definition = r"\providecommand{\unicodetext}[2]{#2}% With fonts for these letters, change #2 to #1."
    return f"{definition}\n" if "\\unicodetext{" in latex else ""


def code_points(text: str) -> str:
    """Such as "[U+6771][U+4EAC]", for characters that a font lacks."""
    return "".join(c if c == " " else f"[U+{ord(c):04X}]" for c in text)


# Words from the right stay together, so that they keep their order.
_RIGHT_TO_LEFT = r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+"
_NOT_IN_T1 = r"[^\0-žȘșȚț–—‘’‚“”„†‡•…€−≤≥]|[ĦħĸĿŀŉŦŧ]"
# Not compiled here: that is slow with such ranges, and every command imports this module.
_BEYOND_LATIN = f"({_RIGHT_TO_LEFT}(?: {_RIGHT_TO_LEFT})*|(?:(?!{_RIGHT_TO_LEFT})(?:{_NOT_IN_T1}))+)"
_LATEX = {
    **{character: "\\" + character for character in "#$%&_{}"},
    # After a row's end, [ and * would be read as its arguments; the others form ligatures.
    **{character: "{" + character + "}" for character in "[]*"},
    **{character: character + "{}" for character in ",'"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "−": "$-$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
}


def _cells(table: Table, escape: Callable[[str], str], missing: str, grouping: str = "") -> list[list[str]]:
    def written(cell: Cell) -> str:
        if cell is None:
            return missing
        if isinstance(cell, str):
            return escape(cell)
        return f"{cell:.{table.decimals}f}" if isinstance(cell, float) else format(cell, grouping)

    return [[written(cell) for cell in row] for row in (table.columns, *table.rows)]


def _right_aligned(table: Table) -> list[bool]:
    return [not any(isinstance(row[i], str) for row in table.rows) for i in range(len(table.columns))]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def _pad(table: Table, rows: list[list[str]], least: int = 0) -> list[list[str]]:
    widths = [max(least, *map(_width, column)) for column in zip(*rows, strict=True)]
    shapes = list(zip(widths, _right_aligned(table), strict=True))

    def padded(cell: str, width: int, right: bool) -> str:
        gap = " " * (width - _width(cell))
        return gap + cell if right else cell + gap

    return [[padded(cell, *shape) for cell, shape in zip(row, shapes, strict=True)] for row in rows]


def _text(table: Table) -> str:
    head, *body = _pad(table, _cells(table, _show_invisible, "-", ","))
    rule = ["-" * _width(cell) for cell in head]
    return "".join("  ".join(row).rstrip() + "\n" for row in (head, rule, *body))


def _markdown(table: Table) -> str:
    head, *body = _pad(table, _cells(table, markdown_text, "–", ","), least=3)
    rule = [
        "-" * (_width(cell) - 1) + (":" if right else "-")
        for cell, right in zip(head, _right_aligned(table), strict=True)
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *body))


def _csv_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, so such a cell gets an apostrophe."""
    text = _without_controls(text)
    if text.startswith(tuple("=+-@|%")) and not re.fullmatch(r"-[0-9,.]+", text):
        return "'" + text.replace("|", "\\|")  # a bar would call another program, by DDE
    return text


def _csv(table: Table) -> str:
    import csv

    output = StringIO()
    csv.writer(output, lineterminator="\n").writerows(_cells(table, _csv_text, ""))
    return output.getvalue()


def _latex(table: Table) -> str:
    head, *body = (" & ".join(row) + r" \\" for row in _pad(table, _cells(table, latex_text, "--", ",")))
    columns = "".join("r" if right else "l" for right in _right_aligned(table))
    lines = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", head, r"\midrule", *body, r"\bottomrule"]
    tabular = "\n".join([*lines, r"\end{tabular}", ""])
    return latex_definitions(tabular) + tabular


STYLES: Mapping[str, Callable[[Table], str]] = {
    "text": _text,
    "markdown": _markdown,
    "csv": _csv,
    "latex": _latex,
}
