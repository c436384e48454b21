"""Reading a run where there is no gold to name its scheme."""

from contextlib import suppress
from typing import NamedTuple

from nerscore.corpus.corpus import Corpus
from nerscore.corpus.parsed import ParsedFile
from nerscore.files.inference import inferred_scheme
from nerscore.files.options import ReadOptions
from nerscore.files.parse import parse_file
from nerscore.files.read import as_run, read_gold, read_run, read_text
from nerscore.files.source import Source
from nerscore.problems import Refusal
from nerscore.schemes.builtin import CONLL
from nerscore.schemes.scheme import Scheme


class File(NamedTuple):
    source: Source
    name: str
    encoding: str | None = None
    format: str | None = None


def check(run: File, text: File | None, scheme: Scheme | None) -> Corpus:
    """The run, aligned with the text if there is one. A missing scheme comes from the text or the run."""
    if text is None:
        parsed = _parse(run, scheme)
        return as_run(parsed, Corpus.unlabelled(parsed.text, scheme or inferred_scheme(parsed)))
    against = read_text(
        text.source, scheme=scheme, encoding=text.encoding, format=text.format, name=text.name
    )
    if scheme is None:
        against = Corpus.unlabelled(against.text, _likely_scheme(run, text, against.scheme))
    return read_run(run.source, against, encoding=run.encoding, format=run.format, name=run.name)


def _parse(run: File, scheme: Scheme | None) -> ParsedFile:
    return parse_file(run.source, run.encoding, ReadOptions(run.name, "run", scheme, run.format))


def _likely_scheme(run: File, text: File, from_layout: Scheme) -> Scheme:
    with suppress(Refusal):
        gold = read_gold(text.source, encoding=text.encoding, format=text.format)
        if len(gold.written):
            return gold.scheme
    # Rows of tokens alone fit any scheme, and sentences any whose labels nest.
    with suppress(Refusal):
        if not from_layout.has_levels:
            own = inferred_scheme(_parse(run, None))
            return own if from_layout is CONLL or own.is_cnec else from_layout
    return from_layout
