"""What the ranked systems achieve together."""

from collections.abc import Iterator

from nerscore.comparison.comparison import Comparison, System
from nerscore.comparison.exhibits import Exhibit
from nerscore.comparison.labels import how_counted, how_pooled
from nerscore.comparison.sections.results import FIGURES, vote_of
from nerscore.metrics.counts import percentage
from nerscore.problems import counted
from nerscore.tables import Cell


def exhibits(comparison: Comparison) -> Iterator[Exhibit]:
    found = comparison.findings["combinations"]
    members = [comparison.runs[i] for i in found["members"]]
    note = comparison.left_out(comparison.scheme.metric(found["metric"]))
    if len(members) < 2:
        yield Exhibit(
            "too-few-systems", "Nothing to combine", f"Combinations need at least two ranked systems.{note}"
        )
        return
    if found["levels"]:
        yield _levels(comparison, members)
    yield _vote(comparison, members).with_note(note)
    yield _oracle(comparison, members).with_note(note)


def _best(members: list[System], metric: str, name: str = "f1") -> System:
    return max(members, key=lambda each: each.figure(metric, name) or 0)


def _levels(comparison: Comparison, members: list[System]) -> Exhibit:
    levels = comparison.findings["combinations"]["levels"]
    metric = comparison.scheme.metric(levels["metric"])
    best = _best(members, metric.name)
    f1 = best.figure(metric.name) or 0
    rows = [
        [
            comparison.runs[pair["outer"]].name,
            comparison.runs[pair["inner"]].name,
            *map(pair.get, FIGURES),
            pair["f1"] - f1,
        ]
        for pair in levels["pairs"]
    ]
    caption = (
        f"One system's outer level with another's inner level under {metric.title}, best pair first, with "
        f"the gain in F1 over the best single system, {best.name} ({f1:.2f}). The pairs are chosen on the "
        "test set, so their scores are optimistic and have no p-value."
    )
    columns = ["Outer level", "Inner level", *FIGURES.values(), "Gain"]
    return Exhibit("level-combination", "Best combinations of levels", caption, columns, rows)


def _vote(comparison: Comparison, members: list[System]) -> Exhibit:
    vote = vote_of(comparison)[0].system
    rows: list[list[Cell]] = []
    for metric in comparison.scheme.metrics:
        if metric.name in vote.metrics and not metric.is_accuracy:
            best = _best(members, metric.name)
            gain = vote.metrics[metric.name]["f1"] - best.metrics[metric.name]["f1"]
            figures = [vote.figure(metric.name, name) for name in FIGURES]
            rows.append([metric.title, *figures, best.name, best.figure(metric.name), gain])
    caption = (
        f"The entities that more than half of the {len(members)} ranked systems predict, scored as one more "
        "system, with its gain in F1 over the best single one. Votes need the same words and class."
    )
    caption += "".join(how_counted(each) for each in comparison.scheme.metrics if not each.is_accuracy)
    return Exhibit(
        "vote", "Majority vote", caption, ["Metric", *FIGURES.values(), "Best system", "Its F1", "Gain"], rows
    )


def _oracle(comparison: Comparison, members: list[System]) -> Exhibit:
    found = comparison.findings["combinations"]
    oracle, metric = found["oracle"], comparison.scheme.metric(found["metric"])
    best = _best(members, metric.name, "tp")
    finders = [
        ("At least one system (oracle)", oracle["found"]),
        (f"The system that finds most, {best.name}", best.metrics[metric.name]["tp"]),
        ("Every system", oracle["found_by_all"]),
    ]
    caption = (
        f"How many of the gold's {counted(oracle['entities'], 'entity', 'entities')} the "
        f"{len(members)} ranked systems find under {metric.title}. No choice among their answers finds more."
        f"{how_pooled(metric)}"
    )
    number = int if all(count == int(count) for _, count in finders) else float  # partial credit has halves
    rows: list[list[Cell]] = [[name, number(n), percentage(n, oracle["entities"])] for name, n in finders]
    return Exhibit("oracle", "Oracle recall", caption, ["Found by", "Entities", "Recall"], rows)
