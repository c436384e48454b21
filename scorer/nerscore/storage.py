"""A corpus as bytes: a signature with a format number, then a compressed JSON header and raw arrays."""

import json
import zlib

import numpy as np

from nerscore.arrays import Ints
from nerscore.corpus import Corpus
from nerscore.schemes import scheme_with
from nerscore.spans import Spans
from nerscore.strings import Strings
from nerscore.text import Text

_SIGNATURE = b"nerscore corpus 1\n"
_SPAN_ARRAYS = ("start", "end", "label", "level", "mixed")


def stored(corpus: Corpus) -> bytes:
    text = corpus.text
    parts = {"sentence_starts": _packed(text.sentence_starts), "marks": _packed(text.document_marks)}
    if text.tokens is not None:
        parts["tokens"] = text.tokens.joined()
    if text.lines is not None:
        parts["line_steps"] = _packed(np.diff(text.lines, prepend=0))
    if corpus.tags is not None:
        parts["tags"] = _packed(corpus.tags)
    for index, column in enumerate(text.columns):
        parts[f"column {index}"] = column.joined()
    for kind, spans in (("spans", corpus.spans), ("written", corpus.written)):
        parts |= {f"{kind} {name}": _packed(getattr(spans, name)) for name in _SPAN_ARRAYS}
    header = {
        "scheme": corpus.scheme.name,
        "classes": {
            "scheme": corpus.scheme.classes,
            "spans": corpus.classes,
            "written": corpus.written.classes,
        },
        "flat": corpus.flat,
        "warnings": corpus.warnings,
        "sizes": {name: len(part) for name, part in parts.items()},
    }
    return _SIGNATURE + zlib.compress(b"".join([json.dumps(header).encode(), b"\n", *parts.values()]), 1)


def loaded(data: bytes) -> Corpus:
    if not data.startswith(_SIGNATURE):
        raise ValueError("these bytes are not a corpus in this version's format; read its file again")
    try:
        first_line, _, body = zlib.decompress(data[len(_SIGNATURE) :]).partition(b"\n")
    except zlib.error as error:
        raise ValueError("the stored corpus is damaged; read its file again") from error
    header = json.loads(first_line)
    parts, offset = {}, 0
    for name, size in header["sizes"].items():
        parts[name] = body[offset : offset + size]
        offset += size
    classes = {kind: tuple(names) for kind, names in header["classes"].items()}
    text = Text(
        sentence_starts=_unpacked(parts["sentence_starts"]),
        tokens=Strings.from_joined(parts["tokens"]) if "tokens" in parts else None,
        lines=np.cumsum(_unpacked(parts["line_steps"]), dtype=np.int32) if "line_steps" in parts else None,
        document_marks=_unpacked(parts["marks"]),
        columns=tuple(Strings.from_joined(part) for name, part in parts.items() if name.startswith("column")),
    )
    spans, written = (
        Spans(classes[kind], *(_unpacked(parts[f"{kind} {name}"]) for name in _SPAN_ARRAYS))
        for kind in ("spans", "written")
    )
    tags = _unpacked(parts["tags"]).astype(np.int16).reshape(2, -1) if "tags" in parts else None
    scheme = scheme_with(header["scheme"], classes["scheme"])
    return Corpus(text, scheme, spans, written, tags, header["flat"], tuple(header["warnings"]))


def _packed(values: Ints) -> bytes:
    return values.astype("<i4").tobytes()


def _unpacked(part: bytes) -> Ints:
    return np.frombuffer(part, "<i4").astype(np.int64)
