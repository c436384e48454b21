"""Adding, copying and releasing gold. `runs.rescoring` moves a board to a new version."""

from functools import partial

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

import nerscore
from nerboard import storage
from nerboard.accounts.models import User
from nerboard.competitions import leaks
from nerboard.competitions.access import phases_on_same_text
from nerboard.competitions.models import Gold, Phase
from nerboard.competitions.uploads import Incoming, stored
from nerboard.errors import NotAllowed


def add_gold(phase: Phase, incoming: Incoming, actor: User | None, note: str = "") -> Gold:
    """A phase's first gold takes effect at once; a later one is a preview. Raises `nerscore.Refusal`."""
    task = phase.task
    corpus = incoming.read_labelled(task)
    current = Gold.objects.filter(phase=phase, shown_since__isnull=False).last()
    text_columns = same_columns(current, corpus) if current else []
    with (
        stored(task, incoming, corpus) as fields,
        leaks.comparing(task, partial(leaks.compare_gold, phase, corpus)) as comparison,
    ):
        phase = Phase.objects.locked(phase.pk)
        version = (phase.golds.aggregate(last=Max("version"))["last"] or 0) + 1
        gold = phase.golds.create(version=version, note=note, text_columns=text_columns, **fields)
        leaks.record_comparison(gold, comparison)
        if phase.gold is None:
            show_gold(phase, gold)
        task.log(actor, f"Uploaded {gold} of {phase}, SHA-256 {gold.sha256[:12]}")
    gold.refresh_from_db()
    return gold


def same_columns(current: Gold, corpus: nerscore.Corpus) -> list[int]:
    """The new version's columns that hold what the organizer ticked, wherever they now stand."""
    if current.text_columns and _all_columns(current.corpus()) == _all_columns(corpus):
        return list(current.text_columns)
    ticked = [set(current.corpus().column(index)) for index in current.text_columns]
    columns = [set(column) for column in _all_columns(corpus)]

    def likeness(values: set[str], index: int) -> float:
        return len(values & columns[index]) / len(values | columns[index])

    best = [max(range(len(columns)), key=partial(likeness, values)) for values in ticked if columns]
    return sorted(
        {index for values, index in zip(ticked, best, strict=False) if likeness(values, index) > 0.5}
    )


def _all_columns(corpus: nerscore.Corpus) -> list[list[str]]:
    return [corpus.column(index) for index in range(len(corpus.columns))]


def copy_gold(source: Gold, phase: Phase, actor: User | None) -> Gold:
    try:
        gold = add_gold(phase, Incoming.from_upload(source), actor, source.note)
    except nerscore.Refusal as refusal:
        raise NotAllowed(f"The scorer no longer takes that file. {refusal}") from None
    gold.text_columns = same_columns(source, gold.corpus())
    gold.save(update_fields=["text_columns"])
    return gold


def show_gold(phase: Phase, gold: Gold) -> None:
    """Point the locked phase's board at this gold and the installed scorer."""
    phase.gold, phase.next_gold, phase.scorer_version = gold, None, nerscore.SCORER_VERSION
    phase.save(update_fields=["gold", "next_gold", "scorer_version"])
    phase.golds.filter(pk=gold.pk, shown_since=None).update(shown_since=timezone.now())


def discard_preview(gold: Gold, actor: User) -> None:
    with transaction.atomic():
        gold.task.lock()
        phase = Phase.objects.locked(gold.phase_id)
        if not phase.golds.filter(pk=gold.pk, shown_since=None).exclude(pk=phase.next_gold_id or 0).exists():
            raise NotAllowed("This version has been applied, so it stays.")
        phase.task.log(actor, f"Discarded {gold} of {phase}")
        names = gold.stored_names()
        gold.delete()
    storage.discard(*names)


@transaction.atomic
def release_gold(phase: Phase, actor: User) -> None:
    """Let teams download the current version. A later version needs a release of its own."""
    if phase.gold is None:
        raise NotAllowed("This phase has no gold.")
    for each in [phase, *phases_on_same_text(phase)]:
        if each.is_blind:
            raise NotAllowed(f"This gold is blind until the results of {each} are published.")
        if each != phase and each.deadline and not each.is_over:
            raise NotAllowed(f"{each} uses this gold too, and its deadline has not passed.")
    if phase.golds.filter(pk=phase.gold.pk, released_at=None).update(released_at=timezone.now()):
        phase.gold.leaks.update(waived=True)
        phase.task.log(actor, f"Released {phase.gold} of {phase} to the teams")
