"""Putting a run on the gold's text where one of the two is raw text. Nothing here sees the gold's labels."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from nerscore.arrays import Bools, Ints, distinct
from nerscore.corpus.corpus import Corpus, build_corpus
from nerscore.corpus.parsed import ParsedFile
from nerscore.corpus.placement import refuse_spans
from nerscore.files.documents import ParsedDocument, parse_documents
from nerscore.files.miscounts import BYTE_ORDER_MARK, first_difference
from nerscore.files.options import ReadOptions
from nerscore.problems import Refusal, quoted, refusal
from nerscore.schemes.scheme import Scheme
from nerscore.strings import Strings
from nerscore.text import Text

_SHOWN = 20
_BLOCK = 1 << 16
# Unicode has no white space past U+3000.
_SPACES = [*filter(str.isspace, map(chr, range(0x3001))), BYTE_ORDER_MARK]
_IS_VISIBLE = np.ones(1 << 16, bool)
_IS_VISIBLE[list(map(ord, _SPACES))] = False


def place(parsed: ParsedFile, against: Corpus) -> None:
    """Refuses the run, or leaves it with the gold's text and with spans that count its positions."""
    gold = against.text
    if parsed.text is gold:
        return
    if not parsed.text.is_raw:
        raw = _in_order(gold, parsed.text.document_ids)
        _tokens_on_raw_text(parsed, raw, against.scheme)
        parsed.text = raw
    raw = gold if gold.is_raw else _in_order(parsed.text, gold.document_ids)
    if parsed.text is not raw:
        _offsets_on_raw_text(parsed, raw)
        parsed.text = raw
    if not gold.is_raw:
        _offsets_on_tokens(parsed, gold)
    parsed.text, parsed.tags, parsed.files = gold, [], ()


def _in_order(raw: Text, ids: tuple[str, ...]) -> Text:
    """The raw text with its documents in the order of these ids, if they are its own."""
    if ids == raw.document_ids or sorted(ids) != sorted(raw.document_ids):
        return raw
    documents = raw.documents()
    return Text.from_documents({name: documents[name] for name in ids})


def _tokens_on_raw_text(parsed: ParsedFile, gold: Text, scheme: Scheme) -> None:
    run = parsed.text
    if run.tokens is None:
        cause = "the run has tags without tokens, and the gold is raw text, which has no tokens to count"
        raise refusal(parsed.name, None, f"{cause}. Write each token before its tag, or character offsets")
    found = _find(run.tokens, gold)
    if isinstance(found, tuple):
        token, position = found
        cause = "the tokens do not spell the gold's text"
        fix = "Keep every character but white space, and the documents in the gold's order"
        raise Refusal([parsed.problem(token, f"{cause}: {_contrast(run, token, gold, position)}. {fix}")])
    marks = found[0, :-1].searchsorted(gold.document_marks)
    breaks = distinct(np.append(run.sentence_starts, marks))
    own = replace(run, sentence_starts=breaks, document_marks=marks)
    spans = build_corpus(parsed, own, scheme).written.moved(*found)
    parsed.spans = spans.take(spans.start < spans.end)
    parsed.layout += "; tokens found in the gold's text"


def _offsets_on_tokens(parsed: ParsedFile, gold: Text) -> None:
    run, spans = parsed.text, parsed.spans
    assert spans is not None
    cause = "the run has offsets in characters and the gold has tokens"
    fix = "Write a tag for each of the gold's tokens"
    if gold.tokens is None:
        raise refusal(parsed.name, None, f"{cause}, without their text. {fix}")
    found = _find(gold.tokens, run)
    if isinstance(found, tuple):
        token, position = found
        contrast = _contrast(run, position, gold, token)
        raise Refusal([parsed.problem(position, f"{cause}, which do not spell its text: {contrast}. {fix}")])
    # Each character's token, if one starts or ends there.
    tokens = np.full((2, run.size + 1), -1)
    tokens[0, found[0]] = np.arange(gold.size + 1)
    tokens[1, found[1, ::-1]] = np.arange(gold.size + 1)[::-1]
    pieces = spans.in_fragments()
    uneven = (tokens[0, pieces.start] < 0) | (tokens[1, pieces.end] < 0)
    refuse_spans(parsed, pieces, uneven, f"does not start and end where tokens do, but {cause}. {fix}")
    parsed.spans = spans.moved(*tokens)
    parsed.layout += "; the gold's tokens found in its text"


def _offsets_on_raw_text(parsed: ParsedFile, gold: Text) -> None:
    """For the same documents, perhaps in another order."""
    run = parsed.text
    assert parsed.spans is not None
    documents = [ParsedDocument(name, text, (), parsed.name) for name, text in run.documents().items()]
    options = ReadOptions(parsed.name, "run", against=gold)
    parsed.warnings += parse_documents(documents, options, run.format).warnings
    marks = dict(zip(gold.document_ids, gold.document_marks.tolist(), strict=True))
    sizes = {name: len(text) for name, text in gold.documents().items()}
    positions = np.concatenate(
        [
            *(
                marks[name] + np.minimum(np.arange(len(text) + 1), sizes[name])
                for name, text in run.documents().items()
            ),
            [gold.size],
        ]
    )
    spans = parsed.spans.moved(positions, positions)
    parsed.spans = spans.take(spans.start < spans.end)


def _find(tokens: Strings, raw: Text) -> Ints | tuple[int, int]:
    """Where the tokens lie in raw text, as the two rows that `Spans.moved` takes.

    If they do not spell the text, white space aside, the first token and the first position that differ.
    """
    assert raw.characters is not None
    spelt = _without_spaces(tokens.joined().decode())
    # Here each token still ends in its NUL. This counts the visible characters before each token.
    ends = _positions(spelt, lambda codes: codes == 0)
    before = np.append(0, ends - np.arange(len(ends)))
    # The position of each visible character, between one before the text and one after it.
    visible = _positions(f"\0{raw.characters}\0", lambda codes: _IS_VISIBLE.take(codes, mode="clip"))
    visible -= 1
    spelt, characters = spelt.replace("\0", ""), _without_spaces(raw.characters)
    if spelt != characters:
        token = int(before.searchsorted(first_difference(spelt, characters), "right")) - 1
        return token, min(int(visible[before[token] + 1]), raw.size - 1)
    return np.stack([visible[before + 1], visible[before] + 1], dtype=np.int64)


def _without_spaces(text: str) -> str:
    for space in _SPACES:
        text = text.replace(space, "")
    return text


def _positions(text: str, test: Callable[[Ints], Bools]) -> Ints:
    """Where the code points pass the test. Block by block, since each takes four bytes."""
    found = []
    for start in range(0, len(text), _BLOCK):
        codes = np.frombuffer(text[start : start + _BLOCK].encode("utf-32-le"), "<u4")
        found.append((np.flatnonzero(test(codes)) + start).astype(np.int32))
    return np.concatenate(found)


def _contrast(run: Text, position: int, gold: Text, gold_position: int) -> str:
    def shown(text: Text, start: int) -> str:
        words = text.quote(start, min(start + (_SHOWN if text.is_raw else 3), text.size)).strip()
        return quoted(words) if words else "nothing more"

    where = gold.place_of(min(gold_position, gold.size - 1))
    return f"the run has {shown(run, position)} and the gold {shown(gold, gold_position)} ({where})"
