"""Where an error is and what it says, in words that let a person find it in the gold."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from nerscore.corpus.corpus import Corpus
from nerscore.findings.errors import Entity
from nerscore.metrics.views import LEVELS
from nerscore.tables import Cell
from nerscore.text import Text

# A longer fragment is quoted by its two ends.
_MOST_QUOTED_TOKENS, _MOST_QUOTED_CHARACTERS = 40, 200


class Fault(NamedTuple):
    """An error's kind, and the gold's and the run's entity in words."""

    kind: str
    gold: str
    run: str


def entities_of(place: Mapping[str, Any]) -> tuple[Entity | None, Entity | None]:
    """The gold's and the run's entity in one of the `places` of a finding."""
    gold, run = (Entity.from_json(place[side]) if place[side] else None for side in ("gold", "run"))
    return gold, run


def start_of(place: Mapping[str, Any]) -> int:
    return int((place["gold"] or place["run"])[0])


def fault_at(gold: Corpus, place: Mapping[str, Any]) -> Fault:
    return Fault(place["kind"], *(_describe(gold, each) if each else "" for each in entities_of(place)))


def coordinates(text: Text, position: int) -> dict[str, Cell]:
    """The document and the offset in raw text. Otherwise the sentence and the line, after any document id."""
    document, offset = _in_document(text, position)
    if text.is_raw:
        return {"Document": document, "Offset": offset}
    in_tokens: dict[str, Cell] = {"Sentence": text.sentence_of(position) + 1, "Line": text.line_of(position)}
    return {"Document": document, **in_tokens} if text.document_ids else in_tokens


def locate(gold: Corpus, position: int, file: str = "the gold") -> str:
    """The `coordinates` as a phrase. `file` says what a line is a line of."""
    phrases = {
        "Document": "document {}",
        "Offset": "offset {}",
        "Sentence": "sentence {:,}",
        "Line": "line {:,} of {file}",
    }
    values = coordinates(gold.text, position)
    phrase = ", ".join(
        phrases[name].format(value, file=file) for name, value in values.items() if value not in (None, "")
    )
    return phrase[0].upper() + phrase[1:]


def _in_document(text: Text, position: int) -> tuple[str, int]:
    """The id of the position's document, if it has one, and the offset in it."""
    document = int(text.documents_of(np.array([position]))[0])
    if document < 0 or not text.document_ids:
        return "", position
    return text.document_ids[document], position - int(text.document_marks[document])


def _describe(gold: Corpus, entity: Entity) -> str:
    """As in `Bayern [LOC, inner]`. Raw text adds offsets, since two entities may differ by a mere space."""
    text, notes = gold.text, [entity.name] if entity.name else []
    if entity.is_mixed:
        notes.append("mixed with another class")
    if gold.scheme.has_levels and entity.level:
        notes.append(LEVELS[entity.level])
    if text.is_raw:
        shift = entity.start - _in_document(text, entity.start)[1]
        notes.append(";".join(f"{start - shift}:{end - shift}" for start, end in entity.fragments))
    words = " … ".join(_quote(text, *fragment) for fragment in entity.fragments)
    return f"{words} [{', '.join(notes)}]" if notes else words


def _quote(text: Text, start: int, end: int) -> str:
    most = _MOST_QUOTED_CHARACTERS if text.is_raw else _MOST_QUOTED_TOKENS
    if end - start <= most:
        return text.quote(start, end)
    return f"{text.quote(start, start + most // 2)} (…) {text.quote(end - most // 2, end)}"
