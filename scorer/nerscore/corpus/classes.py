"""A run's classes beside the known ones: another letter case, and classes of another task."""

from collections.abc import Callable, Collection, Sequence

from nerscore.corpus.parsed import ParsedFile
from nerscore.grammar import OUTSIDE, split_tag
from nerscore.problems import Refusal, counted, listed, quoted
from nerscore.spans import Spans


def case_corrections(used: Collection[str], known: Collection[str]) -> dict[str, str]:
    """The known class for each used one that differs from it only in case. None if case tells two apart."""
    folded = {name.casefold(): name for name in known}
    if len(folded) < len(known):
        return {}
    return {name: folded[name.casefold()] for name in used if name not in known and name.casefold() in folded}


def correct_case(parsed: ParsedFile, known: Collection[str]) -> None:
    """Renames the file's classes, before its tags are joined into spans."""
    used = [name for tags in parsed.tags for name in tags.class_counts()]
    corrections = case_corrections([*used, *(parsed.spans.classes if parsed.spans else ())], known)
    if not corrections:
        return

    def corrected(name: str) -> str:
        return corrections.get(name, name)

    parsed.tags = [tags.renamed(lambda tag: _rename_classes(tag, corrected)) for tags in parsed.tags]
    parsed.spans = parsed.spans and parsed.spans.renamed(corrected)
    pairs = [f"{quoted(name)} as {quoted(right)}" for name, right in sorted(corrections.items())]
    shown = ", ".join(pairs[:12]) + (" and more" if len(pairs) > 12 else "")
    parsed.warn(f"some classes are in another letter case than the task's, and are read so: {shown}")


def check_classes(parsed: ParsedFile, spans: Spans, known: Sequence[str]) -> None:
    """Warns of entities whose class is not known, and refuses a run in which they are the most."""
    unknown = {name: count for name, count in spans.class_counts().items() if name not in known}
    if not unknown:
        return
    count, theirs = sum(unknown.values()), f"The task has {listed(known, 50)}"
    if 2 * count > len(spans):
        first = int(spans.start[spans.in_classes(unknown.__contains__)].min())
        cause = f"the task lacks the class of {count:,} of its {counted(len(spans), 'entity', 'entities')}"
        fix = "Check that it is a run for this task, and that the right column is read"
        raise Refusal([parsed.problem(first, f"{cause}: {listed(unknown)}. {theirs}. {fix}")])
    parsed.warn(f"classes that the task lacks count as false positives: {listed(unknown)}. {theirs}")


def _rename_classes(tag: str, rename: Callable[[str], str]) -> str:
    parts = split_tag(tag)
    if parts is None or "-" not in tag:
        return tag
    return "|".join(prefix if prefix == OUTSIDE else f"{prefix}-{rename(name)}" for prefix, name in parts)
