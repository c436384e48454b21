"""What a column file's columns are: index, token, further columns and tags."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from nerscore.files.formats.sample import most
from nerscore.files.options import ReadOptions
from nerscore.grammar import PREFIXES, is_tag, is_tag_like

DOCSTART = "-DOCSTART-"

_NAMES = (
    "tokens?|words?|form|text|wort|id|index|pos|lemma|outer|inner|gold|true|pred[a-z]*|ne|ner|nested|entity"
)
_COLUMN_NAME = re.compile(
    rf"({_NAMES}|bio|iob|tags?|labels?)([-_ .\d][-\w .]*)?|[^\W_]+[-_ .](tags?|labels?|tokens?)",
    re.IGNORECASE,
)


class Layout(NamedTuple):
    width: int
    indexed: bool
    has_tokens: bool
    # The trailing columns that hold tags, and the earlier ones that do.
    tag_count: int
    other_tag_columns: tuple[int, ...]

    @property
    def further_columns(self) -> list[int]:
        between = range(self.indexed + self.has_tokens, self.width - self.tag_count)
        return [column for column in between if column not in self.other_tag_columns]


def is_docstart(field: str) -> bool:
    """The row is often pasted into a file with tabs, spaces and all."""
    return field.startswith("-") and field.partition(" ")[0].upper() == DOCSTART


def splits_on_spaces(lines: list[str]) -> bool:
    """Comments and trailing separators have no say: either may hold tabs in a file that has spaces."""
    rows = [line.rstrip(" \t").lstrip(" ") for line in token_lines(lines)]
    return most(lambda row: "\t" not in row and " " in row, rows)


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


def is_header(row: list[str], others: list[list[str]], options: ReadOptions) -> bool:
    """Whether a first row holds column names. 'Tag' and 'word' are also tokens."""
    # A token and its lemma count as one.
    names = len({field[:3].lower() for field in row if _COLUMN_NAME.fullmatch(field)})
    if not names or is_tag_like(row[-1]) or any(map(is_tag, row)):
        return False
    if options.role == "text" and not most(lambda other: is_tag(other[-1]), others):
        return names > 1 or (counts_up(others) and not row[0].isdigit())
    if len(row) == 1:
        return most(lambda other: len(other) == 1, others)
    # In 'Tag PER' the last field is a class without its prefix.
    return not row[0].isdigit() and (
        names > 1 or not row[-1].isupper() or bool(_COLUMN_NAME.fullmatch(row[-1]))
    )


def layout_of(rows: list[list[str]], options: ReadOptions) -> Layout:
    rows = [row for row in rows if not any(map(is_docstart, row[:2]))]
    uncommented = [row for row in rows if not row[0].startswith("#")]
    rows = uncommented or [row for row in rows if is_tag(row[-1])] or rows or [["", "O"]]
    labelled = options.role != "text" or most(_ends_in_a_tag, rows)
    voters = [row for row in rows if is_tag_like(row[-1])] if labelled else rows
    widths = Counter(map(len, voters or rows))
    width = max(widths, key=lambda width: (widths[width], width))
    rows = [row for row in rows if len(row) == width]
    classes = options.scheme.classes if options.scheme else ()
    holds_tags = [
        most(lambda field: is_tag_like(field) or field in classes, column)
        for column in zip(*rows, strict=True)
    ]
    if labelled and _has_tags_only(rows, options):
        return Layout(width, False, False, width, ())
    # In '1 O O' the 1 is a token: an index would leave none.
    has_room = width > 1 + labelled and not (labelled and width == 3 and holds_tags[1])
    indexed = has_room and (counts_up(rows) or _numbers_sentences(rows))
    tag_count = int(labelled)
    while labelled and width - tag_count > 1 + indexed and holds_tags[width - tag_count - 1]:
        tag_count += 1
    others = tuple(column for column in range(1 + indexed, width - tag_count) if holds_tags[column])
    return Layout(width, indexed, True, tag_count, others)


def _ends_in_a_tag(row: list[str]) -> bool:
    return is_tag(row[-1]) and (len(row) > 1 or row[0] not in PREFIXES)


def _has_tags_only(rows: list[list[str]], options: ReadOptions) -> bool:
    width = len(rows[0])
    if width == 1 or options.format is not None:
        return width == 1 or options.format == "tags"
    has_levels = options.scheme is None or options.scheme.has_levels
    # GermEval has no bare prefixes, so a lone I or S is a token.
    return (
        has_levels
        and width in (2, 4)
        and most(lambda row: all(is_tag_like(tag) and tag not in PREFIXES for tag in row[:-1]), rows)
    )


def is_index(field: str) -> bool:
    """pandas writes '1.0' in a column that has gaps."""
    return bool(re.fullmatch(r"[0-9]{1,12}(\.0)?", field))


def counts_up(rows: list[list[str]]) -> bool:
    """Whether the first column counts up: a column of years does not."""
    return most(lambda pair: pair[1] in (0, 1, pair[0] + 1), list(pairwise([-1, *_first_numbers(rows)])))


def _numbers_sentences(rows: list[list[str]]) -> bool:
    """Whether the first column holds the sentence's number in each of its rows."""
    numbers = _first_numbers(rows)
    return (
        len(numbers) == len(rows) and numbers == sorted(numbers) and 1 < len(set(numbers)) <= len(rows) // 2
    )


def _first_numbers(rows: list[list[str]]) -> list[int]:
    """None at all unless most rows start with one."""
    numbers = [int(float(row[0])) for row in rows if is_index(row[0])]
    return numbers if 2 * len(numbers) > len(rows) else []
