"""Labels for a scheme whose entities may nest, cross, share a span and have gaps."""

from nerscore.corpus.annotation import Annotation
from nerscore.corpus.parsed import ParsedFile
from nerscore.corpus.placement import with_depths, written_spans
from nerscore.schemes.scheme import Scheme
from nerscore.text import Text


def annotate(parsed: ParsedFile, text: Text, scheme: Scheme) -> Annotation:
    spans = with_depths(parsed, written_spans(parsed, text).distinct())
    spans = spans.renamed(classes=scheme.class_order(spans.class_counts()))
    return Annotation(text, scheme, spans, spans)
