"""Labels for a scheme whose entities do not overlap."""

from nerscore.corpus.annotation import Annotation
from nerscore.corpus.parsed import ParsedFile
from nerscore.corpus.placement import refuse_overlaps, written_spans
from nerscore.schemes.scheme import Scheme
from nerscore.text import Text


def annotate(parsed: ParsedFile, text: Text, scheme: Scheme) -> Annotation:
    spans = written_spans(parsed, text)
    if parsed.spans is not None:
        spans = spans.distinct().without_levels()
        refuse_overlaps(
            parsed, spans, f"overlaps another, and the {scheme.called} scheme is flat. Keep one of them"
        )
    spans = spans.renamed(classes=scheme.class_order(spans.class_counts()))
    return Annotation(text, scheme, spans, spans)
