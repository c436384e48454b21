"""One run's errors: by kind, as a confusion matrix, by entity length and by novelty."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from nerscore.comparison.comparison import Comparison
from nerscore.comparison.exhibits import FEW, Bars, Exhibit, Heatmap
from nerscore.comparison.labels import how_pooled
from nerscore.comparison.sections.classes import MOST_DRAWN, in_gold, occurs
from nerscore.comparison.sections.results import FIGURES
from nerscore.findings.errors import error_kinds
from nerscore.metrics.counts import percentage
from nerscore.metrics.metric import Metric
from nerscore.schemes.scheme import Scheme
from nerscore.tables import Cell

SLICINGS = {
    "lengths": (
        "Scores by entity length",
        "Recall goes by the gold entity's length, precision by the predicted one's.",
    ),
    "novelty": (
        "Seen and unseen entities",
        "An entity is seen if its words are an entity in the training data.",
    ),
}
_NONE, _OTHER = "(no match)", "(others)"


def exhibits(comparison: Comparison) -> Iterator[Exhibit]:
    found = comparison.findings["errors"]
    if note := comparison.left_out(comparison.scheme.metric(found["metric"])):
        yield Exhibit("runs-left-out", "Flat runs", note.strip())
    for number, (i, system) in enumerate(comparison.runs.items(), 1):
        if found["runs"][i]:
            for each in run_exhibits(
                found["runs"][i], comparison.scheme, comparison.scheme.metric(found["metric"])
            ):
                yield replace(each, key=f"run-{number}-{each.key}", title=f"{each.title}: {system.name}")


def run_exhibits(profile: Mapping[str, Any], scheme: Scheme, metric: Metric) -> Iterator[Exhibit]:
    yield _kinds(profile, error_kinds(scheme, metric), metric)
    if metric.by_class and profile["confusion"]:
        yield _confusion(profile["confusion"], scheme)
    for key in SLICINGS:
        if slices := {name: counts for name, counts in profile[key].items() if occurs(counts)}:
            yield _by_slice(slices, metric, key)


def kinds_caption(metric: Metric) -> str:
    cost = "one false positive (FP) and one false negative (FN)"
    if metric.match == "partial":
        cost = "half a false positive (FP) and half a false negative (FN) where the metric pairs them"
    names = " Each name counts once, at its first mention." if metric.match == "surface" else ""
    return (
        f"Under {metric.title}.{names} A missed and a wrong entity that overlap make one error, "
        f"which is {cost}. Each entity is paired at most once; those left over are missed or spurious."
    )


def _kinds(profile: Mapping[str, Any], titles: Mapping[str, str], metric: Metric) -> Exhibit:
    counts = [profile["kinds"][kind] for kind in titles]

    def row(name: str, kinds: Collection[str]) -> list[Cell]:
        errors, fp, fn = (sum(profile[key][kind] for kind in kinds) for key in ("kinds", "fp", "fn"))
        return [name, errors, percentage(errors, sum(counts)), fp, fn]

    return Exhibit(
        "kinds",
        "Errors by kind",
        kinds_caption(metric),
        ["Kind", "Errors", "Percent", "FP", "FN"],
        [row(title, [kind]) for kind, title in titles.items()],
        [row("All", titles)],
        decimals=1,
        figure=Bars(list(titles.values()), {"Errors": counts}, "Errors", stacked=True),
    )


def _confusion(triples: list[list[Any]], scheme: Scheme) -> Exhibit:
    sizes: Counter[str] = Counter()
    for gold, run, count in triples:
        sizes.update({name: count for name in (gold, run) if name is not None})
    kept = {name for name, _ in sizes.most_common(MOST_DRAWN)}
    names = [name for name in dict.fromkeys([*scheme.classes, *sorted(kept)]) if name in kept]
    names += [_OTHER, _NONE] if len(kept) < len(sizes) else [_NONE]
    cells: Counter[tuple[str, ...]] = Counter()
    for *pair, count in triples:
        cells[tuple(_NONE if name is None else name if name in kept else _OTHER for name in pair)] += count
    counts = [[cells[gold, run] for run in names] for gold in names]
    figure = Heatmap(
        names,
        names,
        [[percentage(count, sum(row)) if count else None for count in row] for row in counts],
        [[f"{count:,} of the row's {sum(row):,}" for count in row] for row in counts],
        [[str(count or "") for count in row] for row in counts] if len(names) <= FEW else None,
        "Percent of the row",
        (0, 100),
    )
    caption = (
        "Gold classes in rows and predicted classes in columns. The diagonal has the right entities, and the "
        f"other cells those with the right words but another class. The rest count under {_NONE}."
    )
    rows: list[list[Cell]] = [[name, *row] for name, row in zip(names, counts, strict=True)]
    return Exhibit("confusion", "Confusion of classes", caption, ["Gold", *names], rows, figure=figure)


def _by_slice(slices: Mapping[str, Mapping[str, Any]], metric: Metric, key: str) -> Exhibit:
    title, rule = SLICINGS[key]
    return Exhibit(
        key,
        title,
        f"Under {metric.title}.{how_pooled(metric)} {rule}",
        ["Entities", "In the gold", *FIGURES.values()],
        [[name, in_gold(each), *map(each.get, FIGURES)] for name, each in slices.items()],
        figure=Bars(
            list(slices),
            {t: [each[name] for each in slices.values()] for name, t in FIGURES.items()},
            "Percent",
        ),
    )
