"""Writing a corpus in any format. Unlike reading, this is not a hot path."""

from collections.abc import Callable, Iterator, Sequence

from nerscore.corpus.corpus import Corpus
from nerscore.files.formats import known_format
from nerscore.files.writing import columns as column_writers
from nerscore.files.writing import sentences
from nerscore.files.writing.losses import fitted_tokens
from nerscore.text import MISSING_TOKEN

# Each takes the corpus and its tokens, and yields pieces of the file.
_WRITERS: dict[str, Callable[[Corpus, list[str]], Iterator[str]]] = {
    "germeval": column_writers.germeval,
    "conll": column_writers.conll,
    "tags": column_writers.tags_only,
    "nametag-conll": column_writers.nametag_conll,
    "nametag-vertical": column_writers.vertical,
    "brackets": sentences.brackets,
    "cnec-xml": sentences.cnec_xml,
    "nametag-xml": sentences.nametag_xml,
    "jsonl": sentences.json_lines,
}


def write(corpus: Corpus, format: str | None = None) -> bytes:
    """The corpus as a UTF-8 file, by default in its scheme's usual format. See also `losses`."""
    format = known_format(format or corpus.scheme.usual_format)
    return "".join(_WRITERS[format](corpus, fitted_tokens(corpus, format))).encode()


def write_text(corpus: Corpus, columns: Sequence[int] = ()) -> bytes:
    """The test file for teams: the tokens and the chosen further columns, in the scheme's usual layout."""
    format = corpus.scheme.usual_format
    if format == "brackets" and not columns:
        return write(Corpus.unlabelled(corpus.text, corpus.scheme))
    fields = [fitted_tokens(corpus, "conll"), *map(corpus.column, columns)]
    # An empty field at a row's end would vanish, and with it perhaps the row.
    fields = [[value or MISSING_TOKEN for value in column] for column in fields]
    return "".join(column_writers.rows(corpus, fields, tags=[], indexed=format == "germeval")).encode()
