"""The order and the dendrogram of the overlap heatmap."""

from typing import Any

from nerscore.arrays import Floats


def cluster(shares: Floats) -> dict[str, Any]:
    """Average linkage on 1 − overlap. A branch is four (distance, position in `order`) points."""
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import squareform

    merges = linkage(squareform(1 - shares), "average", optimal_ordering=True)
    order: list[int] = leaves_list(merges).tolist()
    nodes = [(0.0, float(order.index(leaf))) for leaf in range(len(order))]
    branches = []
    for first, second, distance, _ in merges.tolist():
        a, b = nodes[int(first)], nodes[int(second)]
        branches.append([list(a), [distance, a[1]], [distance, b[1]], list(b)])
        nodes.append((distance, (a[1] + b[1]) / 2))
    return {"order": order, "branches": branches}
