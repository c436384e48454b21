"""Reading a run where there is no gold to name its scheme."""

from contextlib import suppress
from typing import NamedTuple

from nerscore.corpus.corpus import Corpus
from nerscore.corpus.parsed import ParsedFile
from nerscore.files.inference import infer_scheme
from nerscore.files.options import ReadOptions
from nerscore.files.parse import parse_file
from nerscore.files.read import as_run, read_gold, read_run, read_text
from nerscore.files.source import Source
from nerscore.problems import Refusal
from nerscore.schemes.scheme import Scheme


class File(NamedTuple):
    source: Source
    name: str
    encoding: str | None = None
    format: str | None = None
    column: str | int | None = None


def check(run: File, text: File | None, scheme: Scheme | None) -> Corpus:
    """The run, aligned with the text if there is one, and held to the scheme's classes or else the text's."""
    if text is None:
        parsed = _parse(run, scheme)
        return as_run(parsed, Corpus.unlabelled(parsed.text, scheme or infer_scheme(parsed)))
    against = read_against(run, text, scheme)
    return read_aligned(run, against, tuple(against.spans.class_counts()))


def read_against(run: File, text: File, scheme: Scheme | None) -> Corpus:
    """The text, with its labels if it has any. A missing scheme comes from the text or the run."""
    # A heading means the same in both files, and a number does not.
    columns = (
        [text.column, run.column] if text.column is None and isinstance(run.column, str) else [text.column]
    )
    for column in reversed(columns):
        try:
            gold = read_gold(
                text.source,
                scheme=scheme,
                encoding=text.encoding,
                format=text.format,
                column=column,
                name=text.name,
            )
        except Refusal:
            if text.column is not None:
                raise
        else:
            if len(gold.written):
                return gold
    bare = read_text(text.source, scheme=scheme, encoding=text.encoding, format=text.format, name=text.name)
    return Corpus.unlabelled(bare.text, scheme or _likely_scheme(run, bare.scheme))


def read_aligned(run: File, against: Corpus, classes: tuple[str, ...] = ()) -> Corpus:
    source, name, encoding, format, column = run
    return read_run(
        source, against, encoding=encoding, format=format, column=column, classes=classes, name=name
    )


def _parse(run: File, scheme: Scheme | None) -> ParsedFile:
    options = ReadOptions(run.name, "run", scheme, run.format, column=run.column)
    return parse_file(run.source, run.encoding, options)


def _likely_scheme(run: File, from_layout: Scheme) -> Scheme:
    # Rows of tokens alone fit any scheme, and sentences any whose labels nest.
    with suppress(Refusal):
        if not from_layout.has_levels:
            own = infer_scheme(_parse(run, None))
            return own if from_layout.name == "conll" or own.is_cnec else from_layout
    return from_layout
