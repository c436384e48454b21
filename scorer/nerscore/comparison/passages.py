"""Text with gold and predicted entities laid over it, for the error browser, suspect gold and samples."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np

from nerscore.arrays import Ints
from nerscore.comparison.places import Fault, entities_of, fault_at, start_of
from nerscore.comparison.search import Hits
from nerscore.corpus.corpus import Corpus
from nerscore.findings.errors import ERROR_KINDS, NO_SPAN, Entity, Errors
from nerscore.spans import Spans
from nerscore.text import Text

# In tokens: the longest passage, and the context on each side of the errors where a sentence is longer.
_LONGEST, _CONTEXT = 120, 15
# Raw text is measured in characters, about so many to a token.
_TOKEN_CHARACTERS = 5


class Window(NamedTuple):
    """The stretch of text that a passage shows, and the stretch in which the errors that it lists start."""

    start: int
    end: int
    errors_start: int
    errors_end: int


class Mark(NamedTuple):
    entity: Entity
    # The kind of error that it belongs to; empty if it is right.
    kind: str = ""


class Piece(NamedTuple):
    """A token, or characters of raw text within which no entity starts or ends."""

    start: int
    end: int
    text: str


class Passage(NamedTuple):
    """A lane holds marks that do not overlap, and the outermost lane comes first."""

    pieces: list[Piece]
    gold: list[list[Mark]]
    run: list[list[Mark]]
    faults: list[Fault]
    is_raw: bool
    # Whether the sentence goes on before it, and after it.
    is_cut: tuple[bool, bool]


def error_windows(
    gold: Corpus, runs: Sequence[Errors], kind: str = "", name: str = "", start_at: int | None = None
) -> list[Window]:
    """The windows on the runs' errors of this kind and class, in reading order. Each error is in one.

    With `start_at` they begin with one that shows this position, even if it has no error.
    """
    parts = [_extents(each)[each.matching(kind, name)] for each in runs]
    if start_at is not None:
        parts.append(np.array([[start_at, start_at, start_at + 1]]))
    extents = np.concatenate(parts)
    windows = _windows(gold.text, extents[extents[:, 0].argsort(kind="stable")])
    return [each for each in windows if each.errors_end > (start_at or 0)]


def windows_with(windows: Sequence[Window], hits: Hits) -> list[Window]:
    """Those that show a hit of a search, or a part of one."""
    start, end = np.array(windows, np.int64).reshape(-1, 4).T[:2]
    return list(compress(windows, hits.touch(start, end)))


def count_errors(errors: Errors, windows: Sequence[Window], kind: str = "", name: str = "") -> int:
    """How many errors of this kind and class these windows list."""
    start, end = np.array(windows, np.int64).reshape(-1, 4).T[2:]
    positions = errors.start[errors.matching(kind, name)]
    return int((positions.searchsorted(end) - positions.searchsorted(start)).sum())


def run_passage(gold: Corpus, errors: Errors, window: Window, kind: str = "", name: str = "") -> Passage:
    """All entities in the window, and a fault for each of its errors of this kind and class."""
    kinds = list(ERROR_KINDS)

    def marks(spans: Spans, in_errors: Ints) -> list[Mark]:
        shown = _within(spans, window)
        wrong = np.flatnonzero(np.isin(in_errors, list(shown)))
        kind_of = {int(in_errors[error]): kinds[errors.kind[error]] for error in wrong}
        return [Mark(entity, kind_of.get(position, "")) for position, entity in shown.items()]

    here = np.arange(*errors.start.searchsorted([window.errors_start, window.errors_end]))
    faults = [fault_at(gold, errors.place(error)) for error in here[errors.matching(kind, name)[here]]]
    above, below = marks(errors.outcomes.gold, errors.gold), marks(errors.outcomes.run, errors.run)
    return _passage(gold.text, window, above, below, faults)


def suspect_passage(gold: Corpus, spans: Spans, place: Mapping[str, Any]) -> Passage:
    """The gold's `spans` around one suspect place, and what the systems say instead."""
    kind, (doubted, proposed) = place["kind"], entities_of(place)
    entities = [each for each in (doubted, proposed) if each]
    extent = start_of(place), min(each.start for each in entities), max(each.end for each in entities)
    (window,) = _windows(gold.text, np.array([extent]))
    above = [Mark(each, kind if each == doubted else "") for each in _within(spans, window).values()]
    below = [Mark(proposed, kind)] if proposed else []
    return _passage(gold.text, window, above, below, [fault_at(gold, place)])


def sample_passages(gold: Corpus, count: int) -> list[Passage]:
    """Up to so many passages with the gold's entities, spread evenly over its text."""
    spans = gold.spans
    chosen = spans.start.argsort(kind="stable")[:: max(1, -(-len(spans) // count))]
    extents = np.stack([spans.start[chosen], spans.start[chosen], spans.end[chosen]], axis=1)
    return [
        _passage(gold.text, window, list(map(Mark, _within(spans, window).values())), [], [])
        for window in _windows(gold.text, extents)
    ]


def _extents(errors: Errors) -> Ints:
    """A row for each error: its position, and the start and the end of its one or two spans together."""
    start, end = errors.start.copy(), errors.start.copy()
    for spans, positions in ((errors.outcomes.gold, errors.gold), (errors.outcomes.run, errors.run)):
        present = positions != NO_SPAN
        start[present] = np.minimum(start[present], spans.start[positions[present]])
        end[present] = np.maximum(end[present], spans.end[positions[present]])
    return np.stack([errors.start, start, end], axis=1)


def _windows(text: Text, extents: Ints) -> list[Window]:
    """Each error's whole sentences or, if those are too long, some context. Neighbours share a window."""
    scale = _TOKEN_CHARACTERS if text.is_raw else 1
    longest, context = _LONGEST * scale, _CONTEXT * scale
    position, start, end = extents.T
    first = text.sentence_starts[text.sentences_of(start)]
    past = text.sentence_starts[text.sentences_of(end - 1) + 1]
    is_long = past - first > longest
    start = np.where(is_long, np.maximum(first, np.maximum(start, position - longest // 2) - context), first)
    end = np.where(is_long, np.minimum(past, np.minimum(end + context, start + longest)), past)
    if text.is_raw:  # the context gives way where it would cut a word
        word_starts, word_ends = np.append(text.word_bounds[0], text.size), np.append(0, text.word_bounds[1])
        later = np.clip(extents[:, 1], start, word_starts[word_starts.searchsorted(start)])
        earlier = np.clip(extents[:, 2], word_ends[word_ends.searchsorted(end, "right") - 1], end)
        start, end = np.where(start > first, later, start), np.where(end < past, earlier, end)
    windows: list[Window] = []
    for new in map(Window._make, np.stack([start, end, position, position + 1], axis=1).tolist()):
        last = windows[-1] if windows else new
        joined = Window(min(last.start, new.start), max(last.end, new.end), last.errors_start, new.errors_end)
        fits = new.start < last.end and joined.end - joined.start <= longest
        if fits or new.errors_end == last.errors_end:
            windows[-1:] = [joined]
        else:
            windows.append(new)
    return windows


def _within(spans: Spans, window: Window) -> dict[int, Entity]:
    """The spans that reach into the window, by their position."""
    inside = np.flatnonzero((spans.start < window.end) & (spans.end > window.start))
    return {position: Entity.at(spans, position) for position in inside.tolist()}


def _passage(
    text: Text, window: Window, above: list[Mark], below: list[Mark], faults: list[Fault]
) -> Passage:
    start, end = window.start, window.end
    cuts = _cuts(text, window, [*above, *below]) if text.is_raw else range(start, end + 1)
    pieces = [Piece(first, past, text.quote(first, past)) for first, past in pairwise(cuts)]
    bounds = text.sentence_starts[text.sentence_starts.searchsorted([start, end])]
    is_cut = bool(bounds[0] != start), bool(bounds[1] != end)
    return Passage(pieces, _lanes(above), _lanes(below), faults, text.is_raw, is_cut)


def _cuts(text: Text, window: Window, marks: Sequence[Mark]) -> list[int]:
    """Where pieces of raw text meet: at the entities' edges, and where a line of the page may break."""
    characters = text.quote(window.start, window.end)
    edges = {edge for mark in marks for fragment in mark.entity.fragments for edge in fragment}
    edges = {min(max(edge, window.start), window.end) for edge in edges}
    # White space at the end is left out, unless an entity holds it.
    end = max([window.start + len(characters.rstrip()), *edges])
    words = text.word_bounds[0]
    cuts = [window.start]
    for word in words[slice(*words.searchsorted([window.start + 1, end]))].tolist():
        # Chinese has no spaces, so a long stretch breaks at any word.
        if characters[word - window.start - 1].isspace() or word - cuts[-1] >= _TOKEN_CHARACTERS * 2:
            cuts.append(word)
    return sorted({*cuts, *edges, end})


def _lanes(marks: Iterable[Mark]) -> list[list[Mark]]:
    """Each mark goes into the first free lane from its level on."""
    lanes: list[list[Mark]] = []
    for mark in sorted(marks, key=lambda mark: (mark.entity.start, -mark.entity.end, mark.entity.level)):
        lane = mark.entity.level
        while lane < len(lanes) and lanes[lane] and lanes[lane][-1].entity.end > mark.entity.start:
            lane += 1
        lanes += [[] for _ in range(len(lanes), lane + 1)]
        lanes[lane].append(mark)
    return lanes
