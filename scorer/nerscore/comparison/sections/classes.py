"""Classes by systems. Under CNEC also strict beside lenient matching, for each supertype."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from nerscore.comparison.comparison import MEDIAN, Comparison, System, median_of
from nerscore.comparison.exhibits import FEW, Exhibit, Heatmap
from nerscore.metrics.metric import Metric
from nerscore.metrics.views import SUPERTYPES
from nerscore.tables import Cell

MOST_DRAWN = 50
_MATCHINGS = {"conll": "strict", "lenient": "lenient"}
# A column of a table: a metric and one of its classes.
Column = tuple[str, str]


def exhibits(comparison: Comparison) -> Iterator[Exhibit]:
    is_cnec = comparison.scheme.is_cnec
    paired = _MATCHINGS if is_cnec else {}
    metrics = [m for m in comparison.scheme.metrics if m.name not in paired and _systems(comparison, m.name)]
    major = [
        m for m in metrics if m.name in (comparison.metric_name, comparison.scheme.ranking_metric, "loose")
    ]
    yield from (_by_class(comparison, metric, minor=False) for metric in major)
    if is_cnec and _systems(comparison, "conll"):
        yield from _supertypes(comparison)
    yield from (_by_class(comparison, metric, minor=True) for metric in metrics if metric not in major)


def occurs(counts: Mapping[str, Any]) -> bool:
    """Where neither the gold nor the run has an entity, there is no score, not one of 0."""
    return bool(counts["tp"] + counts["fp"] + counts["fn"])


def _classes(system: System, metric: str) -> Mapping[str, Mapping[str, Any]]:
    """Those that the gold has or the system predicts."""
    classes = system.metrics.get(metric, {}).get("classes", {})
    return {name: counts for name, counts in classes.items() if occurs(counts)}


def _systems(comparison: Comparison, metric: str) -> list[System]:
    return [each for _, each in comparison.places if _classes(each, metric)]


def _support(systems: Sequence[System], metric: str) -> Counter[str]:
    """The gold's entities in each class that occurs, in the scheme's order."""
    occurring = {name: c["tp"] + c["fn"] for each in systems for name, c in _classes(each, metric).items()}
    listed = [name for each in systems for name in each.metrics[metric]["classes"]]
    return Counter({name: occurring[name] for name in listed if name in occurring})


class _Grid:
    """F1 for each system and column. None where neither the gold nor the system has the class."""

    def __init__(self, systems: Sequence[System], columns: Sequence[Column]) -> None:
        self.systems, self.columns = systems, columns
        metrics = {metric for metric, _ in columns}
        classes = [{metric: _classes(each, metric) for metric in metrics} for each in systems]
        self.counts = [[row[metric].get(name) for metric, name in columns] for row in classes]
        self.f1: list[list[float | None]] = [
            [cell["f1"] if cell else None for cell in row] for row in self.counts
        ]
        self.medians = [median_of(zip(systems, column, strict=True)) for column in zip(*self.f1, strict=True)]

    def rows(self) -> list[list[Cell]]:
        return [[each.name, *row] for each, row in zip(self.systems, self.f1, strict=True)]

    def summary(self, support: Mapping[str, int]) -> list[list[Cell]]:
        return [[MEDIAN, *self.medians], ["In the gold", *(support[name] for _, name in self.columns)]]

    def heatmap(self, heads: Sequence[str]) -> Heatmap:
        details = [
            [f"F1 {c['f1']:.2f}<br>tp {c['tp']}, fp {c['fp']}, fn {c['fn']}" if c else "" for c in row]
            for row in self.counts
        ]
        texts = (
            [["" if f1 is None else f"{f1:.0f}" for f1 in row] for row in self.f1]
            if len(heads) <= FEW
            else None
        )
        return Heatmap([each.name for each in self.systems], heads, self.f1, details, texts, "F1", (0, 100))


def _by_class(comparison: Comparison, metric: Metric, *, minor: bool) -> Exhibit:
    systems = _systems(comparison, metric.name)
    support = _support(systems, metric.name)
    grid = _Grid(systems, [(metric.name, name) for name in support])
    caption = f"F1 for each class. {metric.description}"
    figure = None
    if not minor and len(support) <= MOST_DRAWN:
        figure = grid.heatmap(list(support))
    elif not minor:
        drawn = [name for name, _ in support.most_common(MOST_DRAWN)]
        figure = _Grid(systems, [(metric.name, name) for name in drawn]).heatmap(drawn)
        caption += f" The figure has the {MOST_DRAWN} most frequent classes."
    title = f"{'Base classes' if metric.name == 'loose' else 'Classes'} under {metric.title}"
    columns = ["System", *support]
    return Exhibit(
        f"classes-{metric.name}",
        title,
        caption,
        columns,
        grid.rows(),
        grid.summary(support),
        1,
        figure,
        minor=minor,
    )


def _supertypes(comparison: Comparison) -> Iterator[Exhibit]:
    systems = _systems(comparison, "conll")
    support = _support(systems, "conll")
    grid = _Grid(systems, [(metric, letter) for letter in support for metric in _MATCHINGS])
    matchings = "Strict needs the exact words of an outermost entity; lenient needs an overlap."
    yield Exhibit(
        "supertypes",
        "Strict and lenient F1 by supertype",
        f"{matchings} {'; '.join(f'{letter}: {SUPERTYPES[letter].lower()}' for letter in support)}.",
        ["System", *(f"{letter} {_MATCHINGS[metric]}" for metric, letter in grid.columns)],
        grid.rows(),
        grid.summary(support),
        decimals=1,
        figure=grid.heatmap(
            [f"{SUPERTYPES[letter]} {_MATCHINGS[metric]}" for metric, letter in grid.columns]
        ),
    )
    yield Exhibit(
        "supertype-medians",
        "The supertypes",
        f"Median F1 of the ranked systems. {matchings}",
        ["Supertype", "Name", "In the gold", "Strict", "Lenient"],
        [
            [key, SUPERTYPES[key], support[key], *grid.medians[2 * i : 2 * i + 2]]
            for i, key in enumerate(support)
        ],
    )
