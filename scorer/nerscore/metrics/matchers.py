"""Matchers say which of the gold's entities a run has found, and which of its own are right."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from nerscore.arrays import Bools, Floats, Ints, row_keys
from nerscore.metrics import pairing
from nerscore.metrics.pairing import Pairs
from nerscore.spans import Spans
from nerscore.text import Text

ENTRY_POINT = "nerscore.matchers"


class Outcomes(NamedTuple):
    """A metric's view of both sides, and each span's credit: true or false, or a share from 0 to 1."""

    gold: Spans
    run: Spans
    gold_credit: Bools | Floats
    run_credit: Bools | Floats

    @classmethod
    def of_pairs(
        cls, gold: Spans, run: Spans, pairs: Pairs, credit: Bools | Floats | bool = True
    ) -> "Outcomes":
        """Both spans of each pair get its credit. `pairs` are positions in the gold and in the run."""
        kind = np.asarray(credit).dtype
        gold_credit, run_credit = np.zeros(len(gold), kind), np.zeros(len(run), kind)
        gold_credit[pairs[0]] = run_credit[pairs[1]] = credit
        return cls(gold, run, gold_credit, run_credit)

    @property
    def found(self) -> Bools:
        """Which gold spans have the full credit."""
        found: Bools = self.gold_credit == 1
        return found

    @property
    def right(self) -> Bools:
        """Which of the run's spans have the full credit."""
        right: Bools = self.run_credit == 1
        return right


class Matcher(NamedTuple):
    """A value of a scheme's `match`. A package adds one under the entry point `nerscore.matchers`."""

    # Gets both sides as sets with one class list, and the gold's text.
    match: Callable[[Spans, Spans, Text], Outcomes]
    description: str
    # Turns one side's entities into the things that are counted.
    reduce: Callable[[Spans, Text], Spans] = lambda spans, text: spans
    # Whether credit goes only to pairs of one class, so that each class has figures of its own.
    by_class: bool = True
    # Whether a sentence's outcomes depend on that sentence alone, which intervals and tests need.
    adds_up: bool = True
    needs_words: bool = False


def exact(gold: Spans, run: Spans, text: Text | None = None) -> Outcomes:
    return Outcomes.of_pairs(gold, run, pairing.equal_spans(gold, run))


def _without_classes(spans: Spans, text: Text) -> Spans:
    return replace(spans.renamed(lambda name: "", [""]), mixed=np.zeros_like(spans.mixed)).distinct(
        per_level=True
    )


def _by_edge(edge: Callable[[Spans], Ints], description: str) -> Matcher:
    """Of the entities that share this edge and their class, the first stands for all."""

    def columns(spans: Spans) -> tuple[Ints, ...]:
        return spans.level, edge(spans), spans.label, spans.mixed

    def match(gold: Spans, run: Spans, text: Text) -> Outcomes:
        return Outcomes.of_pairs(gold, run, pairing.equal_keys(*row_keys(columns(gold), columns(run))))

    return Matcher(match, description, lambda spans, text: spans.first_of_each(*columns(spans)))


def _type(gold: Spans, run: Spans, text: Text) -> Outcomes:
    g, r = pairs = pairing.pair_in_passes(gold, run)
    return Outcomes.of_pairs(gold, run, pairs, pairing.have_same_class(gold.take(g), run.take(r)))


def _partial(gold: Spans, run: Spans, text: Text) -> Outcomes:
    g, r = pairs = pairing.pair_in_passes(gold, run)
    credit = np.where(pairing.have_same_fragments(gold.take(g), run.take(r)), 1.0, 0.5)
    return Outcomes.of_pairs(gold, run, pairs, credit)


def _lenient(gold: Spans, run: Spans, text: Text) -> Outcomes:
    return Outcomes.of_pairs(gold, run, pairing.pair_most(gold, run))


def _surface(gold: Spans, run: Spans, text: Text) -> Outcomes:
    def one_of_each_form(spans: Spans, is_matched: Bools) -> tuple[Spans, Bools]:
        """A form counts as matched if any of its mentions is, and such a mention stands for it."""
        chosen: dict[tuple[str, int], int] = {}
        for span, form in enumerate(zip(spans.quotes(text), spans.label.tolist(), strict=True)):
            if form not in chosen or is_matched[span]:
                chosen[form] = span
        kept = np.array(sorted(chosen.values()), np.int64)
        return spans.take(kept), is_matched[kept]

    mentions = exact(gold, run)
    (gold, found), (run, right) = (
        one_of_each_form(gold, mentions.found),
        one_of_each_form(run, mentions.right),
    )
    return Outcomes(gold, run, found, right)


MATCHERS: Mapping[str, Matcher] = {
    "exact": Matcher(exact, "An entity is right if its words and class match."),
    "span": Matcher(
        exact, "An entity is right if its words match, whatever its class.", _without_classes, by_class=False
    ),
    "left": _by_edge(lambda spans: spans.start, "An entity is right if its start and class match."),
    "right": _by_edge(lambda spans: spans.end, "An entity is right if its end and class match."),
    "type": Matcher(
        _type,
        "Each entity is paired with a gold one that it overlaps, and is right if their classes agree.",
    ),
    "partial": Matcher(
        _partial,
        "An entity earns 1 if its words match and a half if they overlap, whatever its class.",
        by_class=False,
    ),
    "lenient": Matcher(
        _lenient, "An entity is right if it overlaps a gold entity of its class; each is paired once."
    ),
    "word": Matcher(
        exact,
        "Each word of an entity counts by itself, and is right if its class matches.",
        lambda spans, text: spans.words(text).distinct(per_level=True),
    ),
    "surface": Matcher(
        _surface,
        "Each name counts once with its class, however often it occurs, and is right if one mention is.",
        adds_up=False,
        needs_words=True,
    ),
}


def matcher_names() -> list[str]:
    """The built-in matchers, and those that installed packages register."""
    from importlib.metadata import entry_points  # slow to import, and most schemes do without

    return list(dict.fromkeys([*MATCHERS, *sorted(entry_points(group=ENTRY_POINT).names)]))


@cache
def matcher_named(name: str) -> Matcher:
    """Raises KeyError if there is none."""
    if name in MATCHERS:
        return MATCHERS[name]
    from importlib.metadata import entry_points

    matcher = entry_points(group=ENTRY_POINT)[name].load()
    if not isinstance(matcher, Matcher):
        raise TypeError(f"the entry point {name!r} of {ENTRY_POINT} is not a nerscore.Matcher")
    return matcher
