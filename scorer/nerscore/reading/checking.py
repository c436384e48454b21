"""Reading a run where there is no gold to name its scheme."""

from contextlib import suppress
from typing import NamedTuple

from nerscore.corpus import Corpus
from nerscore.formats.request import Request
from nerscore.labels.draft import Draft
from nerscore.labels.inference import inferred_scheme
from nerscore.problems import Refusal
from nerscore.reading.drafting import drafted
from nerscore.reading.roles import as_run, read_gold, read_run, read_text
from nerscore.reading.source import Source
from nerscore.schemes.conll import CONLL
from nerscore.schemes.scheme import Scheme


class File(NamedTuple):
    source: Source
    name: str
    encoding: str | None = None
    format: str | None = None


def check(run: File, text: File | None, scheme: Scheme | None) -> Corpus:
    """The run, aligned with the text if there is one. A missing scheme comes from the text or the run."""
    if text is None:
        draft = _draft(run, scheme)
        return as_run(draft, Corpus.unlabelled(draft.text, scheme or inferred_scheme(draft)))
    against = read_text(
        text.source, scheme=scheme, encoding=text.encoding, format=text.format, name=text.name
    )
    if scheme is None:
        against = Corpus.unlabelled(against.text, _likely_scheme(run, text, against.scheme))
    return read_run(run.source, against, encoding=run.encoding, format=run.format, name=run.name)


def _draft(run: File, scheme: Scheme | None) -> Draft:
    return drafted(run.source, run.encoding, Request(run.name, "run", scheme, run.format))


def _likely_scheme(run: File, text: File, from_layout: Scheme) -> Scheme:
    with suppress(Refusal):
        gold = read_gold(text.source, encoding=text.encoding, format=text.format)
        if len(gold.written):
            return gold.scheme
    # Rows of tokens alone fit any scheme, and sentences any whose labels nest.
    with suppress(Refusal):
        if from_layout.structure != "two-level":
            own = inferred_scheme(_draft(run, None))
            return own if from_layout is CONLL or own.structure == "nested" else from_layout
    return from_layout
