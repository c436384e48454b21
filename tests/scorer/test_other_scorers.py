"""What the manual tells the users of seqeval and nervaluate, checked by running both."""

import random
import re

import pytest

import nerscore
from tests.manual.examples import DOCS

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def figures(gold, run):
    """Theirs and ours for each figure, by its name in the manual's table."""
    from nervaluate import Evaluator
    from seqeval import metrics
    from seqeval.scheme import IOB2

    m, n = (nerscore.score(gold, run, scheme=scheme).metrics for scheme in ("conll", "nested"))

    def semeval(name):
        return Evaluator(gold, run, tags=["PER", "LOC"], loader="list").evaluate()["overall"][name].f1

    def recall_of_loc():
        return metrics.classification_report(gold, run, output_dict=True)["LOC"]["recall"]

    return {
        "seqeval, F1": lambda: (metrics.f1_score(gold, run), m["conll"].f1),
        "seqeval, precision": lambda: (metrics.precision_score(gold, run), m["conll"].precision),
        "seqeval, recall": lambda: (metrics.recall_score(gold, run), m["conll"].recall),
        "seqeval, report": lambda: (recall_of_loc(), m["conll"].classes["LOC"].recall),
        "seqeval, macro": lambda: (metrics.f1_score(gold, run, average="macro"), m["macro"].f1),
        "seqeval, accuracy": lambda: (metrics.accuracy_score(gold, run), m["accuracy"].accuracy),
        'seqeval, `mode="strict"` with IOB2': lambda: (
            metrics.f1_score(gold, run, mode="strict", scheme=IOB2),
            m["conll"].f1,
        ),
        "nervaluate, `strict`": lambda: (semeval("strict"), n["exact"].f1),
        "nervaluate, `exact`": lambda: (semeval("exact"), n["span"].f1),
        "nervaluate, `partial`": lambda: (semeval("partial"), n["partial"].f1),
        "nervaluate, `ent_type`": lambda: (semeval("ent_type"), n["type"].f1),
    }


def test_on_ordinary_tags_every_replacement_gives_the_same_figure():
    chance = random.Random(0)

    def sentence(entities):
        tags = []
        for _ in range(entities):
            name, length = chance.choice(["PER", "LOC"]), chance.randint(1, 3)
            tags += [f"B-{name}", *[f"I-{name}"] * (length - 1)]
        return [*tags, *["O"] * 12][:12]

    # With one gold entity in a sentence, there is no choice of partner.
    gold, run = [sentence(1) for _ in range(100)], [sentence(chance.randint(0, 3)) for _ in range(100)]
    for name, compute in figures(gold, run).items():
        theirs, ours = compute()
        assert 0 < ours < 100
        if name != "nervaluate, `ent_type`":
            assert 100 * theirs == pytest.approx(ours), name
    run = [sentence(1) for _ in range(100)]
    theirs, ours = figures(gold, run)["nervaluate, `ent_type`"]()
    assert 100 * theirs == pytest.approx(ours)


def test_each_difference_is_as_the_manual_says():
    row = r"^\| (.+?) \| `(.+?)` \| `(.+?)` \| ([\d.]+) \| ([\d.]+) \|"
    rows = re.findall(row, (DOCS / "scorer.md").read_text(), re.MULTILINE)
    assert len(rows) == 6
    for name, gold, run, *printed in rows:
        theirs, ours = figures([gold.split()], [run.split()])[name]()
        assert [f"{100 * theirs:.2f}", f"{ours:.2f}"] == printed, name
