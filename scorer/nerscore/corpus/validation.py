"""Which labels a scheme accepts."""

from collections.abc import Callable

import numpy as np

from nerscore.arrays import Ints, changes
from nerscore.corpus.advice import why_malformed, why_unknown
from nerscore.corpus.parsed import ParsedFile
from nerscore.grammar import OUTSIDE, has_prefix, is_class_name, split_tag
from nerscore.limits import LONGEST_CLASS, MOST_CLASSES, MOST_DEPTH, TOO_DEEP, TOO_MANY_CLASSES
from nerscore.problems import MOST_PROBLEMS, Problem, Refusal, quoted
from nerscore.schemes.scheme import Scheme

# A message, made only if it is shown: finding the nearest class is slow.
Fault = Callable[[], str] | None


def check_labels(parsed: ParsedFile, scheme: Scheme) -> None:
    """Refuses the file for the problems that its reader found, for malformed tags and for unknown classes."""
    unreadable = {problem.line for problem in parsed.problems}
    problems = parsed.problems + [p for p in _label_problems(parsed, scheme) if p.line not in unreadable]
    if problems:
        raise Refusal(problems)


def _label_problems(parsed: ParsedFile, scheme: Scheme) -> list[Problem]:
    problems = []
    classes: set[str] = set()
    for tags in parsed.tags:
        classes.update(tags.class_counts())
        bare = "B" in tags.names or "I" in tags.names
        faults = [_tag_fault(name, scheme, classes, bare, len(parsed.tags)) for name in tags.names]
        problems += _locate(parsed, faults, tags.at, tags.code)
    if parsed.spans is not None:
        classes.update(parsed.spans.classes)
        faults = [_class_fault(name, scheme, classes) for name in parsed.spans.classes]
        problems += _locate(parsed, faults, parsed.spans.start, parsed.spans.label)
    if len(classes) > MOST_CLASSES:
        return [Problem(parsed.name, None, TOO_MANY_CLASSES)]
    return list(dict.fromkeys(problems))


def _tag_fault(tag: str, scheme: Scheme, classes: set[str], bare: bool, columns: int) -> Fault:
    parts = split_tag(tag)
    # A lone S or M is a tag only beside bare B or I; otherwise it is a class without its prefix.
    if parts is None or (len(tag) == 1 and not bare):
        return lambda: why_malformed(tag, scheme.classes)
    if len(parts) > MOST_DEPTH:
        return lambda: TOO_DEEP
    if len(parts) > scheme.most_depth // columns:
        return lambda: (
            f"{quoted(tag)} nests deeper than the {scheme.called} scheme allows. Write one tag per level"
        )
    for prefix, name in parts:
        if scheme.has_levels and prefix not in ("B", "I", OUTSIDE):
            fixed = f"{'B' if prefix in 'SU' else 'I'}-{name}"
            return lambda: (
                f"{quoted(tag)}: the {scheme.called} scheme has only B-, I- and O. Write {quoted(fixed)}"
            )
        if prefix != OUTSIDE and (fault := _class_fault(name, scheme, classes)):
            return fault
    return None


def _class_fault(name: str, scheme: Scheme, classes: set[str]) -> Fault:
    """`classes` are those of the file."""
    if not is_class_name(name):
        return lambda: (
            f"{quoted(name)} is not a class. Use 1 to {LONGEST_CLASS} visible characters, without '|'"
        )
    if has_prefix(name, classes) and name not in scheme.classes:
        return lambda: f"the class {quoted(name)} starts with a tag's prefix. Write {quoted(name[2:])}"
    if (
        scheme.classes
        and scheme.other_classes == "refuse"
        and not scheme.is_cnec
        and name not in scheme.classes
    ):
        return lambda: why_unknown(name, scheme.classes, scheme.called)
    return None


def _locate(parsed: ParsedFile, faults: list[Fault], at: Ints, code: Ints) -> list[Problem]:
    """Each faulty label's first use, and then its later ones while there is room."""
    if not any(faults):
        return []
    uses = np.flatnonzero(np.array([fault is not None for fault in faults])[code])
    by_label = uses[code[uses].argsort(kind="stable")]
    firsts = np.sort(by_label[changes(code[by_label])])
    shown = list(dict.fromkeys([*firsts[:MOST_PROBLEMS].tolist(), *uses[:MOST_PROBLEMS].tolist()]))
    return [
        parsed.problem(int(at[use]), fault()) for use in shown[:MOST_PROBLEMS] if (fault := faults[code[use]])
    ]
