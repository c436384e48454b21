"""Suspect gold as a table. It quotes the gold's words and labels."""

from collections.abc import Iterator

from nerscore.comparison.errors import KINDS
from nerscore.comparison.exhibits import Exhibit
from nerscore.comparison.passages import described
from nerscore.comparison.study import Study

RULE = (
    "Places where more than half of the systems make the same error, the most agreed first. "
    "Some are hard cases, and some are mistakes in the gold."
)


def exhibits(study: Study) -> Iterator[Exhibit]:
    found, gold = study.findings["suspects"], study.gold
    assert gold is not None
    rows = []
    for place in found["places"]:
        start = (place["gold"] or place["run"])[0]
        where = [gold.text.sentence_of(start) + 1, gold.text.line_of(start)]
        sides = [described(gold, place[side]) for side in ("gold", "run")]
        rows.append([*where, place["systems"], KINDS[place["kind"]], *sides])
    caption = (
        RULE if rows else "There is no place where two or more systems, and most, agree against the gold."
    )
    columns = ["Sentence", "Line", f"Systems of {found['systems']}", "Kind", "Gold", "The systems"]
    yield Exhibit("suspects", "Suspect gold", caption, columns, rows)
