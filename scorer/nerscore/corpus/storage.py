"""A corpus as bytes: a signature with a format number, then a compressed JSON header and raw arrays.

Format 2 adds keys and parts to format 1: scheme files, raw text, document ids and gaps.
"""

import zlib
from dataclasses import replace
from typing import Any

import numpy as np

from nerscore.arrays import Ints
from nerscore.corpus.annotation import Annotation
from nerscore.schemes.builtin import SCHEMES
from nerscore.schemes.definition import scheme_from_values, scheme_values
from nerscore.schemes.scheme import Scheme
from nerscore.spans import Spans
from nerscore.strings import Strings
from nerscore.text import Text

_SIGNATURE = b"nerscore corpus 2\n"
_READABLE = (b"nerscore corpus 1\n", _SIGNATURE)
_SPAN_ARRAYS = ("start", "end", "label", "level", "mixed")


def dump_corpus(corpus: Annotation) -> bytes:
    import json  # the command stores nothing, and starts faster without

    text, scheme = corpus.text, corpus.scheme
    parts = {"sentence_starts": _pack(text.sentence_starts), "marks": _pack(text.document_marks)}
    if text.tokens is not None:
        parts["tokens"] = text.tokens.joined()
    if text.characters is not None:
        parts["characters"] = text.characters.encode()
    if text.lines is not None:
        parts["line_steps"] = _pack(np.diff(text.lines, prepend=0))
    if corpus.tags is not None:
        parts["tags"] = _pack(corpus.tags)
    for index, column in enumerate(text.columns):
        parts[f"column {index}"] = column.joined()
    for kind, spans in (("spans", corpus.spans), ("written", corpus.written)):
        parts |= {f"{kind} {name}": _pack(getattr(spans, name)) for name in _SPAN_ARRAYS}
        if spans.gaps is not None:
            parts[f"{kind} gaps"] = _pack(
                np.array([(span, *gap) for span, gaps in enumerate(spans.gaps) for gap in gaps])
            )
    header = {
        "scheme": scheme.name,
        "definition": None if scheme == SCHEMES.get(scheme.name) else scheme_values(scheme),
        "document_ids": text.document_ids,
        "entities_cross_sentences": text.entities_cross_sentences,
        "format": text.format,
        "layout": corpus.layout,
        "classes": {
            "scheme": scheme.classes,
            "spans": corpus.spans.classes,
            "written": corpus.written.classes,
        },
        "flat": corpus.flat,
        "warnings": corpus.warnings,
        "sizes": {name: len(part) for name, part in parts.items()},
    }
    return _SIGNATURE + zlib.compress(b"".join([json.dumps(header).encode(), b"\n", *parts.values()]), 1)


def load_corpus(data: bytes) -> Annotation:
    import json

    if not data.startswith(_READABLE):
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
        sentence_starts=_unpack(parts["sentence_starts"]),
        tokens=Strings.from_joined(parts["tokens"]) if "tokens" in parts else None,
        lines=np.cumsum(_unpack(parts["line_steps"]), dtype=np.int32) if "line_steps" in parts else None,
        document_marks=_unpack(parts["marks"]),
        columns=tuple(Strings.from_joined(part) for name, part in parts.items() if name.startswith("column")),
        document_ids=tuple(header.get("document_ids", ())),
        characters=parts["characters"].decode() if "characters" in parts else None,
        entities_cross_sentences=header.get("entities_cross_sentences", False),
        format=header.get("format", ""),
    )
    spans, written = (_spans(kind, classes[kind], parts) for kind in ("spans", "written"))
    tags = _unpack(parts["tags"]).astype(np.int16).reshape(2, -1) if "tags" in parts else None
    scheme, warnings = _scheme(header, classes["scheme"]), tuple(header["warnings"])
    return Annotation(text, scheme, spans, written, tags, header["flat"], warnings, header.get("layout", ""))


def _scheme(header: dict[str, Any], classes: tuple[str, ...]) -> Scheme:
    if header.get("definition"):
        return replace(scheme_from_values(header["definition"]), name=header["scheme"])
    scheme = SCHEMES[header["scheme"]]
    return scheme if classes == scheme.classes else scheme.with_classes(classes)


def _spans(kind: str, classes: tuple[str, ...], parts: dict[str, bytes]) -> Spans:
    start, end, label, level, mixed = (_unpack(parts[f"{kind} {name}"]) for name in _SPAN_ARRAYS)
    spans = Spans(classes, start, end, label, level, mixed)
    if f"{kind} gaps" not in parts:
        return spans
    gaps = spans.all_gaps()
    for span, gap_start, gap_end in _unpack(parts[f"{kind} gaps"]).reshape(-1, 3).tolist():
        gaps[span] += ((gap_start, gap_end),)
    return spans.with_gaps(gaps)


def _pack(values: Ints) -> bytes:
    return values.astype("<i4").tobytes()


def _unpack(part: bytes) -> Ints:
    return np.frombuffer(part, "<i4").astype(np.int64)
