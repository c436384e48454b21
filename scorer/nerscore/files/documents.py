"""What the formats with character offsets share: matching documents, and checking their entities."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from nerscore.corpus.corpus import Corpus
from nerscore.corpus.parsed import NO_LEVEL, ParsedFile
from nerscore.files.miscounts import how_texts_differ, is_quote_of, why_misplaced
from nerscore.files.options import ReadOptions
from nerscore.grammar import clean_label
from nerscore.problems import MOST_PROBLEMS, Problem, Refusal, counted, listed, quoted, refusal
from nerscore.spans import Spans, Stretch, join_fragments
from nerscore.text import Text

# Its fragments in the document, its class, the text that it quotes if it does, and its line in the file.
ParsedEntity = tuple[Sequence[Stretch], str, str | None, int | None]


class ParsedDocument(NamedTuple):
    id: str | None
    text: str | None
    entities: Sequence[ParsedEntity]
    # Where it stands, for messages.
    file: str
    line: int | None = None


def parse_documents(documents: Iterable[ParsedDocument], options: ReadOptions, format: str) -> ParsedFile:
    """The entities on the gold's raw text if there is one, and otherwise on the documents' own."""
    gold = options.against if options.against is not None and options.against.is_raw else None
    reader = _Reader(options, gold)
    for document in documents:
        reader.add(document)
        if len(reader.problems) >= MOST_PROBLEMS:
            raise Refusal(reader.problems)
    if gold is not None:
        reader.check_all_are_there(gold)
    if reader.problems:
        raise Refusal(reader.problems)
    text = gold or replace(Text.from_documents(reader.texts), format=format)
    parsed = ParsedFile(options.name, text, spans=reader.spans())
    parsed.layout = f"{counted(len(reader.found), 'document')}, offsets in characters"
    if gold is not None:
        parsed.layout += f", matched by {'id' if reader.has_ids else 'position'}"
    if reader.padded:
        parsed.warn(f"the text of {listed(reader.padded)} differs from the gold's in white space at its end")
    return parsed


def describe_unmatched(ids: Sequence[str], expected: Sequence[str]) -> list[str]:
    """A message for the run's documents that the gold lacks, and one for those that the run lacks."""
    messages, given, known = [], set(ids), set(expected)
    if unknown := [each for each in ids if each not in known]:
        messages.append(
            f"the gold lacks {counted(len(unknown), 'document')} of the run: {listed(unknown)}. "
            f"Name each as the test data does, such as {quoted(expected[0])}"
        )
    if missing := [each for each in expected if each not in given]:
        messages.append(
            f"the run lacks {counted(len(missing), 'document')}: {listed(missing)}. "
            "Include every document, even one without entities"
        )
    return messages


def documents_of(corpus: Corpus) -> Iterator[tuple[str, str, list[tuple[list[Stretch], str]]]]:
    """Each document of raw text: its id, its text, and its entities' fragments and classes."""
    spans, marks = corpus.written.outer_first(), corpus.text.document_marks.tolist()
    names = [name for _, _, name, _ in spans]
    bounds = pairwise([*spans.start.searchsorted(marks).tolist(), len(spans)])
    for (name, text), mark, (first, past) in zip(corpus.text.documents().items(), marks, bounds, strict=True):
        entities = [
            ([(start - mark, end - mark) for start, end in spans.fragments(span)], names[span])
            for span in range(first, past)
        ]
        yield name, text, entities


class _Reader:
    def __init__(self, options: ReadOptions, gold: Text | None) -> None:
        self.options, self.gold = options, gold
        self.texts = {} if gold is None else gold.documents()
        marks = [] if gold is None else gold.document_marks.tolist()
        self.marks, self.size = dict(zip(self.texts, marks, strict=True)), 0
        self.has_ids: bool | None = None
        self.found: dict[str, None] = {}
        self.padded: list[str] = []
        self.problems: list[Problem] = []
        # Start, end and label of each entity, and the gaps of those that have any.
        self.rows, self.gaps = array("q"), dict[int, tuple[Stretch, ...]]()
        self.labels: dict[str, int] = {}

    def add(self, document: ParsedDocument) -> None:
        name = self._id_of(document)
        if name in self.found:
            self._refuse(document, f"the document {quoted(name)} occurs twice. Give each an id of its own")
            return
        self.found[name] = None
        if self.gold is None:
            self._keep_text(name, document)
        if name in self.texts and self._has_the_golds_text(name, document):
            self._add_entities(name, document)

    def check_all_are_there(self, gold: Text) -> None:
        messages = describe_unmatched(list(self.found), gold.document_ids)
        if messages and not self.has_ids:
            sizes = f"{counted(len(self.found), 'document')} and the gold {len(gold.document_ids):,}"
            messages = [f"the run has {sizes}. Give each its id, or include all in the gold's order"]
        if messages:
            raise Refusal(Problem(self.options.name, None, message) for message in messages)

    def spans(self) -> Spans:
        start, end, label = np.frombuffer(self.rows, np.int64).reshape(-1, 3).T.copy()
        spans = Spans.of(self.labels, start, end, label, NO_LEVEL).renamed(clean_label)
        return (
            spans.with_gaps([self.gaps.get(span, ()) for span in range(len(spans))]) if self.gaps else spans
        )

    def _id_of(self, document: ParsedDocument) -> str:
        if self.has_ids is None:
            self.has_ids = document.id is not None
        if self.has_ids != (document.id is not None):
            raise refusal(document.file, document.line, "only some documents have an id. Give each one")
        if document.id is not None:
            return normalize("NFC", document.id)
        number = len(self.found)
        if self.gold is None:
            return str(number + 1)
        return self.gold.document_ids[number] if number < len(self.texts) else f"\0{number}"

    def _keep_text(self, name: str, document: ParsedDocument) -> None:
        if document.text is None:
            if self.options.against is not None:
                fix = "The gold has tokens, so offsets need their text: add it, or write a tag for each token"
            elif self.options.role == "run":
                fix = "Name the test data with --against"
            else:
                fix = "Add it. Only a run can do without"
            raise refusal(document.file, document.line, f"the document {quoted(name)} has no text. {fix}")
        self.texts[name], self.marks[name] = document.text, self.size
        self.size += len(document.text) + 1

    def _has_the_golds_text(self, name: str, document: ParsedDocument) -> bool:
        text = self.texts[name]
        if document.text is None or document.text == text:
            return True
        if document.text.rstrip() == text.rstrip():
            self.padded.append(name)
            return True
        self._refuse(
            document,
            f"the text of {quoted(name)} is not the gold's: {how_texts_differ(document.text, text)}. "
            "Count offsets in the text exactly as it is stored",
        )
        return False

    def _add_entities(self, name: str, document: ParsedDocument) -> None:
        text, mark, rows, labels = self.texts[name], self.marks[name], self.rows, self.labels
        size = len(text)
        for fragments, label, quote, line in document.entities:
            start, end = fragments[0]
            # Nearly all entities pass this first test, which spares them the second.
            if not (len(fragments) == 1 and 0 <= start < end <= size and quote in (text[start:end], None)):
                if not is_quote_of(quote, fragments, text):
                    message = f"in {quoted(name)}, {why_misplaced(fragments, quote, text, document.entities)}"
                    self.problems.append(Problem(document.file, line or document.line, message))
                    if len(self.problems) >= MOST_PROBLEMS:
                        return
                    continue
                start, end, gaps = join_fragments(fragments)
                if gaps:
                    self.gaps[len(rows) // 3] = tuple((mark + left, mark + right) for left, right in gaps)
            rows.extend((mark + start, mark + end, labels.setdefault(label, len(labels))))

    def _refuse(self, document: ParsedDocument, message: str) -> None:
        self.problems.append(Problem(document.file, document.line, message))
