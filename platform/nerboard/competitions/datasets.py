"""The files that teams download."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

import nerscore
from nerboard import storage
from nerboard.accounts.models import User
from nerboard.competitions.models import Dataset, Gold, Overlap, Task
from nerboard.competitions.shared_text import Sentences
from nerboard.competitions.uploads import Incoming, stored


def add_dataset(task: Task, kind: str, incoming: Incoming, actor: User | None) -> Dataset:
    """New training or development data replaces the old. Raises `nerscore.Refusal`."""
    corpus = _labelled_text(task, kind, incoming)
    overlaps = []
    if corpus is not None:
        sentences = Sentences(corpus)
        overlaps = [
            overlap
            for gold in Gold.objects.filter(phase__task=task)
            if (overlap := overlap_of(sentences, Sentences(gold.corpus()), gold=gold))
        ]
    replaced = list(task.datasets.filter(kind=kind)) if kind in Dataset.LABELLED else []
    with stored(task, incoming, corpus) as fields, transaction.atomic():
        dataset = task.datasets.create(kind=kind, **fields)
        for overlap in overlaps:
            overlap.dataset = dataset
        Overlap.objects.bulk_create(overlaps)
        task.log(actor, f"Uploaded {dataset.get_kind_display().lower()}: {dataset}")
    for old in replaced:
        remove_dataset(old, actor)
    return dataset


def _labelled_text(task: Task, kind: str, incoming: Incoming) -> nerscore.Corpus | None:
    # Any file is tried, so that the gold is noticed even when it is uploaded as something else.
    try:
        return incoming.read_labelled(task)
    except nerscore.Refusal:
        if kind in Dataset.LABELLED:
            raise
        return None


def overlap_of(download: Sentences, hidden: Sentences, **row: Any) -> Overlap | None:
    """A few shared sentences are only reported; many hold the download back."""
    shared = hidden.shared_with(download)
    return Overlap(sentences=shared, waived=not hidden.much_is_in(download), **row) if shared else None


def remove_dataset(dataset: Dataset, actor: User | None) -> None:
    with transaction.atomic():
        dataset.task.log(actor, f"Removed {dataset.get_kind_display().lower()}: {dataset}")
        dataset.delete()
    storage.discard(dataset.file, dataset.arrays)


@transaction.atomic
def offer_despite_overlap(dataset: Dataset, actor: User) -> None:
    if dataset.overlaps.filter(waived=False).update(waived=True):
        dataset.task.log(actor, f"Offered {dataset} although it overlaps hidden gold")


def hidden_overlaps(task: Task) -> QuerySet[Overlap]:
    """Overlaps with a gold that is hidden: neither released nor replaced by a version that is."""
    released = Gold.objects.filter(
        phase=OuterRef("gold__phase"), version__gte=OuterRef("gold__version"), released_at__isnull=False
    )
    return Overlap.objects.filter(~Exists(released), dataset__task=task)


def offered_datasets(task: Task) -> QuerySet[Dataset]:
    return task.datasets.exclude(pk__in=hidden_overlaps(task).filter(waived=False).values("dataset"))
