"""All systems' errors side by side: by kind, by entity length and by novelty."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from nerscore.comparison.comparison import MEDIAN, Comparison, System, median_of
from nerscore.comparison.exhibits import Bars, Exhibit
from nerscore.comparison.labels import how_pooled
from nerscore.comparison.sections.classes import in_gold, occurs
from nerscore.comparison.sections.runs import SLICINGS, kinds_caption
from nerscore.findings.errors import error_kinds
from nerscore.metrics.metric import Metric
from nerscore.tables import Cell

Profiles = Sequence[tuple[System, Mapping[str, Any]]]


def exhibits(comparison: Comparison) -> Iterator[Exhibit]:
    found = comparison.findings["errors"]
    metric = comparison.scheme.metric(found["metric"])
    profiles = [(each, found["runs"][i]) for i, each in comparison.runs.items() if found["runs"][i]]
    shown = [_kinds(profiles, metric, error_kinds(comparison.scheme, metric))]
    shown += [_by_slice(profiles, metric, key) for key in SLICINGS if profiles[0][1][key]]
    yield from (each.with_note(comparison.left_out(metric)) for each in shown)


def _kinds(profiles: Profiles, metric: Metric, kinds: Mapping[str, str]) -> Exhibit:
    counts = [profile["kinds"] for _, profile in profiles]
    names = [each.name for each, _ in profiles]
    return Exhibit(
        "error-kinds",
        "Errors by kind",
        kinds_caption(metric),
        ["System", *(kind.title() for kind in kinds), "FP", "FN"],
        [
            [name, *(row[kind] for kind in kinds), *(sum(profile[c].values()) for c in ("fp", "fn"))]
            for name, row, (_, profile) in zip(names, counts, profiles, strict=True)
        ],
        decimals=1,
        figure=Bars(
            names, {kinds[kind]: [row[kind] for row in counts] for kind in kinds}, "Errors", stacked=True
        ),
    )


def _by_slice(profiles: Profiles, metric: Metric, key: str) -> Exhibit:
    title, rule = SLICINGS[key]
    slices = profiles[0][1][key]
    f1 = {
        system: {name: counts["f1"] for name, counts in profile[key].items() if occurs(counts)}
        for system, profile in profiles
    }
    rows: list[list[Cell]] = [[system.name, *map(row.get, slices)] for system, row in f1.items()]
    medians = [median_of((system, row.get(name)) for system, row in f1.items()) for name in slices]
    summary: list[list[Cell]] = [
        [MEDIAN, *medians],
        ["In the gold", *map(in_gold, slices.values())],
    ]
    return Exhibit(
        f"errors-{key}",
        title,
        f"F1 under {metric.title}.{how_pooled(metric)} {rule}",
        ["System", *slices],
        rows,
        summary,
    )
