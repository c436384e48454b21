"""Writing a corpus in any format. Unlike reading, this is not a hot path."""

import errno
import os
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from nerscore.corpus.corpus import Corpus
from nerscore.files.format_table import TABLE, known_format, load
from nerscore.files.formats.columns.writers import rows
from nerscore.files.losses import fit_corpus, fit_tokens, is_written_raw
from nerscore.files.names import file_names
from nerscore.files.source import is_ignored, pack_members, read_members
from nerscore.files.units import as_raw_text
from nerscore.text import FOLDER_OF_FILES, MISSING_TOKEN, Text


def usual_format(corpus: Corpus) -> str:
    """The format that `write` gives by default: the text's own if teams get it so, or else the scheme's."""
    return _own_format(corpus) or corpus.scheme.usual_format


def write(corpus: Corpus, format: str | None = None) -> bytes:
    """The corpus as a UTF-8 file or, in brat, as a zip. See also `losses`."""
    format = known_format(format or usual_format(corpus))
    if is_written_raw(corpus, format):
        return bytes(load(TABLE[format].raw_writer)(as_raw_text(corpus)))
    corpus = fit_corpus(corpus, format)
    return "".join(load(TABLE[format].writer)(corpus, fit_tokens(corpus, format))).encode()


def save(corpus: Corpus, path: str | os.PathLike[str], format: str | None = None) -> None:
    """Writes the corpus to a file. In brat the path is a folder, unless it ends in .zip. Raises OSError."""
    path, data = Path(path), write(corpus, format)
    if file_ending(corpus, format) != ".zip" or path.suffix.lower() == ".zip":
        path.write_bytes(data)
        return
    # Not a dict of paths: on Windows, those that differ only in case are equal.
    files = [(path / name, content) for name, content in read_members(data).items()]
    paths = {file for file, _ in files}
    # A file from an earlier run would count as a document of this one.
    for old in path.rglob("*"):
        is_other = old.suffix in (".txt", ".ann") and old not in paths and not is_ignored(old.name)
        if is_other or (old.is_symlink() and any(new.is_relative_to(old) for new in paths)):
            raise FileExistsError(errno.EEXIST, f"it holds {old.name!r}, which is not part of this corpus")
    first_spelling: dict[str, Path] = {}
    for file, content in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        twin = first_spelling.setdefault(str(file).casefold(), file)
        if twin is not file and file.exists() and file.samefile(twin):  # as on Windows and macOS
            message = f"this disk takes {twin.name!r} and {file.name!r} for one file. Write a .zip"
            raise FileExistsError(errno.EEXIST, message)
        file.write_bytes(content)


def write_text(corpus: Corpus, columns: Sequence[int] = ()) -> bytes:
    """The test file for teams: raw text with its ids, or the tokens and the chosen further columns."""
    corpus = Corpus.unlabelled(corpus.text, corpus.scheme)
    format = _text_format(corpus, columns)
    if _has_file_per_document(corpus):
        # Files that end in .txt would be read as raw text.
        names = [f"{name}.conll" for name in file_names(corpus.text.document_ids)]
        parts = (write_text(part, columns) for part in _documents(corpus))
        return pack_members(dict(zip(names, parts, strict=True)))
    if format == "jsonl":
        return bytes(load("formats.json_documents.write_text")(corpus))
    if TABLE[format].text_writer:
        return bytes(load(TABLE[format].text_writer)(corpus, columns))
    if format == "brackets":
        return write(corpus, format)
    fields = [fit_tokens(corpus, "conll"), *map(corpus.column, columns)]
    # An empty field at a row's end would vanish, and with it perhaps the row.
    fields = [[value or MISSING_TOKEN for value in column] for column in fields]
    return "".join(rows(corpus, fields, tags=[], indexed=format == "germeval")).encode()


def file_ending(corpus: Corpus, format: str | None = None) -> str:
    """The ending, with its dot, of the file that `write` gives."""
    return TABLE[known_format(format or usual_format(corpus))].ending


def text_file_ending(corpus: Corpus, columns: Sequence[int] = ()) -> str:
    """The ending, with its dot, of the file that `write_text` gives."""
    return ".zip" if _has_file_per_document(corpus) else TABLE[_text_format(corpus, columns)].ending


def _own_format(corpus: Corpus) -> str | None:
    format = corpus.text.format
    if format in TABLE and TABLE[format].text_writer:
        return format
    return "jsonl" if corpus.text.is_raw else None


def _text_format(corpus: Corpus, columns: Sequence[int]) -> str:
    usual = corpus.scheme.usual_format
    fits = usual == "germeval" or (usual == "brackets" and not columns)
    return _own_format(corpus) or (usual if fits else "conll")


def _has_file_per_document(corpus: Corpus) -> bool:
    return corpus.text.format == FOLDER_OF_FILES and len(corpus.text.document_ids) > 1


def _documents(corpus: Corpus) -> list[Corpus]:
    """Each document's text as a corpus of its own."""
    text, parts = corpus.text, []
    for start, end in pairwise([*text.document_marks.tolist(), text.size]):
        first, last = text.sentence_starts.searchsorted([start, end])
        part = Text(
            text.sentence_starts[first : last + 1] - start,
            text.tokens and text.tokens.take(slice(start, end)),
            columns=tuple(column.take(slice(start, end)) for column in text.columns),
        )
        parts.append(Corpus.unlabelled(part, corpus.scheme))
    return parts
