"""Adding, copying and releasing gold. `runs.rescoring` moves a board to a new version."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

import nerscore
from nerboard import storage
from nerboard.accounts.models import User
from nerboard.competitions import leaks
from nerboard.competitions.access import other_phases_on
from nerboard.competitions.models import Evaluation, Gold, Task
from nerboard.competitions.uploads import Incoming, require_scheme, store_upload
from nerboard.errors import NotAllowed

# Two versions of a column have more than this share of their distinct values in common.
SAME_COLUMN_SHARE = 0.5


@dataclass(frozen=True)
class NewGold:
    """A file that has been read, to become an evaluation's next version."""

    evaluation: Evaluation
    incoming: Incoming
    corpus: nerscore.Corpus
    note: str = ""
    source: Gold | None = None
    """The stored gold whose file it is."""


def read_upload(evaluation: Evaluation, incoming: Incoming, note: str = "") -> NewGold:
    """The file under its subtask's scheme. Raises `nerscore.Refusal`."""
    subtask = evaluation.subtask
    return NewGold(evaluation, incoming, incoming.read_gold(subtask.scheme, subtask.ranking_metric), note)


def read_copies(source: Gold, evaluations: Iterable[Evaluation]) -> list[NewGold]:
    """The source's file for each of these evaluations of its subtask. It is read once for all."""
    if not (targets := list(evaluations)):
        return []
    try:
        read = read_upload(targets[0], Incoming.from_upload(source))
    except nerscore.Refusal as refusal:
        raise NotAllowed(f"The scorer no longer takes that file. {refusal}") from None
    return [NewGold(each, read.incoming, read.corpus, source.note, source) for each in targets]


def add_gold(evaluation: Evaluation, incoming: Incoming, actor: User | None, note: str = "") -> Gold:
    """The new version. The first takes effect at once; a later one is a preview. Raises `nerscore.Refusal`.

    This is for a task that is being created. A phase's page makes a preview of the first version too.
    """
    return _add(read_upload(evaluation, incoming, note), actor)


def copy_gold(source: Gold, evaluation: Evaluation, actor: User | None) -> Gold:
    """`add_gold` with the file of another."""
    return _add(read_copies(source, [evaluation])[0], actor)


def _add(new: NewGold, actor: User | None) -> Gold:
    with adding_previews(new.evaluation.phase.task, [new], actor) as (gold,):
        if gold.evaluation.gold is None:
            show_gold(gold.evaluation, gold)
    gold.refresh_from_db()
    return gold


@contextmanager
def adding_previews(
    task: Task, new_golds: Sequence[NewGold], actor: User | None, atomic: leaks.Atomic = transaction.atomic
) -> Iterator[list[Gold]]:
    """The new versions, in their order, inside the one transaction that stores all of them or none."""
    with ExitStack() as stack:
        fields = [
            stack.enter_context(store_upload(task, new.incoming, new.corpus))
            | {"text_columns": _ticked_columns(new)}
            for new in new_golds
        ]
        found = stack.enter_context(leaks.comparing(task, partial(_compare, task, new_golds), atomic))
        added = {_create(new, own, actor): new for new, own in zip(new_golds, fields, strict=True)}
        for gold, new in added.items():
            downloads, stored = found[new.corpus].downloads, found[new.corpus].same_text
            copies = [other for other in added if added[other].source in stored]
            leaks.record_comparison(gold, leaks.GoldComparison(downloads, stored + copies))
        yield list(added)


def _compare(task: Task, new_golds: Sequence[NewGold]) -> dict[nerscore.Corpus, leaks.GoldComparison]:
    """What each corpus shares with the task's files. It is compared once, however many phases get it."""
    golds = Gold.objects.filter(phase__task=task)
    if len(phases := {new.evaluation.phase_id for new in new_golds}) == 1:
        golds = golds.exclude(phase__in=phases)
    return {corpus: leaks.compare_gold(task, corpus, golds) for corpus in {new.corpus for new in new_golds}}


def _ticked_columns(new: NewGold) -> list[int]:
    earlier = new.evaluation.golds.filter(shown_since__isnull=False).last() or new.source
    return same_columns(earlier, new.corpus) if earlier else []


def _create(new: NewGold, fields: dict[str, Any], actor: User | None) -> Gold:
    require_scheme(new.evaluation.subtask, new.evaluation.subtask.scheme)
    evaluation = new.evaluation.locked()
    version = (evaluation.golds.aggregate(last=Max("version"))["last"] or 0) + 1
    fields = fields | {"subtask": evaluation.subtask, "scheme": new.corpus.scheme, "note": new.note}
    gold = evaluation.phase.golds.create(version=version, **fields)
    gold.task.log(actor, f"Uploaded {gold.title}, SHA-256 {gold.sha256[:12]}")
    return gold


def columns_to_offer(gold: nerscore.Corpus) -> range:
    """The further columns that an organizer may put in the test file."""
    # HIPE's text always has its one further column, without the flags that stand on entities.
    return range(0 if gold.text.format == "hipe" else len(gold.columns))


def save_text_columns(gold: Gold, actor: User) -> None:
    """Store the choice for a board's gold, and for the version that the board is moving to."""
    evaluation = gold.evaluation
    if coming := evaluation.next_gold:
        coming.text_columns = same_columns(gold, coming.corpus())
    with transaction.atomic():
        Gold.objects.bulk_update(filter(None, [gold, coming]), ["text_columns"])
        columns = ", ".join(str(index + 1) for index in gold.text_columns) or "none"
        gold.task.log(actor, f"Set the further columns of the test file of {evaluation}: {columns}")


def same_columns(current: Gold, corpus: nerscore.Corpus) -> list[int]:
    """The new version's columns that hold what the organizer ticked, wherever they now stand."""
    if not current.text_columns or _all_columns(current.corpus()) == _all_columns(corpus):
        return list(current.text_columns)
    ticked = [set(current.corpus().column(index)) for index in current.text_columns]
    columns = [set(column) for column in _all_columns(corpus)]

    def likeness(values: set[str], index: int) -> float:
        return len(values & columns[index]) / len(values | columns[index])

    best = [max(range(len(columns)), key=partial(likeness, values)) for values in ticked if columns]
    return sorted(
        {
            index
            for values, index in zip(ticked, best, strict=False)
            if likeness(values, index) > SAME_COLUMN_SHARE
        }
    )


def _all_columns(corpus: nerscore.Corpus) -> list[list[str]]:
    return [corpus.column(index) for index in range(len(corpus.columns))]


def show_gold(evaluation: Evaluation, gold: Gold) -> None:
    """Point the locked evaluation's board at this gold and the installed scorer."""
    evaluation.gold, evaluation.next_gold, evaluation.scorer_version = gold, None, nerscore.SCORER_VERSION
    evaluation.save(update_fields=["gold", "next_gold", "scorer_version"])
    Gold.objects.filter(pk=gold.pk, shown_since=None).update(shown_since=timezone.now())


def discard_preview(gold: Gold, actor: User) -> None:
    with transaction.atomic():
        gold.task.lock()
        evaluation = gold.evaluation.locked()
        if not evaluation.golds.filter(pk=gold.pk, shown_since=None, coming_in=None).exists():
            raise NotAllowed("This version has been applied, so it stays.")
        if evaluation.gold_requests.changing_boards().filter(arguments__gold=gold.pk).exists():
            raise NotAllowed("This version is being applied, so it stays.")
        gold.task.log(actor, f"Discarded {gold.title}")
        names = gold.stored_names()
        gold.delete()
    storage.discard(*names)


def golds_stamp(task: Task) -> str:
    """A text that changes whenever a gold of the task comes into use or goes out of it."""
    evaluations = Evaluation.objects.filter(phase__task=task).order_by("pk")
    return repr(list(evaluations.values_list("gold", "next_gold")))


def require_golds_as_seen(task: Task, stamp: str) -> None:
    """Disclosing labels cannot be undone, so a click must not reach a gold that its page did not show."""
    if stamp != golds_stamp(task):
        raise NotAllowed("A gold has changed since you opened this page. Look at it again, and then decide.")


@transaction.atomic
def release_gold(evaluation: Evaluation, actor: User) -> None:
    """Let teams download the current version. A later version needs a release of its own."""
    gold, phase = evaluation.gold, evaluation.phase
    if gold is None:
        raise NotAllowed(f"{evaluation} has no gold.")
    for each in [phase, *other_phases_on([gold.pk], phase)]:
        if each.is_blind:
            raise NotAllowed(f"This gold is blind until the results of {each} are published.")
        if each != phase and each.deadline and not each.is_over:
            raise NotAllowed(f"{each} uses this gold too, and its deadline has not passed.")
    if Gold.objects.filter(pk=gold.pk, released_at=None).update(released_at=timezone.now()):
        gold.leaks.update(waived=True)
        phase.task.log(actor, f"Released {gold.title} to the teams")
