"""The data in numbers, and who took part with what."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from nerscore.comparison.comparison import Comparison, Description
from nerscore.comparison.exhibits import Exhibit
from nerscore.tables import Cell

TICK = "•"
Described = Sequence[tuple[str, Description]]


def exhibits(comparison: Comparison) -> Iterator[Exhibit]:
    if comparison.splits:
        yield _dataset(comparison)
    described = [(each.name, each.description) for _, each in comparison.places if each.description]
    if described:
        yield _participants(described)
    for aspect in ("methods", "features"):
        if any(getattr(description, aspect) for _, description in described):
            yield _ticks(described, aspect)


def _dataset(comparison: Comparison) -> Exhibit:
    parts = {"": 0} if comparison.scheme.structure == "flat" else {"": 0, " nested": 1}
    columns = [
        (f"{name}{part}", split, level) for name, split in comparison.splits for part, level in parts.items()
    ]

    def entities(split: Mapping[str, Any], name: str, least_level: int) -> int:
        return sum(split["classes"].get(name, [])[least_level:])

    names = dict.fromkeys(name for _, split in comparison.splits for name in split["classes"])
    names = {name: None for name in names if any(entities(split, name, 0) for _, split in comparison.splits)}
    summary: list[list[Cell]] = [
        ["All classes", *(sum(entities(split, name, level) for name in names) for _, split, level in columns)]
    ]
    for size in ("documents", "sentences", "tokens"):
        if any(split[size] for _, split in comparison.splits):
            summary.append([size.title(), *(None if level else split[size] for _, split, level in columns)])
    nested = "" if len(parts) == 1 else ": all of them, and those among them that lie below the outer level"
    is_raw = comparison.gold and comparison.gold.text.is_raw
    words = (
        " In raw text, a sentence is a line and a token is a word or a punctuation mark." if is_raw else ""
    )
    return Exhibit(
        "dataset",
        "The data",
        f"Entities per class in each split{nested}.{words}",
        ["Class", *(head for head, _, _ in columns)],
        [[name, *(entities(split, name, level) for _, split, level in columns)] for name in names],
        summary,
    )


def _participants(described: Described) -> Exhibit:
    fields = [
        f for f in ("system", "institution", "paper", "code") if any(getattr(d, f) for _, d in described)
    ]
    rows = [[name, *(getattr(description, field) for field in fields)] for name, description in described]
    columns = ["Team", *(field.title() for field in fields)]
    return Exhibit("participants", "Participants", "As the teams describe themselves.", columns, rows)


def _ticks(described: Described, aspect: str) -> Exhibit:
    ticked = {name: set(getattr(description, aspect)) for name, description in described}
    users = Counter(
        item for _, description in described for item in dict.fromkeys(getattr(description, aspect))
    )
    items = [item for item, _ in users.most_common()]
    return Exhibit(
        aspect,
        f"Systems by {aspect}",
        f"The {aspect} that each team reports, the most used first.",
        ["System", *items],
        [
            [name, *(TICK if item in ticks else "" for item in items)]
            for name, ticks in ticked.items()
            if ticks
        ],
        [["Systems", *(users[item] for item in items)]],
    )
