"""Words that say what a figure is, so that a macro F1 never passes for a micro F1."""

from nerscore.metrics.metric import Metric

_MEANS = {
    "classes": "the mean over the gold's classes",
    "documents": "the mean over the documents, or else the sentences, with a gold or a predicted entity",
}


def score_name(metric: Metric) -> str:
    """What the metric's value is called, such as "Strict F1", "Coarse macro F1" or "Accuracy"."""
    name, title = metric.title, metric.title.casefold()
    if metric.is_accuracy:
        return name
    if metric.average == "classes" and "macro" not in title:
        name += " (macro)" if "f1" in title else " macro"
    if "f1" not in title:
        name += " F1"
    if metric.average == "documents" and "document" not in title:
        name += " by document"
    return name


def how_counted(metric: Metric) -> str:
    """A sentence, with a space before it, on how the value differs from a micro F1 of whole entities."""
    facts = []
    if metric.is_accuracy:
        facts.append("is the share of right tags")
    if metric.average in _MEANS:
        facts.append(f"is {_MEANS[metric.average]}")
    if metric.match == "partial":
        facts.append("counts an overlap as a half")
    if metric.match == "surface":
        facts.append("counts each name once")
    return f" {metric.title} {' and '.join(facts)}." if facts else ""


def why_not_flat(metric: Metric) -> str:
    return f"A flat run has supertypes only, so {metric.title} does not apply to it."


def how_pooled(metric: Metric) -> str:
    """A sentence, with a space before it, for figures that come from counts whatever the metric's average."""
    if metric.average == "micro":
        return how_counted(metric)
    halves = " An overlap counts as a half." if metric.match == "partial" else ""
    return f" These figures come from the summed counts, and are no mean over {metric.average}.{halves}"
