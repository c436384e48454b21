"""A column file whose rows do not end in tags at all has one fault, not one in every row."""

import re

from nerscore.files.formats.sample import most
from nerscore.grammar import is_tag, is_tag_like

_SEPARATORS = {",": "commas", ";": "semicolons", "/": "slashes"}
# Fewer rows than this may each have a bad tag of their own.
_FEWEST_ROWS = 5


def why_untagged(rows: list[list[str]]) -> str | None:
    """The cause and the fix, or None if the rows are to be judged one by one."""
    if len(rows) < _FEWEST_ROWS or 5 * sum(is_tag_like(row[-1]) for row in rows) > len(rows):
        return None
    for separator, name in _SEPARATORS.items():
        endings = [row[-1].rpartition(separator)[2].strip('"') for row in rows if separator in row[-1]]
        if 2 * sum(map(is_tag, endings)) > len(rows):
            return f"the fields are separated by {name}. Write one token per line, with a tab before its tag"
    for column in range(min(len(max(rows, key=len)), 20)):
        if 2 * sum(is_tag(row[column]) for row in rows if len(row) > column) > len(rows):
            fix = "Put the token first and the tag last, and remove any column of scores"
            return f"the tags are in column {column + 1}, but are not last in their rows. {fix}"
    if most(lambda row: re.fullmatch(r"\S+", row[-1]) and not re.fullmatch(r"[\dA-Z_-]+", row[-1]), rows):
        return "the rows have no tags, as in a test file. End each in its token's tag, such as 'O' or 'B-PER'"
    return None
