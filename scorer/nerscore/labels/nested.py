"""Labels for CNEC, whose entities nest to any depth."""

from nerscore.corpus import Corpus
from nerscore.labels.draft import Draft
from nerscore.labels.placement import properly_nested, written_spans
from nerscore.problems import Refusal, counted, listed
from nerscore.schemes.cnec import SUPERTYPES
from nerscore.schemes.scheme import Scheme
from nerscore.text import Text


def labelled(draft: Draft, text: Text, scheme: Scheme) -> Corpus:
    written = properly_nested(draft, written_spans(draft, text))
    counts = written.class_counts()
    has_types = any(len(name) == 2 and name in scheme.classes for name in counts)
    flat = not has_types and any(name in SUPERTYPES for name in counts)
    classes = tuple(SUPERTYPES) if flat else scheme.classes
    others = sorted(name for name in counts if name not in classes)
    if others and len(others) == len(counts):
        message = (
            f"no entity has a class of the {scheme.name} scheme, only {listed(others)}: the file was made for "
            f"another task. Use the scheme's types, such as 'pf' and 'gu', or the supertypes {' '.join(SUPERTYPES)}"
        )
        raise Refusal([draft.problem(int(written.start[0]), message)])
    if others:
        left_out = counted(sum(counts[name] for name in others), "entity", "entities")
        draft.warn(f"left out {left_out} with a label that {scheme.name} does not score: {listed(others)}")
    if flat:
        draft.warn("it has supertypes only, so it is a flat run, scored on conll, lenient and word alone")
    spans = (
        written.take(written.in_classes(classes.__contains__)).renamed(classes=classes).distinct().nested()
    )
    return Corpus(text, scheme, spans, written, flat=flat)
