"""Writing a corpus in any format. Unlike reading, this is not a hot path."""

from collections.abc import Sequence

from nerscore.corpus.corpus import Corpus
from nerscore.files.formats import TABLE, known_format, load
from nerscore.files.formats.columns.writers import rows
from nerscore.files.units import as_raw_text, as_tokens
from nerscore.files.writing.losses import fitted_tokens, is_written_raw
from nerscore.text import MISSING_TOKEN


def usual_format(corpus: Corpus) -> str:
    """The format that `write` gives by default: the text's own if teams get it so, or else the scheme's."""
    return _own_format(corpus) or corpus.scheme.usual_format


def write(corpus: Corpus, format: str | None = None) -> bytes:
    """The corpus as a UTF-8 file or, in brat, as a zip. See also `losses`."""
    format = known_format(format or usual_format(corpus))
    if is_written_raw(corpus, format):
        return bytes(load(TABLE[format].raw_writer)(as_raw_text(corpus)))
    corpus = as_tokens(corpus)
    return "".join(load(TABLE[format].writer)(corpus, fitted_tokens(corpus, format))).encode()


def write_text(corpus: Corpus, columns: Sequence[int] = ()) -> bytes:
    """The test file for teams: raw text with its ids, or the tokens and the chosen further columns."""
    corpus = Corpus.unlabelled(corpus.text, corpus.scheme)
    format = _text_format(corpus, columns)
    if format == "jsonl":
        return bytes(load("formats.json_documents.write_text")(corpus))
    if TABLE[format].text_writer:
        return bytes(load(TABLE[format].text_writer)(corpus, columns))
    if format == "brackets":
        return write(corpus, format)
    fields = [fitted_tokens(corpus, "conll"), *map(corpus.column, columns)]
    # An empty field at a row's end would vanish, and with it perhaps the row.
    fields = [[value or MISSING_TOKEN for value in column] for column in fields]
    return "".join(rows(corpus, fields, tags=[], indexed=format == "germeval")).encode()


def file_ending(corpus: Corpus, format: str | None = None) -> str:
    """The ending, with its dot, of the file that `write` gives."""
    return TABLE[known_format(format or usual_format(corpus))].ending


def text_file_ending(corpus: Corpus, columns: Sequence[int] = ()) -> str:
    """The ending, with its dot, of the file that `write_text` gives."""
    return TABLE[_text_format(corpus, columns)].ending


def _own_format(corpus: Corpus) -> str | None:
    format = corpus.text.format
    if format in TABLE and TABLE[format].text_writer:
        return format
    return "jsonl" if corpus.text.is_raw else None


def _text_format(corpus: Corpus, columns: Sequence[int]) -> str:
    usual = corpus.scheme.usual_format
    fits = usual == "germeval" or (usual == "brackets" and not columns)
    return _own_format(corpus) or (usual if fits else "conll")
