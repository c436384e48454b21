"""Options that several subcommands share."""

import re
import sys
from argparse import ArgumentError, ArgumentParser, ArgumentTypeError, Namespace
from os import fsencode
from typing import TYPE_CHECKING

from nerscore.files.format_table import FORMATS

if TYPE_CHECKING:
    from nerscore.files.source import Source
    from nerscore.schemes.scheme import Scheme

STANDARD_INPUT = "standard input"


def add_scheme(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--scheme",
        metavar="S",
        help="germeval, cnec2, cnec1, conll, nested or a .toml file (default: inferred)",
    )
    parser.add_argument("--classes", metavar="A,B", help="a task's own classes; any other is refused")


def scheme_of(options: Namespace) -> "Scheme | None":
    from nerscore.schemes.builtin import find_scheme

    try:
        if options.scheme is None and options.classes is not None:
            raise ValueError("--classes needs --scheme")
        scheme = None if options.scheme is None else find_scheme(options.scheme)
        if scheme is None or options.classes is None:
            return scheme
        return scheme.with_classes(name.strip() for name in options.classes.split(","))
    except ValueError as error:
        raise ArgumentError(None, str(error)) from None


def add_file_options(parser: ArgumentParser, role: str, *aliases: str) -> None:
    """--ROLE-encoding, --ROLE-format and --ROLE-column. `aliases` are a second name for each."""
    parser.add_argument(
        f"--{role}-encoding",
        *aliases[:1],
        metavar="E",
        type=known_encoding,
        help=f"the {role}'s encoding (default: UTF-8)",
    )
    parser.add_argument(
        f"--{role}-format",
        *aliases[1:2],
        metavar="F",
        choices=FORMATS,
        help=f"the {role}'s format (default: recognised)",
    )
    parser.add_argument(
        f"--{role}-column",
        *aliases[2:],
        metavar="C",
        type=lambda text: int(text) if text.isascii() and text.isdecimal() else text,
        help=f"the {role}'s tag column, by its heading or its number from 1, or its JSON key",
    )


def source_of(path: str) -> "tuple[Source, str]":
    """A file argument and its name in messages; - is standard input."""
    from nerscore.files.source import read_limited

    return (read_limited(sys.stdin.buffer, STANDARD_INPUT), STANDARD_INPUT) if path == "-" else (path, path)


def add_joined_file(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?", default="-", help="default: standard input")
    parser.add_argument(
        "-d",
        dest="delimiter",
        metavar="PATTERN",
        type=_pattern,
        help="a regular expression for what separates columns (default: tabs, or else spaces)",
    )


def known_encoding(name: str) -> str:
    from nerscore.files.decoding import is_encoding

    if not is_encoding(name):
        raise ArgumentTypeError(f"{name!r} is not a known encoding; try utf-8, latin-1 or cp1250")
    return name


def _pattern(text: str) -> re.Pattern[bytes]:
    try:
        pattern = re.compile(fsencode(text))
    except re.error as error:
        raise ArgumentTypeError(f"{text!r} is not a regular expression: {error}") from None
    if pattern.fullmatch(b""):
        raise ArgumentTypeError(
            f"the regular expression {text!r} matches nothing at all; write \\| for a bar"
        )
    return pattern
