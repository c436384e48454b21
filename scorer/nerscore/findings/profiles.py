"""Where one run goes wrong: by kind of error, pair of classes, entity length and novelty."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any
from unicodedata import normalize

import numpy as np

from nerscore.arrays import Bools
from nerscore.corpus.corpus import Corpus
from nerscore.findings.errors import CLASS, Errors
from nerscore.metrics.counts import count_outcomes
from nerscore.metrics.matchers import Outcomes
from nerscore.metrics.metric import Metric
from nerscore.spans import Spans

LENGTHS = ("1 word", "2 words", "3 words", "4 or more")
NOVELTY = ("Seen", "Unseen")


class Memory:
    """Tells which spans of a gold's text have the words of an entity of the training data, of any class."""

    def __init__(self, gold: Corpus, training: Sequence[Corpus], metric: Metric) -> None:
        self._tokens = gold.tokens()
        self._known: set[str] = set()
        for each in training:
            # The metric's view may leave entities out, such as a level, or cut them into single words.
            tokens = each.tokens()
            self._known.update(_words(tokens, each.spans), _words(tokens, metric.view(each)))
        self.of_gold = self.knows(metric.view(gold))

    def knows(self, spans: Spans) -> Bools:
        return np.array([words in self._known for words in _words(self._tokens, spans)], bool)


@lru_cache(maxsize=4)
def memory_of(gold: Corpus, training: tuple[Corpus, ...], metric: Metric) -> Memory | None:
    with_words = [each for each in training if each.text.tokens is not None]
    return Memory(gold, with_words, metric) if with_words and gold.text.tokens is not None else None


def profile(errors: Errors, memory: Memory | None) -> dict[str, Any]:
    """Recall goes by the gold's spans and precision by the predicted ones, in `lengths` and `novelty`."""
    outcomes = errors.outcomes
    gold_length, run_length = (np.minimum(side.end - side.start, len(LENGTHS)) for side in outcomes[:2])
    lengths = {name: (gold_length == i + 1, run_length == i + 1) for i, name in enumerate(LENGTHS)}
    novelty = {}
    if memory:
        gold, run = memory.of_gold, memory.knows(outcomes.run)
        novelty = dict(zip(NOVELTY, [(gold, run), (~gold, ~run)], strict=True))
    return {
        "kinds": errors.counts(),
        "confusion": _confusion(errors),
        "lengths": _by_slice(outcomes, lengths),
        "novelty": _by_slice(outcomes, novelty),
    }


def _words(tokens: list[str], spans: Spans) -> list[str]:
    pieces = zip(spans.start.tolist(), spans.end.tolist(), strict=True)
    return [normalize("NFC", " ".join(tokens[start:end])) for start, end in pieces]


def _by_slice(outcomes: Outcomes, parts: dict[str, tuple[Bools, Bools]]) -> dict[str, Any]:
    return {name: count_outcomes(outcomes, part, by_class=False).to_json() for name, part in parts.items()}


def _confusion(errors: Errors) -> list[list[Any]]:
    """[gold class, predicted class, entities]. None stands for a side that has no entity on these words."""
    gold, run, found, right = errors.outcomes
    g, r = errors.gold[errors.kind == CLASS], errors.run[errors.kind == CLASS]
    # A mixed chunk may start with the right class, but is not right.
    differs = gold.label[g] != run.label[r]
    g, r = g[differs], r[differs]
    answers = np.where(found, gold.label, -1)
    answers[g] = run.label[r]
    alone = ~right
    alone[r] = False
    cells = Counter(zip(gold.label.tolist(), answers.tolist(), strict=True))
    cells.update((-1, label) for label in run.label[alone].tolist())
    names = [*gold.classes, None]
    return [[names[row], names[column], count] for (row, column), count in sorted(cells.items())]
