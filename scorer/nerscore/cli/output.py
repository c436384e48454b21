"""Tables go to standard output; warnings and errors go to standard error."""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from typing import TextIO

from nerscore.tables import STYLES, Table, latex_text, markdown_text, render

_COLOURS = {"error": "1;31", "warning": "1;33"}


def add_styles(parser: ArgumentParser) -> None:
    """Sets `style` to 'json' or one of the tables' styles."""
    group = parser.add_mutually_exclusive_group()
    for style, name in (("json", "JSON"), ("markdown", "Markdown"), ("csv", "CSV"), ("latex", "LaTeX")):
        group.add_argument(
            f"--{style}", dest="style", action="store_const", const=style, help=f"print {name}"
        )
    group.add_argument("--format", dest="style", choices=["json", *STYLES], help="the same choice, by name")
    parser.set_defaults(style="text")


def show(tables: Iterable[Table], style: str, notes: Iterable[str] = ()) -> None:
    """Titled tables, and then lines of plain text."""
    if style == "markdown":
        parts = [f"### {markdown_text(table.title)}\n\n{render(table, style)}" for table in tables]
        parts.append("".join(f"- {markdown_text(note)}\n" for note in notes))
    elif style == "latex":
        parts = [f"% {latex_text(table.title)}\n{render(table, style)}" for table in tables]
        parts.append("".join(f"% {note}\n" for note in notes))
    elif style == "csv":
        parts = [render(table, style) for table in tables]
    else:
        parts = [f"{_styled(table.title, '1', sys.stdout)}\n{render(table, style)}" for table in tables]
        parts.append("".join(f"{note}\n" for note in notes))
    sys.stdout.write("\n".join(filter(None, parts)))


def tell(kind: str, messages: Iterable[object]) -> None:
    """`kind` is 'warning' or 'error'."""
    sys.stdout.flush()
    for message in messages:
        print(f"{_styled(kind, _COLOURS[kind], sys.stderr)}: {message}", file=sys.stderr)


def _styled(text: str, code: str, stream: TextIO) -> str:
    plain = not stream.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    # Of the consoles of Windows, only Windows Terminal shows colours without being asked to.
    is_old_console = os.name == "nt" and "WT_SESSION" not in os.environ
    return text if plain or is_old_console else f"\x1b[{code}m{text}\x1b[0m"
