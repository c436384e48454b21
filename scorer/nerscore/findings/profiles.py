"""Where one run goes wrong: by kind of error, pair of classes, entity length and novelty."""

from collections import Counter
from collections.abc import Sequence
from typing import Any
from unicodedata import normalize
from weakref import WeakKeyDictionary, ref

import numpy as np

from nerscore.arrays import Bools, offsets, ranges
from nerscore.corpus.corpus import Corpus
from nerscore.findings.errors import CLASS, Errors
from nerscore.metrics.counts import count_outcomes
from nerscore.metrics.matchers import Outcomes
from nerscore.metrics.metric import Metric
from nerscore.spans import Spans
from nerscore.text import Text

LENGTHS = ("1 word", "2 words", "3 words", "4 or more")
NOVELTY = ("Seen", "Unseen")


class SeenEntities:
    """Tells which spans of a gold's text have the words of an entity of the training data, of any class."""

    def __init__(self, gold: Corpus, training: Sequence[Corpus], metric: Metric) -> None:
        self._text = gold.text
        self._known: set[str] = set()
        for each in training:
            # The metric's view may leave entities out, such as a level, or cut them into single words.
            self._known.update(_names(each.text, each.spans), _names(each.text, metric.view(each)))

    def knows(self, spans: Spans) -> Bools:
        return np.array([name in self._known for name in _names(self._text, spans)], bool)


# Each gold's last `SeenEntities`, with what it was made from. It goes when the gold does.
_last_seen: WeakKeyDictionary[Corpus, tuple[object, SeenEntities]] = WeakKeyDictionary()


def seen_entities_of(gold: Corpus, training: Sequence[Corpus], metric: Metric) -> SeenEntities | None:
    """None unless the gold and some of the training data have words."""
    with_words = [each for each in training if each.text.has_words]
    if not with_words or not gold.text.has_words:
        return None
    sources, last = (list(map(ref, with_words)), metric), _last_seen.get(gold)
    if last is None or last[0] != sources:
        last = _last_seen[gold] = sources, SeenEntities(gold, with_words, metric)
    return last[1]


def profile(errors: Errors, text: Text, seen: SeenEntities | None) -> dict[str, Any]:
    """The errors by kind, the `fp` and `fn` of each kind, the confusion of classes, and two slicings.

    In `lengths` and `novelty`, recall goes by the gold's spans and precision by the predicted ones.
    """
    outcomes = errors.outcomes
    gold_length, run_length = (side.word_counts(text).clip(1, len(LENGTHS)) for side in outcomes[:2])
    lengths = {name: (gold_length == i + 1, run_length == i + 1) for i, name in enumerate(LENGTHS)}
    novelty = {}
    if seen:
        gold, run = seen.knows(outcomes.gold), seen.knows(outcomes.run)
        novelty = dict(zip(NOVELTY, [(gold, run), (~gold, ~run)], strict=True))
    return {
        "kinds": errors.counts(),
        **errors.costs(),
        "confusion": _confusion(errors),
        "lengths": _by_slice(outcomes, lengths),
        "novelty": _by_slice(outcomes, novelty),
    }


def _names(text: Text, spans: Spans) -> list[str]:
    """Each span's words, composed and with one space between them."""
    start, end, owner = spans.all_fragments()
    positions: Sequence[str] = text.characters or ""
    if text.tokens is not None:  # only those of the spans, since a string for every token takes much memory
        positions, bounds = text.tokens.take(ranges(start, end)).to_list(), offsets(end - start)
        start, end = bounds[:-1], bounds[1:]
    names = [""] * len(spans)
    for first, past, span in zip(start.tolist(), end.tolist(), owner.tolist(), strict=True):
        piece = positions[first:past]
        names[span] += " " + " ".join(piece.split() if isinstance(piece, str) else piece)
    return [normalize("NFC", name) for name in names]


def _by_slice(outcomes: Outcomes, parts: dict[str, tuple[Bools, Bools]]) -> dict[str, Any]:
    return {name: count_outcomes(outcomes, part, by_class=False).to_json() for name, part in parts.items()}


def _confusion(errors: Errors) -> list[list[Any]]:
    """[gold class, predicted class, entities]. None stands for a side that has no entity on these words."""
    outcomes = errors.outcomes
    gold, run = outcomes.gold, outcomes.run
    g, r = errors.gold[errors.kind == CLASS], errors.run[errors.kind == CLASS]
    # A mixed chunk may start with the right class, but is not right.
    differs = gold.label[g] != run.label[r]
    g, r = g[differs], r[differs]
    answers = np.where(outcomes.found, gold.label, -1)
    answers[g] = run.label[r]
    alone = ~outcomes.right
    alone[r] = False
    cells = Counter(zip(gold.label.tolist(), answers.tolist(), strict=True))
    cells.update((-1, label) for label in run.label[alone].tolist())
    names = [*gold.classes, None]
    return [[names[row], names[column], count] for (row, column), count in sorted(cells.items())]
