"""HIPE's TSV: a header, documents that start at a comment, and a column of tags for each of its tasks."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from nerscore.arrays import Ints, distinct
from nerscore.corpus.corpus import Corpus
from nerscore.corpus.parsed import ParsedFile
from nerscore.corpus.tags import Tags
from nerscore.files.formats.columns.grid import Grid
from nerscore.files.formats.columns.headings import column_name, columns_called, names_prediction
from nerscore.files.formats.columns.separators import split_table
from nerscore.files.formats.columns.writers import tag_columns
from nerscore.files.losses import fit_tokens
from nerscore.files.options import ReadOptions
from nerscore.grammar import OUTSIDE
from nerscore.problems import MOST_PROBLEMS, Problem, Refusal, listed, quoted, refusal
from nerscore.strings import Strings
from nerscore.text import Text

_DOCUMENT_ID = re.compile(r"#\s*(?:\w+:)?document_id\s*=\s*(.*)")
_TAG_HEADINGS = (
    "NE-COARSE-LIT",
    "NE-COARSE-METO",
    "NE-FINE-LIT",
    "NE-FINE-METO",
    "NE-FINE-COMP",
    "NE-NESTED",
)
_EMPTY = "_"
_END_OF_SENTENCE = "EndOfSentence"
# MISC's other flags, such as LED0.00 and Partial-0:3, stand only on entities and would give them away.
_PRINT_FLAGS = ("EndOfLine", "NoSpaceAfter")


def read(data: bytes, options: ReadOptions) -> ParsedFile:
    lines = split_table(data).grid
    is_comment = lines.column(0).first_bytes() == ord("#")
    rows = lines.take(~is_comment)
    headings = [heading.upper() for heading in rows.row(0)] if len(rows.line) else []
    if "TOKEN" not in headings:
        message = "HIPE's TSV starts with a header that has 'TOKEN' and tag columns such as 'NE-COARSE-LIT'"
        raise refusal(options.name, 1, f"{message}. Copy it from the test file")
    rows = rows.take(~rows.repeats_first())
    if len(wide := rows.line[rows.width > len(headings)][:MOST_PROBLEMS]):
        message = f"the row has more columns than the header's {len(headings)}. Give each token one row"
        raise Refusal(Problem(options.name, line, message) for line in wide.tolist())
    text = _text(rows, lines.take(is_comment), headings, options)
    parsed = ParsedFile(options.name, text, layout="HIPE TSV")
    if options.role != "text" and text.size:
        column = _tag_column(rows, headings, options)
        tags = Tags.from_strings(rows.padded_column(column))
        parsed.tags = [tags.renamed(lambda tag: OUTSIDE if tag == _EMPTY else tag)]
        parsed.layout += f": tags in {column_name(column, headings[column])}"
    return parsed


def write(corpus: Corpus, tokens: list[str]) -> Iterator[str]:
    return _lines(corpus, tokens, tag_columns(corpus, "hipe")[0])


def write_text(corpus: Corpus, columns: Sequence[int]) -> bytes:
    """The text to label, with '_' for every tag. Its one further column is MISC, which it always has."""
    tokens = fit_tokens(corpus, "hipe")
    return "".join(_lines(corpus, tokens, [_EMPTY] * len(tokens))).encode()


def _lines(corpus: Corpus, tokens: list[str], tags: list[str]) -> Iterator[str]:
    """The file, with the tags in the scheme's column or else in the first."""
    text, named = corpus.text, corpus.scheme.column
    headings = ["TOKEN", *_TAG_HEADINGS, "NEL-LIT", "NEL-METO", "MISC"]
    if isinstance(named, str) and not columns_called(named, headings):
        headings.insert(-1, named)
    column = next((column for column in columns_called(named or 2, headings[:-1]) if column), 1)
    before, after = f"\t{_EMPTY}" * (column - 1), f"\t{_EMPTY}" * (len(headings) - column - 2)
    flags = corpus.column(0) if text.format == "hipe" and text.columns else [_EMPTY] * len(tokens)
    for last in (text.sentence_starts[1:] - 1).tolist():
        flags[last] = f"{flags[last]}|{_END_OF_SENTENCE}".removeprefix(f"{_EMPTY}|")
    rows = [
        f"{token}{before}\t{tag}{after}\t{flag}\n"
        for token, tag, flag in zip(tokens, tags, flags, strict=True)
    ]
    yield "\t".join(headings) + "\n"
    written = 0
    for number, mark in enumerate(text.document_marks.tolist()):
        yield from rows[written:mark]
        name = text.document_ids[number] if text.document_ids else number + 1
        yield ("\n" if mark else "") + f"# hipe2022:document_id = {name}\n"
        written = mark
    yield from rows[written:]


def _text(rows: Grid, comments: Grid, headings: list[str], options: ReadOptions) -> Text:
    size = len(rows.line)
    marks, ids = _documents(rows, comments)
    starts = [np.array([0, size]), marks]
    columns: tuple[Strings, ...] = ()
    # A run takes its sentences from the gold.
    if "MISC" in headings and size and options.against is None:
        values, code = rows.padded_column(headings.index("MISC")).coded()
        flags = [value.split("|") for value in values]
        starts.append(np.flatnonzero(np.array([_END_OF_SENTENCE in each for each in flags])[code]) + 1)
        kept = ["|".join(flag for flag in _PRINT_FLAGS if flag in each) or _EMPTY for each in flags]
        columns = (Strings.from_list(kept).take(code),)
    return Text(
        sentence_starts=distinct(np.concatenate(starts)),
        tokens=rows.padded_column(headings.index("TOKEN")),
        lines=rows.line,
        document_marks=marks,
        document_ids=ids,
        columns=columns,
        entities_cross_sentences=True,
        format="hipe",
    )


def _documents(rows: Grid, comments: Grid) -> tuple[Ints, tuple[str, ...]]:
    """The number of tokens before each document, and its id."""
    whole = Strings(comments.fields.buffer, comments.column(0).start, comments.column(-1).end)
    matches = [_DOCUMENT_ID.match(comment) for comment in whole.to_list()]
    lines = comments.line[np.array([match is not None for match in matches], bool)]
    return rows.line.searchsorted(lines), tuple(match[1] for match in matches if match)


def _tag_column(rows: Grid, headings: list[str], options: ReadOptions) -> int:
    def is_filled(column: int) -> bool:
        fields = rows.padded_column(column)
        return len(fields.find(_EMPTY)) + len(fields.find("")) < len(fields)

    option = options.column_option
    named = options.column or (options.scheme and options.scheme.column)
    columns = [column for column, heading in enumerate(headings) if heading.startswith("NE-")]
    if named:
        columns = columns_called(named, headings)
    if options.role == "run" and not options.column:
        # A run that adds its own column leaves the gold's tags where the scheme points.
        columns += [n for n, heading in enumerate(headings) if names_prediction(heading) and n not in columns]
    filled = list(filter(is_filled, columns))
    if len(filled) == 1:
        return filled[0]
    if filled:
        message = (
            f"{listed(headings[column] for column in filled)} could each be meant. Name one with {option}"
        )
    elif columns:
        message = (
            f"there is only '_' under {listed(headings[column] for column in columns)}. Put the tags there"
        )
    else:
        message = f"there is no column {quoted(str(named))}, only {listed(headings)}. Name one with {option}"
    raise refusal(options.name, 1, message)
