"""The report of conlleval."""

import re

import numpy as np

from nerscore.arrays import Ints
from nerscore.corpus.corpus import build_corpus
from nerscore.corpus.parsed import ParsedFile
from nerscore.corpus.validation import check_labels
from nerscore.grammar import OUTSIDE, UNNAMED
from nerscore.metrics.counts import percentage
from nerscore.official.joined import parse_sides, percentages, right_justified
from nerscore.schemes.builtin import SCHEMES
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

    sides = parse_sides(data, name, delimiter, 1, skipped=lambda grid: np.zeros(len(grid.line), bool))
    for parsed in sides:
        parsed.tags = [parsed.tags[0].renamed(standard)]
        check_labels(parsed, SCHEMES["conll"])
    gold, run = (build_corpus(parsed, parsed.text, SCHEMES["conll"]) for parsed in sides)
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


def _equal_tags(gold: ParsedFile, run: ParsedFile) -> int:
    """The script's accuracy is over the tags as written."""
    numbers: dict[str, int] = {}

    def coded(parsed: ParsedFile) -> Ints:
        names, at, code = parsed.tags[0]
        codes = np.full(parsed.text.token_count, -1)
        codes[at] = np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int64)[code]
        return codes

    return int(np.count_nonzero(coded(gold) == coded(run)))
