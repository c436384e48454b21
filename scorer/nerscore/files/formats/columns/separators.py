"""What separates the columns of a file: tabs, spaces, commas or semicolons."""

import re
from typing import Literal, NamedTuple

from nerscore.files.formats.columns.grid import Grid, line_blocks, split, unquote
from nerscore.files.formats.columns.headings import TOKEN, name_count, says
from nerscore.files.formats.sample import most, sample_lines
from nerscore.grammar import is_plain_tag

DOCSTART = "-DOCSTART-"

Separator = Literal["tabs", "spaces", "commas", "semicolons"]
CSV_SEPARATORS: dict[Separator, str] = {"commas": ",", "semicolons": ";"}
# Between tabs, pandas puts a field in quotes only if it holds a quote, and Excel also if it holds a comma.
_QUOTED_BY_NEED = re.compile(rb'"(?<![^\t\n]")([^",\t\n]*+(?:""|,)(?:[^"\t\n]|"")*+)"(?![^\t\n])')


class SplitFile(NamedTuple):
    """A file without its quoting, as its bytes, a sample of its rows, and all its rows."""

    separator: Separator
    data: bytes
    sample: list[list[str]]
    grid: Grid


def split_table(data: bytes) -> SplitFile:
    lines = sample_lines(data)
    separator = find_separator(lines)
    on_spaces = separator == "spaces"
    plain = _with_bare_header(without_quoting(data, lines, separator), on_spaces)
    sample = [fields_of(line, on_spaces) for line in (lines if plain is data else sample_lines(plain))]
    return SplitFile(separator, plain, sample, split(plain, on_spaces=on_spaces))


def find_separator(sample: list[str]) -> Separator:
    """Comments and trailing separators have no say: either may hold tabs in a file that has spaces."""
    lines = [line.rstrip(" \t").lstrip(" ") for line in token_lines(sample) if not line.startswith("sep=")]
    for separator, character in CSV_SEPARATORS.items():
        if _is_csv([line for line in lines if line.strip(character)], character):
            return separator
    return "spaces" if most(lambda line: "\t" not in line and " " in line, lines) else "tabs"


def without_quoting(data: bytes, sample: list[str], separator: Separator) -> bytes:
    """The same lines without quotes around fields, and with tabs for commas or semicolons."""
    if separator in CSV_SEPARATORS:
        character = CSV_SEPARATORS[separator].encode()
        data = data.removeprefix(b"sep=" + character)  # a first line for Excel
        return b"".join(_csv_as_tabs(data[start:end], character) for start, end in line_blocks(data))
    on_spaces = separator == "spaces"
    if most(lambda line: '"' in line, token_lines(sample)) and is_quoted(
        [fields_of(line, on_spaces) for line in sample]
    ):
        return unquote(data, on_spaces=on_spaces)
    return data if on_spaces else _without_needed_quotes(data)


def token_lines(lines: list[str]) -> list[str]:
    """Without what may be comments or -DOCSTART- rows, unless nothing else is left."""
    return [line for line in lines if not line.startswith(("#", DOCSTART))] or lines


def fields_of(line: str, on_spaces: bool) -> list[str]:
    if on_spaces:
        return re.split("[ \t]+", line.rstrip(" \t").lstrip(" "))
    return [field.strip(" \xa0") for field in line.rstrip(" \t").split("\t")]


def is_quoted(rows: list[list[str]]) -> bool:
    """Whether the rows have every field in quotes, numbers aside."""

    def in_quotes(row: list[str]) -> bool:
        return all(
            field.isdigit() or (len(field) > 1 and field[0] == field[-1] == '"') for field in row if field
        )

    return most(lambda row: '"' in row[-1] and in_quotes(row), [row for row in rows if row[0][:1] != "#"])


def _with_bare_header(data: bytes, on_spaces: bool) -> bytes:
    """NumPy and others write the header as a comment: '# token pred gold'."""
    if not re.match(rb"#[-\w \t]++\n", data):
        return data
    first, *rows = (fields_of(line.lstrip("# "), on_spaces) for line in sample_lines(data))
    are_names = name_count(first) == len(first) > 1 and any(says(name, TOKEN) for name in first)
    return data.lstrip(b"# ") if are_names and most(lambda row: len(row) == len(first), rows) else data


def _is_csv(lines: list[str], character: str) -> bool:
    """Whether the character parts the rows, and sets off tags or, in the first row, column names."""
    if not most(lambda line: character in line and "\t" not in line, lines):
        return False
    rows = [[field.strip(' "') for field in line.split(character)] for line in lines]
    # In 'Osterby B-LOC,B-ORG' the comma is inside a column.
    if most(lambda row: " " in row[0] and is_plain_tag(row[0].rpartition(" ")[2]), rows):
        return False
    # In 'and , O' it is a token or a part of speech, if rows without it have a tag after a space too.
    if any(character not in line and " " in line and is_plain_tag(line.split(" ")[-1]) for line in lines):
        return False
    return name_count(rows[0]) > 1 or most(lambda row: any(map(is_plain_tag, row)), rows)


def _without_needed_quotes(data: bytes) -> bytes:
    """The fields as they were before a CSV library quoted some. Any other quote shows that none did."""
    first = data.find(b'"')
    if first < 0 or not _QUOTED_BY_NEED.match(data, first):
        return data
    pieces = _QUOTED_BY_NEED.split(data)
    if any(b'"' in piece for piece in pieces[::2]):
        return data
    return b"".join(pieces).replace(b'""', b'"')


def _csv_as_tabs(lines: bytes, character: bytes) -> bytes:
    """Unlike the csv module, this takes a quote that is not closed in its line for the token it is."""
    in_quotes = rb'"(?<![^%b\n ]")((?:[^"\n]|"")*+|\\?")"(?= *(?:%b|$))' % (character, character)
    pieces = re.split(in_quotes, lines, flags=re.MULTILINE)
    pieces[::2] = [piece.replace(character, b"\t") for piece in pieces[::2]]
    pieces[1::2] = [piece.replace(b'""', b'"').replace(b"\t", b" ") for piece in pieces[1::2]]
    return b"".join(pieces)
