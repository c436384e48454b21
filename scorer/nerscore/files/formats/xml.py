"""CNEC XML, with a sentence per line, and NameTag XML, with `<sentence>` and `<token>` elements."""

import re
from array import array
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from xml.parsers import expat

import numpy as np

from nerscore.arrays import distinct
from nerscore.corpus.corpus import Corpus
from nerscore.corpus.parsed import NO_LEVEL, ParsedFile
from nerscore.files.formats import brackets
from nerscore.files.losses import mark_up, one_word
from nerscore.files.options import ReadOptions
from nerscore.limits import MOST_DEPTH, TOO_DEEP
from nerscore.problems import Refusal, quoted, refusal
from nerscore.schemes.builtin import SCHEMES
from nerscore.spans import Spans
from nerscore.strings import Strings
from nerscore.text import Text

_ROOT = "nerscore-root"


def read_cnec(data: bytes, options: ReadOptions) -> ParsedFile:
    reader = _CnecReader(options.name)
    reader.parse(data)
    return replace(brackets.read(bytes(reader.brackets), options), layout="CNEC XML, a sentence per line")


def read_nametag(data: bytes, options: ReadOptions) -> ParsedFile:
    reader = _NameTagReader(options.name)
    reader.parse(data)
    starts = distinct(np.array([0, *reader.breaks, len(reader.lines)]))
    text = Text(starts, Strings.from_joined(bytes(reader.tokens)), np.array(reader.lines, np.int32))
    start, end, label = np.array(reader.spans, np.int64).reshape(-1, 3).T
    spans = Spans.of(reader.labels, start, end, label, NO_LEVEL)
    layout = "NameTag XML, with <sentence>, <token> and <ne>"
    return ParsedFile(options.name, text, spans=spans, scheme=SCHEMES["cnec2"], layout=layout)


def write_cnec(corpus: Corpus, tokens: list[str]) -> Iterator[str]:
    words = [escape(token, quote=False) for token in tokens]
    yield "<doc>\n"
    for sentence in mark_up(corpus, words, lambda name: _ne(one_word(name)), "</ne>"):
        yield f"{sentence}\n"
    yield "</doc>\n"


def write_nametag(corpus: Corpus, tokens: list[str]) -> Iterator[str]:
    words = [f"<token>{escape(token, quote=False)}</token>" for token in tokens]
    return (f"<sentence>{sentence}</sentence>\n" for sentence in mark_up(corpus, words, _ne, "</ne>"))


def _ne(name: str) -> str:
    return f'<ne type="{escape(name)}">'


class _Reader:
    elements: tuple[str, ...]

    def __init__(self, name: str) -> None:
        self.name = name
        # The open <ne> elements, and the open elements of any kind.
        self.depth = self.open_elements = 0
        self.parser = expat.ParserCreate("utf-8")
        self.parser.buffer_text = True

    def parse(self, data: bytes) -> None:
        if b"<treex_document" in data[:1000]:
            message = (
                "the file is a Treex document. Use CNEC's plain or XML files, which hold the same entities"
            )
            raise refusal(self.name, None, message)
        if (position := data.find(b"<!ENTITY")) >= 0:
            message = (
                "XML entity declarations are not accepted. Remove them, and write the characters themselves"
            )
            raise refusal(self.name, data.count(b"\n", 0, position) + 1, message)
        # Inside our own root, a file needs none, and no declaration of any kind can take effect.
        prolog = re.match(rb"\s*(<\?xml[^>]*>)?\s*(<!DOCTYPE[^>\[]*>)?", data)
        body = prolog.end() if prolog else 0
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self.characters
        try:
            self.parser.Parse(f"<{_ROOT}>".encode() + b"\n" * data.count(b"\n", 0, body))
            self.parser.Parse(data[body:])
            self.parser.Parse(f"</{_ROOT}>".encode(), True)
        except expat.ExpatError as error:
            advice = "Close every element that is opened, and write & < > in text as &amp; &lt; &gt;"
            message = f"the XML is broken: {expat.ErrorString(error.code)}. {advice}"
            raise refusal(self.name, error.lineno, message) from None

    def refusal(self, message: str) -> Refusal:
        return refusal(self.name, self.parser.CurrentLineNumber, message)

    def start(self, element: str, label: str) -> None:
        raise NotImplementedError

    def end(self, element: str) -> None:
        raise NotImplementedError

    def characters(self, text: str) -> None:
        raise NotImplementedError

    def _start(self, element: str, attributes: dict[str, str]) -> None:
        self.depth += element == "ne"
        self.open_elements += 1
        if max(self.depth, self.open_elements - self.depth) > MOST_DEPTH:
            raise self.refusal(TOO_DEEP)
        if element == "ne":
            if not attributes.get("type", "").strip():
                raise self.refusal('an <ne> has no type. Write it as in <ne type="pf">')
        elif element not in self.elements and element != _ROOT:
            known = ", ".join(f"<{name}>" for name in self.elements)
            raise self.refusal(
                f"the element {quoted(element)} is not part of this format. Use {known} and <ne>"
            )
        self.start(element, attributes.get("type", "").strip())

    def _end(self, element: str) -> None:
        self.depth -= element == "ne"
        self.open_elements -= 1
        self.end(element)


class _CnecReader(_Reader):
    """Rewrites the file in brackets, line for line, since its tokens follow their rules."""

    elements = ("doc",)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.brackets = bytearray()
        self.line = 1

    def start(self, element: str, label: str) -> None:
        if re.search(r"[\s<>]", label):
            raise self.refusal(f"the type {quoted(label)} holds a space or a bracket. Write it as one word")
        if self.brackets.endswith(b"\n") and self.parser.CurrentLineNumber > self.line:
            # A comment had lines of its own.
            self._write("\n" * (self.parser.CurrentLineNumber - self.line))
        self._write(f"<{label} " if element == "ne" else " ")

    def end(self, element: str) -> None:
        self._write(">" if element == "ne" else " ")

    def characters(self, text: str) -> None:
        if self.depth and "\n" in text:
            message = "an <ne> does not end in its line. Keep each sentence on one line, with its </ne>"
            raise refusal(self.name, self.line, message)
        self._write(escape(text, quote=False))

    def _write(self, text: str) -> None:
        self.brackets += text.encode()
        self.line += text.count("\n")


class _NameTagReader(_Reader):
    elements = ("sentence", "token", "doc")

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.tokens = bytearray()
        self.lines, self.breaks, self.spans = array("i"), array("q"), array("q")
        self.labels: dict[str, int] = {}
        self.open: list[int] = []
        self.in_token = False

    def start(self, element: str, label: str) -> None:
        if self.in_token:
            raise self.refusal(f"<{element}> stands inside a <token>. Put it around the token")
        if element == "token":
            self.in_token = True
            self.lines.append(self.parser.CurrentLineNumber)
        elif element == "ne":
            self.open.append(len(self.spans))
            self.spans.extend((len(self.lines), 0, self.labels.setdefault(label, len(self.labels))))
        else:
            self.breaks.append(len(self.lines))

    def end(self, element: str) -> None:
        if element == "token":
            self.in_token = False
            self.tokens.append(0)
        elif element == "ne":
            span = self.open.pop()
            if self.spans[span] == len(self.lines):
                raise self.refusal("an <ne> has no <token> in it. Remove it, or put its tokens inside")
            self.spans[span + 1] = len(self.lines)
        else:
            self.breaks.append(len(self.lines))

    def characters(self, text: str) -> None:
        if self.in_token:
            self.tokens += text.encode()
        elif not text.isspace():
            # The parser hands text over when it reaches the next tag.
            line = self.parser.CurrentLineNumber - text.lstrip().count("\n")
            message = f"the text {quoted(text.strip())} is outside a token. Put each word in <token>"
            raise refusal(self.name, max(line, 1), message)
