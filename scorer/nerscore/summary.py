"""A corpus in numbers."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from nerscore.corpus.corpus import Corpus
from nerscore.metrics.views import LEVELS


@dataclass(frozen=True)
class Statistics:
    sentences: int
    tokens: int
    # 0 where the file marks none.
    documents: int
    # The scored entities, and those whose label the scheme does not score.
    entities: int
    left_out: int
    levels: list[str]
    # Each class's entities per level.
    classes: dict[str, list[int]]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def statistics(corpus: Corpus) -> Statistics:
    spans = corpus.spans
    depths = [f"depth {depth + 1}" for depth in range(spans.level.max(initial=0) + 1)]
    levels = depths if corpus.scheme.nests else list(LEVELS) if corpus.scheme.has_levels else ["all"]
    cells = np.bincount(spans.label * len(levels) + spans.level, minlength=len(spans.classes) * len(levels))
    return Statistics(
        sentences=corpus.sentence_count,
        tokens=corpus.token_count,
        documents=len(corpus.document_starts),
        entities=len(spans),
        left_out=corpus.left_out,
        levels=levels,
        classes=dict(zip(spans.classes, cells.reshape(-1, len(levels)).tolist(), strict=True)),
    )
