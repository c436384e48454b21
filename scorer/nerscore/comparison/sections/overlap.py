"""Word overlap between each two systems, with the gold as one more."""

from collections.abc import Iterator

from nerscore.comparison.comparison import GOLD, Comparison
from nerscore.comparison.exhibits import FEW, Exhibit, Heatmap, square_table
from nerscore.findings.finders import overlap_of


def exhibits(comparison: Comparison) -> Iterator[Exhibit]:
    found = comparison.findings["overlap"]
    names = [comparison.runs[i].name if i in comparison.runs else GOLD for i in found["order"]]
    words = overlap_of(found, found["order"])
    shares = words.shares.tolist()
    # The colours are spent on the pairs, since the diagonal is always 1.
    pairs = [share for i, row in enumerate(shares) for share in row[:i]]
    counts = [
        [f"{agreeing}/{counted}" for agreeing, counted in zip(*row, strict=True)]
        for row in zip(words.agreeing.tolist(), words.counted.tolist(), strict=True)
    ]
    figure = Heatmap(
        names,
        names,
        words.shares.round(4).tolist(),
        [
            [f"{share:.3f} = {count} words" for share, count in zip(*row, strict=True)]
            for row in zip(shares, counts, strict=True)
        ],
        [[f"{share:.2f}" for share in row] for row in shares] if len(names) <= FEW else None,
        "Overlap",
        (max(min(pairs) - 0.02, 0), min(max(pairs) + 0.02, 1)),
        branches=found["branches"],
    )
    caption = (
        "Among the words that at least one of two systems labels, the share that they label alike. "
        "The gold takes part as one more system. Order and dendrogram come from average-linkage clustering."
    )
    structured = [metric.name for metric in comparison.scheme.metrics if not metric.takes_flat_runs]
    if any(name not in each.metrics for each in comparison.runs.values() for name in structured):
        caption += " Flat runs have classes of their own, so they overlap only with each other."
    columns, rows, stub = square_table(names, shares)
    yield Exhibit("overlap", "Word overlap", caption, columns, rows, decimals=3, figure=figure, stub=stub)
    columns, rows, stub = square_table(names, counts)
    caption = "Words that two systems label alike / words that at least one of them labels."
    yield Exhibit(
        "overlap-counts", "Word overlap in counts", caption, columns, rows, stub=stub, minor=len(names) > FEW
    )
