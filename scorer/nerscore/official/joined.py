"""A file with the gold's tags and the run's side by side. Its tokens are never decoded."""

import re
from collections.abc import Callable

import numpy as np

from nerscore.arrays import Bools, distinct
from nerscore.corpus.parsed import ParsedFile
from nerscore.corpus.tags import Tags
from nerscore.files.decoding import as_lines
from nerscore.files.formats.columns.grid import Grid, split
from nerscore.files.formats.columns.separators import fields_of, token_lines
from nerscore.files.formats.sample import most, sample_lines
from nerscore.metrics.counts import Counts
from nerscore.problems import MOST_PROBLEMS, Problem, Refusal, counted, refusal
from nerscore.text import Text

_BOUNDARY = "-X-"


def parse_sides(
    data: bytes, name: str, delimiter: re.Pattern[bytes] | None, levels: int, skipped: Callable[[Grid], Bools]
) -> tuple[ParsedFile, ParsedFile]:
    """The gold and the run, from the last columns: `levels` of the gold's, then as many of the run's."""
    grid = _grid(as_lines(data, name, "Save the file as UTF-8"), delimiter, 2 * levels)
    after_blank = np.flatnonzero(np.diff(grid.line) > 1) + 1
    kept = ~skipped(grid)
    boundaries = grid.column(0).find(_BOUNDARY)
    kept[boundaries] = False
    breaks = np.append(after_blank, boundaries)
    breaks -= np.flatnonzero(~kept).searchsorted(breaks)
    grid = grid.take(kept)
    if not len(grid.line):
        raise refusal(name, None, "there are no tokens in it. Pass the file on standard input, with '<'")
    _check_widths(grid, name, 2 * levels)
    text = Text(distinct(np.append(breaks, [0, len(grid.line)])), lines=grid.line)
    tags = [Tags.from_strings(grid.column(index)) for index in range(-2 * levels, 0)]
    return ParsedFile(name, text, tags[:levels]), ParsedFile(name, text, tags[levels:])


def percentages(counts: Counts) -> tuple[str, str, str]:
    """Precision, recall and F1 by the scripts' own arithmetic, so that ties round as they do."""
    precision, recall = counts.precision, counts.recall
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return f"{precision:6.2f}", f"{recall:6.2f}", f"{f1:6.2f}"


def right_justified(name: str, width: int) -> str:
    """Perl counts bytes."""
    return " " * (width - len(name.encode())) + name


def _grid(data: bytes, delimiter: re.Pattern[bytes] | None, tags: int) -> Grid:
    if delimiter is None:
        # Joining files with `paste` leaves spaces between some columns and tabs between others.
        endings = [fields_of(line, on_spaces=False)[-tags:] for line in token_lines(sample_lines(data))]
        return split(data, on_spaces=most(lambda fields: " " in "".join(fields), endings))
    if delimiter.pattern not in (b"\t", rb"\t"):
        # Line by line, since a pattern such as \s+ would take the line ends too.
        data = b"\n".join(delimiter.sub(b"\t", line) for line in data.split(b"\n"))
    return split(data, on_spaces=False)


def _check_widths(grid: Grid, name: str, tags: int) -> None:
    width = int(np.bincount(grid.width).argmax())
    if width < tags:
        fault = (
            f"rows have {counted(width, 'column')}, but must end in {tags} tags: the gold's, then the run's"
        )
        raise refusal(name, int(grid.line[0]), f"{fault}. If they do, name the delimiter with -d")
    if len(uneven := np.flatnonzero(grid.width != width)[:MOST_PROBLEMS]):
        fix = f"where the others have {width}. Give every row the same columns"
        raise Refusal(
            Problem(name, int(grid.line[row]), f"the row has {counted(int(grid.width[row]), 'column')} {fix}")
            for row in uneven.tolist()
        )
