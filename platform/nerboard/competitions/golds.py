"""Adding, copying and releasing gold. `runs.rescoring` moves a board to a new version."""

from functools import partial

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

import nerscore
from nerboard import storage
from nerboard.accounts.models import User
from nerboard.competitions import leaks
from nerboard.competitions.access import other_phases_on
from nerboard.competitions.models import Evaluation, Gold
from nerboard.competitions.uploads import Incoming, require_scheme, store_upload
from nerboard.errors import NotAllowed


def add_gold(
    evaluation: Evaluation,
    incoming: Incoming,
    actor: User | None,
    note: str = "",
    under_next_scheme: nerscore.Corpus | None = None,
) -> Gold:
    """The new version, read under the subtask's scheme or its next. Raises `nerscore.Refusal`.

    The first takes effect at once; a later one is a preview.
    """
    phase, subtask = evaluation.phase, evaluation.subtask
    corpus = under_next_scheme or incoming.read_gold(subtask.scheme, subtask.ranking_metric)
    scheme = corpus.scheme
    current = evaluation.golds.filter(shown_since__isnull=False).last()
    text_columns = same_columns(current, corpus) if current else []
    with (
        store_upload(phase.task, incoming, corpus) as fields,
        leaks.comparing(phase.task, partial(leaks.compare_gold, phase, corpus)) as comparison,
    ):
        require_scheme(subtask, subtask.scheme)
        evaluation = evaluation.locked()
        version = (evaluation.golds.aggregate(last=Max("version"))["last"] or 0) + 1
        fields |= {"subtask": evaluation.subtask, "scheme": scheme, "text_columns": text_columns}
        gold = evaluation.phase.golds.create(version=version, note=note, **fields)
        leaks.record_comparison(gold, comparison)
        if evaluation.gold is None:
            show_gold(evaluation, gold)
        phase.task.log(actor, f"Uploaded {gold.title}, SHA-256 {gold.sha256[:12]}")
    gold.refresh_from_db()
    return gold


def columns_to_offer(gold: nerscore.Corpus) -> range:
    """The further columns that an organizer may put in the test file."""
    # HIPE's text always has its one further column, without the flags that stand on entities.
    return range(0 if gold.text.format == "hipe" else len(gold.columns))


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


def copy_gold(source: Gold, evaluation: Evaluation, actor: User | None) -> Gold:
    try:
        gold = add_gold(evaluation, Incoming.from_upload(source), actor, source.note)
    except nerscore.Refusal as refusal:
        raise NotAllowed(f"The scorer no longer takes that file. {refusal}") from None
    gold.text_columns = same_columns(source, gold.corpus())
    gold.save(update_fields=["text_columns"])
    return gold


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
        gold.task.log(actor, f"Discarded {gold.title}")
        names = gold.stored_names()
        gold.delete()
    storage.discard(*names)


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
