"""How a labelled file was read, for its organizer to check."""

from dataclasses import dataclass
from typing import Any

from django.utils.safestring import SafeString, mark_safe

import nerscore

PASSAGES_SHOWN = 3


@dataclass(frozen=True)
class ReadingSample:
    layout: str
    is_raw: bool
    statistics: dict[str, Any]
    # The metrics that say nothing on this file, with the reason.
    idle_metrics: list[tuple[str, str]]
    # Where each passage is, and its drawing.
    passages: list[tuple[str, SafeString]]

    @classmethod
    def of(cls, corpus: nerscore.Corpus, file: str = "the gold") -> "ReadingSample":
        reasons = [(metric.title, _why_idle(metric, corpus)) for metric in corpus.scheme.metrics]
        passages = [
            (nerscore.locate(corpus, each.pieces[0].start, file), mark_safe(nerscore.passage_html(each, "")))
            for each in nerscore.sample_passages(corpus, PASSAGES_SHOWN)
        ]
        idle = [(title, reason) for title, reason in reasons if reason]
        return cls(corpus.layout, corpus.text.is_raw, nerscore.statistics(corpus).to_json(), idle, passages)


def _why_idle(metric: nerscore.Metric, corpus: nerscore.Corpus) -> str:
    if (metric.only or metric.without) and not len(metric.view(corpus)):
        return "the file has none of the classes that it counts"
    return metric.why_not_for(corpus)
