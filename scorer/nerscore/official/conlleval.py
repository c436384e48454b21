"""The report of conlleval."""

import re

import numpy as np

from nerscore.arrays import Ints
from nerscore.labels.draft import Draft
from nerscore.labels.grammar import OUTSIDE, UNNAMED
from nerscore.labels.labelling import check_labels, labelled
from nerscore.metrics.counts import percentage
from nerscore.official.joined import drafts, percentages, right_justified
from nerscore.schemes.conll import CONLL
from nerscore.scoring import score


def report(
    data: bytes,
    name: str,
    delimiter: re.Pattern[bytes] | None = None,
    outside: str = OUTSIDE,
    raw: bool = False,
) -> str:
    """With `raw`, tags have no prefix and each token is an entity."""

    def standard(tag: str) -> str:
        return OUTSIDE if tag == outside else f"B-{tag}" if raw else tag

    sides = drafts(data, name, delimiter, 1, skipped=lambda grid: np.zeros(len(grid.line), bool))
    for draft in sides:
        draft.tags = [draft.tags[0].renamed(standard)]
        check_labels(draft, CONLL)
    gold, run = (labelled(draft, draft.text, CONLL) for draft in sides)
    counts = score(gold, run).metrics["conll"]
    accuracy = percentage(_equal_tags(*sides), gold.token_count)
    figures = "precision: {}%; recall: {}%; FB1: {}"
    lines = [
        f"processed {gold.token_count} tokens with {len(gold.spans)} phrases; "
        f"found: {len(run.spans)} phrases; correct: {counts.tp}.",
        f"accuracy: {accuracy:6.2f}%; {figures.format(*percentages(counts))}",
    ]
    classes = {"" if label == UNNAMED else label: part for label, part in counts.classes.items()}
    for label, part in sorted(classes.items()):
        lines.append(
            f"{right_justified(label, 17)}: {figures.format(*percentages(part))}  {part.tp + part.fp}"
        )
    return "\n".join([*lines, ""])


def _equal_tags(gold: Draft, run: Draft) -> int:
    """The script's accuracy is over the tags as written."""
    numbers: dict[str, int] = {}

    def coded(draft: Draft) -> Ints:
        names, at, code = draft.tags[0]
        codes = np.full(draft.text.token_count, -1)
        codes[at] = np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int64)[code]
        return codes

    return int(np.count_nonzero(coded(gold) == coded(run)))
