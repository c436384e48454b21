"""The report of GermEval 2014's nereval.perl."""

import re

import numpy as np

from nerscore.arrays import Bools
from nerscore.corpus.corpus import build_corpus
from nerscore.corpus.validation import check_labels
from nerscore.files.formats.columns.grid import Grid
from nerscore.files.read import as_gold
from nerscore.metrics.counts import Counts
from nerscore.metrics.views import LEVELS, base_class
from nerscore.official.joined import parse_sides, percentages, right_justified
from nerscore.schemes.builtin import SCHEMES
from nerscore.scoring import Result, score
from nerscore.spans import iob2_names


def report(data: bytes, name: str, delimiter: re.Pattern[bytes] | None = None) -> str:
    gold, run = parse_sides(data, name, delimiter, len(LEVELS), skipped=_comments)
    check_labels(run, SCHEMES["germeval"])
    result = score(as_gold(gold, SCHEMES["germeval"]), build_corpus(run, run.text, SCHEMES["germeval"]))
    metrics = result.metrics
    outer, inner = metrics["outer"], metrics["inner"]
    found = (
        f"Found: {outer.tp + outer.fp} outer and {inner.tp + inner.fp} inner phrases; "
        f"Gold: {outer.tp + outer.fn} (outer) and {inner.tp + inner.fn} (inner)."
    )
    strict, loose = _accuracies(result)
    lines = [
        f"STRICT: {found}",
        f"LOOSE: {found}",
        *_section("1. Strict, Combined Evaluation (official):", strict["both"], metrics["strict"]),
        *_section("2. Loose, Combined Evaluation:", loose["both"], metrics["loose"]),
        *_section("3.1 Per-Level Evaluation (outer chunks):", strict["outer"], outer),
        *_section("3.2 Per-Level Global Evaluation (inner chunks):", strict["inner"], inner),
        "\n\nEvaluation per type and mode:\n=============================\n",
    ]
    seen = {label for label, counts in metrics["strict"].classes.items() if counts.tp + counts.fp + counts.fn}
    for label in sorted(seen | set(map(base_class, seen))):
        lines.append(f"==> {right_justified(label, 10)}\n==============")
        modes = {"strict": {"outer": outer, "inner": inner}, "loose": metrics["loose"].slices}
        lines += [
            "{} {}: Precision: {}%; Recall: {}%; FB1: {}".format(level.title(), mode, *percentages(counts))
            for mode, levels in modes.items()
            for level in LEVELS
            if (counts := levels[level].classes.get(label))
        ]
    return "\n".join([*lines, "", ""])


def _comments(grid: Grid) -> Bools:
    """The script skips lines that start with # or a tab. Without an index column, those can be tokens."""
    opening = grid.column(0).first_bytes()
    skipped: Bools = (opening == ord("#")) | (opening == ord("\t"))
    indexed = 2 * np.count_nonzero((opening >= ord("0")) & (opening <= ord("9"))) > np.count_nonzero(~skipped)
    if indexed or skipped.all():
        return skipped
    comments: Bools = skipped & (grid.width != np.bincount(grid.width[~skipped]).argmax())
    return comments


def _section(title: str, accuracy: float, counts: Counts) -> list[str]:
    return [
        "",
        title,
        f"Accuracy: {accuracy:6.2f}%;",
        "Precision: {}%;\nRecall: {}%;\nFB1: {}".format(*percentages(counts)),
    ]


def _accuracies(result: Result) -> list[dict[str, float]]:
    """Strict and loose, for each level and for both."""
    gold, run = result.gold.tags, result.run.tags
    assert gold is not None
    assert run is not None
    names = iob2_names(SCHEMES["germeval"].classes)
    loosened = np.array([names.index(base_class(name)) for name in names], np.int16)
    size = result.gold.token_count
    return [
        {
            "outer": 100 * (outer / size),
            "inner": 100 * (inner / size),
            "both": 100 * ((outer + inner) / 2) / size,
        }
        for outer, inner in ((gold == run).sum(axis=1), (loosened[gold] == loosened[run]).sum(axis=1))
    ]
