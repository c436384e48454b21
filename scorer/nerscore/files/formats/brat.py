"""brat's standoff format: for each document its text in `ID.txt`, and its entities in `ID.ann`."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence

from nerscore.corpus.corpus import Corpus
from nerscore.corpus.parsed import ParsedFile
from nerscore.files.decoding import as_utf8
from nerscore.files.documents import ParsedDocument, ParsedEntity, documents_of, parse_documents
from nerscore.files.losses import one_word
from nerscore.files.names import document_ids, file_names
from nerscore.files.options import ReadOptions
from nerscore.files.source import pack_members, read_unpacked
from nerscore.problems import counted, listed, quoted, refusal

# The class, the first fragment's start and end, any further fragments, and the quote.
_ENTITY = re.compile(
    r" *T\S*+[ \t]++([^\t]{1,200}?)[ \t]++(\d{1,12})[ \t]++(\d{1,12})"
    r"((?: ?; ?\d{1,12} \d{1,12})*+)(?:[ \t](.*))?"
)
_LIKE_AN_ENTITY = re.compile(r'[ "]*T\d+\b|(?![RENAM#*]\d*\s)(?:\S++\s++)?[^\s\d]\S*+\s\d++\s\d++(?:[\t;]|$)')
_SHAPE = "Write its id, a tab, the class, start and end with spaces between them, a tab and its text"


def read(data: bytes, options: ReadOptions) -> ParsedFile:
    """A lone .ann file."""
    return _parse([ParsedDocument(None, None, _entities(data.decode(), options.name), options.name)], options)


def read_beside_text(path: str, data: bytes, encoding: str | None, options: ReadOptions) -> ParsedFile:
    """A lone .ann file on the disk, with the .txt of its name if that is there."""
    text_path, text = path.removesuffix("ann") + "txt", None
    if os.path.exists(text_path):  # noqa: PTH110
        text = _decode(read_unpacked(text_path, text_path), text_path, encoding, options)
    name = document_ids([path.removesuffix(".ann")])[0] if options.against is None else None
    entities = _entities(_decode(data, options.name, encoding, options), options.name)
    return _parse([ParsedDocument(name, text, entities, options.name)], options)


def read_folder(files: Mapping[str, bytes], encoding: str | None, options: ReadOptions) -> ParsedFile:
    texts, annotations = (
        {path[:-4]: path for path in files if path[-4:].lower() == ending} for ending in (".txt", ".ann")
    )
    stems = list(texts if options.role == "text" and texts else annotations)
    if options.role == "gold" and (bare := [path for stem, path in texts.items() if stem not in annotations]):
        message = f"there is no .ann file for {counted(len(bare), 'text')}: {listed(bare)}"
        raise refusal(options.name, None, f"{message}. Add an empty one, or remove what is no document")
    if not stems:
        raise refusal(options.name, None, "it holds no .ann file. brat has one for each document")

    def content(path: str) -> str:
        return _decode(files[path], f"{options.name}/{path}", encoding, options)

    def documents() -> Iterator[ParsedDocument]:
        # As a sorted listing of the texts has them, whichever files and folders this copy has.
        ordered = sorted(zip(stems, document_ids(stems), strict=True), key=lambda pair: f"{pair[1]}.txt")
        for stem, name in ordered:
            file = f"{options.name}/{annotations.get(stem) or texts[stem]}"
            entities = [] if options.role == "text" else _entities(content(annotations[stem]), file)
            yield ParsedDocument(name, content(texts[stem]) if stem in texts else None, entities, file)

    return _parse(documents(), options)


def write(corpus: Corpus) -> bytes:
    files: dict[str, bytes] = {}
    for name, (_, text, entities) in zip(_names(corpus), documents_of(corpus), strict=True):
        lines = []
        for number, (fragments, label) in enumerate(entities, 1):
            place = ";".join(f"{start} {end}" for start, end in fragments)
            quote = " ".join(" ".join(text[start:end] for start, end in fragments).splitlines())
            lines.append(f"T{number}\t{one_word(label)} {place}\t{quote}\n")
        files |= {f"{name}.txt": text.encode(), f"{name}.ann": "".join(lines).encode()}
    return pack_members(files)


def write_text(corpus: Corpus, columns: Sequence[int]) -> bytes:
    texts = corpus.text.documents().values()
    if len(texts) == 1:
        # Without its empty .ann, the only file of a zip would be read as tokens.
        return write(corpus)
    return pack_members(
        {f"{name}.txt": text.encode() for name, text in zip(_names(corpus), texts, strict=True)}
    )


def _names(corpus: Corpus) -> list[str]:
    return file_names(corpus.text.document_ids)


def _parse(documents: Iterator[ParsedDocument] | list[ParsedDocument], options: ReadOptions) -> ParsedFile:
    parsed = parse_documents(documents, options, "brat")
    parsed.layout = f"brat standoff: {parsed.layout}"
    return parsed


def _decode(data: bytes, name: str, encoding: str | None, options: ReadOptions) -> str:
    """The text as stored, with any byte order mark and carriage returns."""
    if encoding or b"\0" in data:
        as_utf8(data, name, encoding, f"--{options.role}-encoding")
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        # It refuses the file, with the line and the fix.
        return as_utf8(data, name, encoding, f"--{options.role}-encoding").decode()


def _entities(content: str, file: str) -> list[ParsedEntity]:
    entities: list[ParsedEntity] = []
    lines = content.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, line in enumerate(lines, 1):
        if match := _ENTITY.fullmatch(line):
            label, start, end, further, quote = match.groups()
            fragments = [(int(start), int(end))]
            if further:
                edges = list(map(int, further.replace(";", " ").split()))
                fragments += zip(edges[::2], edges[1::2], strict=True)
            entities.append((fragments, label, quote or None, number))
        elif line and _LIKE_AN_ENTITY.match(line):
            raise refusal(file, number, f"{quoted(line)} is not an entity's line. {_SHAPE}")
    return entities
