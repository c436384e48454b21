"""Whether rank 1 really beats rank 2: intervals, tiers, and a test of each pair."""

from collections.abc import Iterator

from nerscore.comparison.comparison import Comparison
from nerscore.comparison.exhibits import BLUE, ORANGE, Exhibit, Heatmap, Range, Ranges, square_table
from nerscore.comparison.labels import how_counted, score_name
from nerscore.findings.tiers import ALPHA
from nerscore.problems import counted
from nerscore.tables import Cell

TIER_RULE = (
    "Going down the ranking, a new tier starts at the first system that is significantly worse than "
    "the best of the current tier."
)
_VERDICTS = {"Row is better": BLUE, "No significant difference": "#99999955", "Row is worse": ORANGE}


def exhibits(comparison: Comparison) -> Iterator[Exhibit]:
    intervals = comparison.findings["intervals"]
    if reason := intervals["unavailable"].get(comparison.metric_name):
        yield Exhibit("no-intervals", "No intervals or tests", reason)
    elif comparison.metric_name in intervals["metrics"]:
        yield _intervals(comparison)
        if "significance" in comparison.findings:
            yield from _pairs(comparison)
    elif reason := comparison.left_out(comparison.metric):
        yield Exhibit("no-intervals", "No intervals or tests", reason.strip())


def _intervals(comparison: Comparison) -> Exhibit:
    found, name = comparison.findings["intervals"], score_name(comparison.metric)
    ranges: list[Range] = []
    rows: list[list[Cell]] = []
    for rank, each in comparison.places:
        if each.run is not None and (interval := comparison.interval(each, comparison.metric_name)):
            value, tier = each.figure(comparison.metric_name) or 0.0, comparison.tiers.get(each.run)
            ranges.append(Range(each.name, value, interval[0], interval[1], (), tier, rank is not None))
            rows.append([rank, each.name, value, *interval, *([tier] if comparison.tiers else [])])
    caption = (
        f"{name} with its 95% percentile bootstrap interval, from {found['resamples']:,} resamples of "
        f"the {found['units']:,} {found['unit']}s.{how_counted(comparison.metric)}"
    )
    if comparison.tiers:
        caption += f" {TIER_RULE}"
    return Exhibit(
        "intervals",
        "Intervals and tiers" if comparison.tiers else "Intervals",
        caption + comparison.left_out(comparison.metric),
        ["Rank", "System", name, "95% from", "95% to", *(["Tier"] if comparison.tiers else [])],
        rows,
        figure=Ranges(ranges, name),
        stub=2,
    )


def _pairs(comparison: Comparison) -> Iterator[Exhibit]:
    found = comparison.findings["significance"]
    corrected = found["corrected"]
    tested = [i for i in comparison.runs if corrected[i][i] is not None]
    if len(tested) < 2:
        return
    names = [comparison.runs[i].name for i in tested]
    p_values = [[None if a == b else corrected[a][b] for b in tested] for a in tested]
    # The rows are in the order of the ranking, so the better of two is the earlier.
    verdicts = [
        [
            None if p is None else 1 if p > ALPHA else 0 if row < column else 2
            for column, p in enumerate(cells)
        ]
        for row, cells in enumerate(p_values)
    ]
    details = [["" if p is None else f"corrected p = {p:.4f}" for p in cells] for cells in p_values]
    columns, rows, stub = square_table(names, p_values)
    caption = (
        f"Two-sided paired approximate randomisation of the difference in {score_name(comparison.metric)}, "
        f"with {found['trials']:,} trials that swap {found['unit']}s. The p-values are Holm-corrected across "
        f"{counted(len(tested) * (len(tested) - 1) // 2, 'pair')}, and significant at {ALPHA} or less."
    )
    if found["tail_bounds"]:
        caption += " A pair that no trial parted as far gets Hoeffding's bound, if that is lower."
    caption += comparison.left_out(comparison.metric)
    figure = Heatmap(names, names, verdicts, details, None, "", (0, 2), _VERDICTS)
    yield Exhibit(
        "p-values", "Pairwise significance", caption, columns, rows, decimals=4, figure=figure, stub=stub
    )
