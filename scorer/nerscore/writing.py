"""Writing a corpus in any format, and telling what that format cannot hold."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from nerscore.corpus import MISSING_TOKEN, Corpus
from nerscore.formats import known_format
from nerscore.formats.layout import DOCSTART
from nerscore.formats.vertical import token_ids
from nerscore.formats.xml import escaped
from nerscore.problems import counted
from nerscore.schemes.cnec import flat_view
from nerscore.spans import Spans, iob2_names

_NOT_IN_XML = "\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
# What a token cannot hold in each format; the column formats share the default.
_FORBIDDEN = {
    "brackets": "[ \t\n\r\xa0]|^$",
    "cnec-xml": f"[ \t\n\r\xa0{_NOT_IN_XML}]|^$",
    "nametag-xml": f"[\r{_NOT_IN_XML}]",
    "jsonl": "\0",
    "tags": "\0",
}


def write(corpus: Corpus, format: str | None = None) -> bytes:
    """The corpus as a UTF-8 file; by default in its scheme's usual format. See also `losses`."""
    format = known_format(format or corpus.scheme.usual_format)
    return "".join(_WRITERS[format](corpus, _tokens(corpus, format))).encode()


def write_text(corpus: Corpus, columns: Sequence[int] = ()) -> bytes:
    """The test file for teams: the tokens and the chosen further columns, in the scheme's usual layout."""
    format = corpus.scheme.usual_format
    if format == "brackets" and not columns:
        return write(Corpus.unlabelled(corpus.text, corpus.scheme))
    fields = [_tokens(corpus, "conll"), *map(corpus.column, columns)]
    fields = [[value or MISSING_TOKEN for value in column] for column in fields]
    return "".join(_rows(corpus, fields, tags=[], indexed=format == "germeval")).encode()


def losses(corpus: Corpus, format: str) -> list[str]:
    """What writing the corpus in this format would lose or change, one sentence each."""
    lost = []
    if dropped := len(corpus.written) - len(_kept(corpus, known_format(format))):
        lost.append(
            f"{counted(dropped, 'entity', 'entities')} of {len(corpus.written):,} will be lost: {_why(corpus, format)}"
        )
    if (
        corpus.scheme.structure == "nested"
        and format in ("conll", "germeval")
        and not corpus.flat
        and len(corpus.spans)
    ):
        lost.append("types become supertypes: this is the flat view")
    if corpus.tags is not None and format not in _KEEPING_TAGS:
        kept = _kept(corpus, format)
        if moved := int(np.count_nonzero(kept.nested().level != kept.level)):
            lost.append(
                f"{counted(moved, 'entity', 'entities')} will change level: here the level is the depth"
            )
        if mixed := int(np.count_nonzero(kept.mixed)):
            lost.append(
                f"{counted(mixed, 'mixed chunk')} will take the first tag's class, which can change scores"
            )
    if changed := sum(old != new for old, new in zip(corpus.tokens(), _tokens(corpus, format), strict=True)):
        lost.append(f"{counted(changed, 'token')} will have '_' for a character that the format cannot hold")
    if len(corpus.text.document_marks) and format not in ("germeval", "conll", "nametag-conll"):
        lost.append("the document boundaries will be lost")
    return lost


def _tokens(corpus: Corpus, format: str) -> list[str]:
    forbidden = re.compile(_FORBIDDEN.get(format, "[\t\n\r]"))
    return [forbidden.sub(MISSING_TOKEN, token) for token in corpus.tokens()]


def _kept(corpus: Corpus, format: str) -> Spans:
    """The spans that a format can hold, outer first."""
    spans = corpus.written.outer_first()
    if corpus.scheme.structure == "nested":
        return flat_view(corpus) if format in ("conll", "germeval") else spans
    if corpus.tags is None or (format in _KEEPING_TAGS and format != "conll") or format == "nametag-vertical":
        return spans
    if format == "conll":
        return spans.take(spans.level == 0)
    # Brackets cannot cross, but an inner span may reach out of an outer one.
    outer = spans.take(spans.level == 0)
    inside = np.full(corpus.token_count + 1, -1)
    for number, (start, end, _, _) in enumerate(outer):
        inside[start + 1 : end] = number
    before, after = inside[spans.start], inside[spans.end]
    within = (before >= 0) & (spans.end <= outer.end[before]) if len(outer) else False
    within = within | ((after >= 0) & (spans.start >= outer.start[after]) if len(outer) else False)
    return spans.take(within | ((before < 0) & (after < 0)))


def _why(corpus: Corpus, format: str) -> str:
    if corpus.scheme.structure == "nested":
        return "the flat view keeps only the outermost entities that have a flat class"
    return (
        "CoNLL columns hold only the outer level"
        if format == "conll"
        else "they cross an outer entity's border"
    )


def _tag_columns(corpus: Corpus, format: str) -> list[list[str]]:
    """One column of tags per level."""
    spans = _kept(corpus, format)
    levels = [spans.take(spans.level == level) for level in range(spans.level.max(initial=0) + 1)]
    codes = [level.iob2(corpus.token_count) for level in levels] if corpus.tags is None else list(corpus.tags)
    names = np.array(iob2_names(spans.classes), object)
    return [names[row].tolist() for row in codes]


def _stacked(columns: list[list[str]]) -> list[str]:
    """Each token's tags as one, outermost first."""
    return [
        re.sub(r"(\|O)+$", "", tag) if "|" in tag else tag
        for tag in map("|".join, zip(*columns, strict=True))
    ]


def _sentences(corpus: Corpus) -> Iterator[tuple[int, int]]:
    return pairwise(corpus.sentence_starts.tolist())


def _rows(
    corpus: Corpus, fields: list[list[str]], tags: list[list[str]], *, indexed: bool = False
) -> Iterator[str]:
    marks = corpus.text.document_marks.tolist() if fields else []
    docstart = "\t".join([DOCSTART, *["-X-"] * (len(fields) - 1), *["O"] * len(tags)]) + "\n\n"
    rows = list(map("\t".join, zip(*fields, *tags, strict=True)))
    marks.reverse()
    for start, end in _sentences(corpus):
        while marks and marks[-1] <= start:
            marks.pop()
            yield docstart
        for index, row in enumerate(rows[start:end], 1):
            yield f"{index}\t{row}\n" if indexed else f"{row}\n"
        yield "\n"
    yield docstart * len(marks)


def _germeval(corpus: Corpus, tokens: list[str]) -> Iterator[str]:
    tags = [*_tag_columns(corpus, "germeval"), ["O"] * len(tokens)][:2]
    return _rows(corpus, [tokens], tags, indexed=True)


def _conll(corpus: Corpus, tokens: list[str]) -> Iterator[str]:
    further = [corpus.column(index) for index in range(len(corpus.columns))]
    return _rows(corpus, [tokens, *further], _tag_columns(corpus, "conll")[:1])


def _tags(corpus: Corpus, tokens: list[str]) -> Iterator[str]:
    tags = _tag_columns(corpus, "tags")
    return _rows(corpus, [], tags if corpus.tags is not None else [_stacked(tags)])


def _nametag_conll(corpus: Corpus, tokens: list[str]) -> Iterator[str]:
    return _rows(corpus, [tokens], [_stacked(_tag_columns(corpus, "nametag-conll"))])


def _marked_up(
    corpus: Corpus, words: list[str], opening: Callable[[str], str], closing: str
) -> Iterator[str]:
    """Each sentence with its entities opened and closed around their words."""
    for start, end, name, _ in reversed(list(_kept(corpus, "brackets"))):
        words[start] = opening(name) + words[start]
        words[end - 1] += closing
    return (" ".join(words[start:end]) for start, end in _sentences(corpus))


def _brackets(corpus: Corpus, tokens: list[str]) -> Iterator[str]:
    for sentence in _marked_up(corpus, list(map(escaped, tokens)), lambda name: f"<{_one_word(name)} ", ">"):
        yield re.sub(r"(<[^ <>]+) (?=<)", r"\1", sentence) + "\n"


def _cnec_xml(corpus: Corpus, tokens: list[str]) -> Iterator[str]:
    yield "<doc>\n"
    sentences = _marked_up(corpus, list(map(escaped, tokens)), lambda name: _ne(_one_word(name)), "</ne>")
    yield from (f"{sentence}\n" for sentence in sentences)
    yield "</doc>\n"


def _nametag_xml(corpus: Corpus, tokens: list[str]) -> Iterator[str]:
    words = [f"<token>{escaped(token)}</token>" for token in tokens]
    return (f"<sentence>{sentence}</sentence>\n" for sentence in _marked_up(corpus, words, _ne, "</ne>"))


def _one_word(name: str) -> str:
    return re.sub(r"[\s<>]", "_", name)


def _ne(name: str) -> str:
    return '<ne type="{}">'.format(escaped(name).replace('"', "&quot;"))


def _vertical(corpus: Corpus, tokens: list[str]) -> Iterator[str]:
    spans = _kept(corpus, "nametag-vertical")
    for first, (start, end, name, _) in zip(token_ids(corpus.text, spans.start).tolist(), spans, strict=True):
        yield f"{','.join(map(str, range(first, first + end - start)))}\t{name}\t{' '.join(tokens[start:end])}\n"


def _jsonl(corpus: Corpus, tokens: list[str]) -> Iterator[str]:
    spans = _kept(corpus, "jsonl")
    nested = corpus.scheme.structure == "nested"
    tags = [] if nested else _tag_columns(corpus, "jsonl")
    entities, firsts = list(spans), spans.start.searchsorted(corpus.sentence_starts).tolist()
    for (start, end), (first, past) in zip(_sentences(corpus), pairwise(firsts), strict=True):
        record: dict[str, object] = {"tokens": tokens[start:end]}
        record |= {
            key: column[start:end] for key, column in zip(("ner_tags", "nested_ner_tags"), tags, strict=False)
        }
        if nested:
            record["spans"] = [
                {"start": a - start, "end": b - start, "label": c} for a, b, c, _ in entities[first:past]
            ]
        yield json.dumps(record, ensure_ascii=False) + "\n"


# The formats that hold GermEval's tags as written.
_KEEPING_TAGS = ("germeval", "conll", "tags", "nametag-conll", "jsonl")
_WRITERS: dict[str, Callable[[Corpus, list[str]], Iterator[str]]] = {
    "germeval": _germeval,
    "conll": _conll,
    "tags": _tags,
    "brackets": _brackets,
    "cnec-xml": _cnec_xml,
    "nametag-conll": _nametag_conll,
    "nametag-vertical": _vertical,
    "nametag-xml": _nametag_xml,
    "jsonl": _jsonl,
}
