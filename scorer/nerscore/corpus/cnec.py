"""Labels for CNEC, whose entities nest to any depth."""

from nerscore.corpus.annotation import Annotation
from nerscore.corpus.parsed import ParsedFile
from nerscore.corpus.placement import nest_properly, written_spans
from nerscore.metrics.views import SUPERTYPES
from nerscore.problems import Refusal, counted, listed
from nerscore.schemes.builtin import CONTAINERS
from nerscore.schemes.scheme import CUSTOM, Scheme
from nerscore.text import Text


def annotate(parsed: ParsedFile, text: Text, scheme: Scheme) -> Annotation:
    written = nest_properly(parsed, written_spans(parsed, text))
    counts = written.class_counts()
    flat = _is_flat(set(counts))
    classes = tuple(SUPERTYPES) if flat else scheme.classes
    others = sorted(name for name in counts if name not in classes)
    if others and len(others) == len(counts):
        cause = f"no entity has a class of the {scheme.name} scheme, only {listed(others)}"
        fix = f"Use its types, such as 'pf' and 'gu', or the supertypes {' '.join(SUPERTYPES)}"
        raise Refusal(
            [parsed.problem(int(written.start[0]), f"{cause}: the file is for another task. {fix}")]
        )
    if others:
        left_out = counted(sum(counts[name] for name in others), "entity", "entities")
        name = "the scheme" if scheme.name == CUSTOM else scheme.name
        parsed.warn(f"left out of the scores: {left_out} with a label that {name} lacks ({listed(others)})")
    if flat:
        parsed.warn("it has supertypes only, so it is a flat run, scored on conll, lenient and word alone")
    scored = written.take(written.in_classes(classes.__contains__))
    return Annotation(text, scheme, scored.renamed(classes=classes).distinct().nested(), written, flat=flat)


def _is_flat(labels: set[str]) -> bool:
    has_types = any(len(label) == 2 and label.islower() for label in labels)
    # C is a container and no supertype, so the P, T and A beside it are containers too.
    has_containers = "C" in labels and labels <= set(CONTAINERS)
    return not has_types and not has_containers and bool(labels & SUPERTYPES.keys())
