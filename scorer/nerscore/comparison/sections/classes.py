"""Classes by systems. Under CNEC also strict beside lenient matching, for each supertype."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from nerscore.comparison.comparison import MEDIAN, Comparison, System, median_of
from nerscore.comparison.exhibits import FEW, Exhibit, Heatmap
from nerscore.comparison.labels import how_pooled
from nerscore.metrics.metric import Metric
from nerscore.metrics.views import SUPERTYPES
from nerscore.schemes.scheme import CUSTOM
from nerscore.tables import Cell

MOST_DRAWN = 50
_BASE_CLASSES = "base-classes"
_MATCHINGS = {"conll": "strict", "lenient": "lenient"}
# A column of a table: a metric and one of its classes.
Column = tuple[str, str]


def exhibits(comparison: Comparison) -> Iterator[Exhibit]:
    scheme = comparison.scheme
    has_supertypes = scheme.is_cnec and scheme.name != CUSTOM
    ranking = [comparison.metric, scheme.metric(scheme.ranking_metric)]
    # Metrics that differ only in their average have the same figures for each class.
    by_matching: dict[object, Metric] = {}
    for each in (*ranking, *scheme.metrics):
        by_matching.setdefault(each.matching, each)
    metrics = [
        each for each in scheme.metrics if each in by_matching.values() and _systems(comparison, each.name)
    ]
    metrics = [each for each in metrics if not (has_supertypes and each.name in _MATCHINGS)]
    major = [each for each in metrics if each in ranking or each.view_name == _BASE_CLASSES] or metrics[:1]
    yield from (_by_class(comparison, metric, minor=False) for metric in major)
    if has_supertypes and _systems(comparison, "conll"):
        yield from _supertypes(comparison)
    yield from (_by_class(comparison, metric, minor=True) for metric in metrics if metric not in major)
    if comparison.systems and not any(each.by_class for each in scheme.metrics):
        yield Exhibit("no-classes", "No figures by class", "Every metric of the scheme ignores classes.")


def in_gold(counts: Mapping[str, Any]) -> int:
    """The number of the gold's entities, which is whole even where their credits are not."""
    return round(float(counts["tp"] + counts["fn"]))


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
    occurring = {name: in_gold(c) for each in systems for name, c in _classes(each, metric).items()}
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
    if metric.average == "documents":
        caption += how_pooled(metric)
    figure = None
    if not minor and len(support) <= MOST_DRAWN:
        figure = grid.heatmap(list(support))
    elif not minor:
        drawn = [name for name, _ in support.most_common(MOST_DRAWN)]
        figure = _Grid(systems, [(metric.name, name) for name in drawn]).heatmap(drawn)
        caption += f" The figure has the {MOST_DRAWN} most frequent classes."
    caption += comparison.left_out(metric)
    title = f"{'Base classes' if metric.view_name == _BASE_CLASSES else 'Classes'} under {metric.title}"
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
