"""Placing a language model's output in a text. That is a guess, which only `nerscore convert` makes."""

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from posixpath import splitext

from nerscore.arrays import offsets
from nerscore.corpus.corpus import Corpus
from nerscore.corpus.parsed import NO_LEVEL, ParsedFile
from nerscore.files.decoding import as_utf8
from nerscore.files.documents import describe_unmatched
from nerscore.files.formats.model_output import TAG, WRAPPERS, Answer, answers
from nerscore.files.names import document_ids
from nerscore.files.read import as_run
from nerscore.files.source import Source, gunzip_members, open_source, unwrap
from nerscore.files.units import as_raw_text, spaced_tokens
from nerscore.grammar import clean_label
from nerscore.problems import Problem, Refusal, counted, quoted, refusal
from nerscore.spans import Spans, Stretch
from nerscore.text import Text

_WORD = re.compile(r"\w+|[^\s\ufeff]")
_VISIBLE = re.compile(r"[^\s\ufeff]")


def place_model_output(
    source: Source, against: Corpus, name: str, encoding: str | None = None, key: str | None = None
) -> Corpus:
    """The run that the output probably means. Its warnings list each entity that could not be placed."""
    placer = _Placer(against)
    for stretch, content in _paired(
        _read(source, name, encoding, key), placer.raw, against.text.document_ids, name
    ):
        placer.add(stretch, content)
    spans = Spans.from_tuples(
        (start, end, clean_label(label), NO_LEVEL) for start, end, label in placer.placed
    )
    parsed = ParsedFile(name, against.text, spans=spans, layout="a language model's output, placed by guess")
    placed = counted(len(spans), "entity", "entities")
    parsed.warn(f"placed {placed} by guess, and could not place {len(placer.lost):,}")
    if placer.repeated:
        strings = counted(placer.repeated, "string")
        parsed.warn(f"every occurrence is marked of {strings} listed once and found several times")
    for message in placer.lost:
        parsed.warn(message)
    return as_run(parsed, against)


def _read(source: Source, name: str, encoding: str | None, key: str | None) -> list[Answer]:
    def answers_in(data: bytes, file: str) -> list[Answer]:
        return answers(as_utf8(unwrap(data, file), file, encoding, "--encoding"), key)

    files = open_source(source, name)
    if isinstance(files, bytes):
        return answers_in(files, name)
    if len(files) == 1:
        return answers_in(next(iter(files.values())), name)
    files = gunzip_members(files, name)
    ids = document_ids([splitext(path)[0] for path in files])
    return [
        answer._replace(id=each)
        for each, (path, data) in zip(ids, files.items(), strict=True)
        for answer in answers_in(data, f"{name}/{path}") or [Answer(None, [])]
    ]


def _paired(
    found: list[Answer], text: Text, known: tuple[str, ...], name: str
) -> Iterator[tuple[Stretch, str | list[tuple[str, str]]]]:
    """Each answer's content, after the document or the sentence that it is for."""
    documents = list(pairwise([*text.document_marks.tolist(), text.size]))
    sentences = list(pairwise(text.sentence_starts.tolist()))
    ids = [answer.id for answer in found if answer.id is not None]
    contents = [answer.content for answer in found]
    if len(found) == 1 and isinstance(whole := contents[0], str) and not ids:
        lines = [line for line in whole.split("\n") if line.strip()]
        contents = list(lines) if len(lines) in (len(documents), len(sentences)) else contents
    by_id: Mapping[str, Stretch] = dict(zip(text.document_ids, documents, strict=True))
    if known and ids and len(ids) == len(found):
        messages = describe_unmatched(ids, text.document_ids)
        if len(set(ids)) < len(ids):
            messages.append("some documents have several answers. Give each exactly one")
        if messages:
            raise Refusal(Problem(name, None, message) for message in messages)
        return zip(map(by_id.__getitem__, ids), contents, strict=True)
    for units in (documents, sentences, [(0, text.size)]):
        if len(units) == len(contents):
            return zip(units, contents, strict=True)
    sizes = f"{counted(len(documents), 'document')} and {counted(len(sentences), 'sentence')}"
    message = f"there are {counted(len(found), 'answer')} for a text of {sizes}"
    raise refusal(name, None, f"{message}. Give each document or each sentence one, in order")


class _Placer:
    """Offsets count the visible characters of one document or sentence, until an entity is placed."""

    def __init__(self, against: Corpus) -> None:
        self.against, self.raw = against, as_raw_text(against).text
        if against.text.is_raw:
            starts, ends = (bounds.tolist() for bounds in self.raw.word_bounds)
        else:
            starts = offsets([len(token) + 1 for token in spaced_tokens(against)]).tolist()
            starts, ends = starts[:-1], [start - 1 for start in starts[1:]]
        # The word or token that starts at an offset of the raw text, and the one after that which ends there.
        self.starts = {start: word for word, start in enumerate(starts)}
        self.ends = {end: word + 1 for word, end in enumerate(ends)}
        self.placed: list[tuple[int, int, str]] = []
        self.lost: list[str] = []
        self.repeated = 0
        self.positions: list[int] = []
        self.text, self.start = "", 0

    def add(self, stretch: Stretch, content: str | list[tuple[str, str]]) -> None:
        self.start, self.text = stretch[0], self.raw.quote(*stretch)
        self.positions = [self.start + match.start() for match in _VISIBLE.finditer(self.text)]
        if isinstance(content, str):
            self._add_marked(content)
        else:
            self._add_strings(content)

    def _add_marked(self, answer: str) -> None:
        words, entities = self._without_tags(answer)
        spelt, moved = "".join(words), _alignment(words, _WORD.findall(self.text))
        for start, end, label, quote in entities:
            places = moved[start:end]
            if not places or places[0] < 0 or places != list(range(places[0], places[0] + len(places))):
                self._lose(quote or spelt[start:end], label, "the text does not have it at that place")
            elif not self.against.text.is_raw and not self._is_whole_words(places[0], places[-1] + 1):
                self._lose(quote, label, "it starts or ends inside a token")
            else:
                self._place(places[0], places[-1] + 1, label)

    def _without_tags(self, answer: str) -> tuple[list[str], list[tuple[int, int, str, str]]]:
        """The answer's words, and each entity's start, end, class and text."""
        pieces: list[str] = []
        entities, open_tags, size, position = [], list[tuple[str, int, int]](), 0, 0
        for tag in TAG.finditer(answer):
            if tag[0] in self.text:
                continue
            pieces.append(answer[position : tag.start()])
            size, position = size + len(_VISIBLE.findall(pieces[-1])), tag.end()
            if tag[2] in WRAPPERS:
                continue
            if not tag[1]:
                open_tags.append((tag[2], size, len(pieces)))
                continue
            if all(label != tag[2] for label, _, _ in open_tags):
                self._lose(pieces[-1][-20:], tag[2], "its tag is never opened")
                continue
            while (opened_tag := open_tags.pop())[0] != tag[2]:
                self._lose(pieces[opened_tag[2]][:20], opened_tag[0], "its tag is never closed")
            entities.append((opened_tag[1], size, tag[2], "".join(pieces[opened_tag[2] :])))
        pieces.append(answer[position:])
        for label, _, piece in open_tags:
            self._lose(pieces[piece][:20], label, "its tag is never closed")
        return _WORD.findall("".join(pieces)), self._within_depth(entities)

    def _within_depth(self, entities: list[tuple[int, int, str, str]]) -> list[tuple[int, int, str, str]]:
        kept, open_ends = [], list[int]()
        entities.reverse()  # of two around the same words, the outer one was closed last
        for start, end, label, quote in sorted(entities, key=lambda each: (each[0], -each[1])):
            open_ends = [each for each in open_ends if each > start]
            if len(open_ends) < self.against.scheme.most_depth:
                kept.append((start, end, label, quote))
                open_ends.append(end)
            else:
                self._lose(quote, label, "it nests deeper than the scheme allows")
        return kept

    def _add_strings(self, entities: list[tuple[str, str]]) -> None:
        visible = "".join(_VISIBLE.findall(self.text))
        listed: dict[str, list[tuple[str, str]]] = {}
        for words, label in entities:
            if label:
                listed.setdefault("".join(_VISIBLE.findall(words)), []).append((words, label))
            else:
                self._lose(words, label, "it has no class")
        taken = bytearray(len(visible))
        # Longer strings go first, so that "Enne" does not take the place of "Lake Enne".
        for spelt in sorted(listed, key=len, reverse=True):
            mentions = listed[spelt]
            matches = re.finditer(f"(?={re.escape(spelt)})", visible) if spelt else ()
            whole = [at for match in matches if self._is_whole_words(at := match.start(), at + len(spelt))]
            free: list[int] = []
            for at in whole:
                if not any(taken[at : at + len(spelt)]) and (len(mentions) == 1 or len(free) < len(mentions)):
                    free.append(at)
                    taken[at : at + len(spelt)] = b"\1" * len(spelt)
            if not free and self.against.scheme.structure == "nested":
                free = whole
            if len(mentions) == 1 < len(free):
                mentions, self.repeated = mentions * len(free), self.repeated + 1
            for at, (_, label) in zip(free, mentions, strict=False):
                self._place(at, at + len(spelt), label)
            for words, label in mentions[len(free) :]:
                self._lose(words, label, "its places are taken" if whole else "the text does not have it")

    def _is_whole_words(self, start: int, end: int) -> bool:
        return self.positions[start] in self.starts and self.positions[end - 1] + 1 in self.ends

    def _place(self, start: int, end: int, label: str) -> None:
        start, end = self.positions[start], self.positions[end - 1] + 1
        if not self.against.text.is_raw:
            start, end = self.starts[start], self.ends[end]
        self.placed.append((start, end, label))

    def _lose(self, words: str, label: str, why: str) -> None:
        if self.against.text.is_raw:
            where = f"document {quoted(self.raw.document_ids[self.raw.document_of(self.start)])}"
        else:
            where = f"sentence {self.raw.sentence_of(self.start) + 1}"
        self.lost.append(
            f"not placed in {where}: {quoted(words)}{f' as {quoted(label)}' if label else ''}: {why}"
        )


def _alignment(words: list[str], expected: list[str]) -> list[int]:
    """For each character of the words, its place among those of the expected ones, or -1."""
    ours, theirs = (list(accumulate(map(len, each), initial=0)) for each in (words, expected))
    if "".join(words) == "".join(expected):
        return list(range(ours[-1]))
    places = [-1] * ours[-1]
    for first, other, size in SequenceMatcher(None, words, expected).get_matching_blocks():
        places[ours[first] : ours[first + size]] = range(theirs[other], theirs[other + size])
    return places
