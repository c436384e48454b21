"""The files that teams download."""

from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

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
        unchecked = corpus is None and kind == Dataset.Kind.OTHER
        dataset = task.datasets.create(kind=kind, unchecked=unchecked, **fields)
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
def offer_anyway(dataset: Dataset, actor: User) -> None:
    dataset.overlaps.update(waived=True)
    Dataset.objects.filter(pk=dataset.pk).update(unchecked=False)
    dataset.task.log(actor, f"Offered {dataset}, which was held back")


def hidden_overlaps(task: Task) -> QuerySet[Overlap]:
    """Overlaps with a gold that is neither released nor replaced."""
    overlaps = Overlap.objects.filter(dataset__task=task, gold__released_at=None)
    return overlaps.filter(gold__version__gte=F("gold__phase__gold__version"))


def offered_datasets(task: Task) -> QuerySet[Dataset]:
    held_back = hidden_overlaps(task).filter(waived=False).values("dataset")
    return task.datasets.filter(unchecked=False).exclude(pk__in=held_back)


def public_classes(task: Task) -> list[str]:
    """The classes that teams may be told of. Without a fixed list, those of the data that they get."""
    if task.scheme.classes:
        return list(task.scheme.classes)
    labelled = offered_datasets(task).filter(kind__in=Dataset.LABELLED)
    return sorted({name for dataset in labelled for name in dataset.statistics["classes"]})
