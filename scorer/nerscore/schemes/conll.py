"""CoNLL-2002 and 2003, and any other flat task."""

from typing import TYPE_CHECKING

from nerscore.arrays import Ints
from nerscore.metrics.matchers import overlapping
from nerscore.metrics.metric import Metric
from nerscore.schemes.scheme import Scheme

if TYPE_CHECKING:
    from nerscore.corpus import Corpus


def _iob2_tags(corpus: "Corpus") -> Ints:
    return corpus.spans.iob2(corpus.token_count).reshape(1, -1)


CONLL = Scheme(
    name="conll",
    title="CoNLL (flat)",
    classes=(),
    metrics=(
        Metric("conll", "CoNLL", "An entity is right if its words and class match."),
        Metric(
            "lenient",
            "Lenient",
            "An entity is right if it overlaps a gold entity of its class; each is paired once.",
            matcher=overlapping,
        ),
        Metric(
            "word",
            "Word",
            "Each word of an entity counts by itself, and is right if its class matches.",
            view=lambda corpus: corpus.spans.words(),
        ),
        Metric("accuracy", "Accuracy", "The share of right IOB2 tags, O included.", tags=_iob2_tags),
    ),
    ranking_metric="conll",
    structure="flat",
    usual_format="conll",
)
