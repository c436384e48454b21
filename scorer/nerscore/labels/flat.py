"""Labels for a scheme whose entities do not overlap."""

from nerscore.corpus import Corpus
from nerscore.labels.draft import Draft
from nerscore.labels.placement import refuse_overlaps, written_spans
from nerscore.schemes.scheme import Scheme
from nerscore.text import Text


def labelled(draft: Draft, text: Text, scheme: Scheme) -> Corpus:
    spans = written_spans(draft, text)
    if draft.spans is not None:
        spans = spans.distinct().without_levels()
        refuse_overlaps(
            draft, spans, f"overlaps another, and the {scheme.name} scheme is flat. Keep one of them"
        )
    spans = spans.renamed(classes=scheme.classes or sorted(spans.class_counts()))
    return Corpus(text, scheme, spans, spans)
