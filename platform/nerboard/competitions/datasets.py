"""The files that teams download."""

from django.db import transaction
from django.db.models import QuerySet

import nerscore
from nerboard import storage
from nerboard.accounts.models import User
from nerboard.competitions import leaks
from nerboard.competitions.models import Dataset, Task
from nerboard.competitions.uploads import Incoming, stored
from nerboard.errors import NotAllowed


def add_dataset(task: Task, kind: str, incoming: Incoming, actor: User | None) -> Dataset:
    """The new file. Training or development data replaces the old. Raises `nerscore.Refusal`."""
    corpus = _labelled_text(task, kind, incoming)
    contents = leaks.download_contents(kind, lambda: incoming.content, corpus)
    with (
        stored(task, incoming, corpus) as fields,
        leaks.comparing(task, lambda: leaks.compare_download(task, contents)) as shares,
    ):
        replaced = list(task.datasets.filter(kind=kind)) if kind in Dataset.LABELLED else []
        unchecked = corpus is None and kind == Dataset.Kind.OTHER
        dataset = task.datasets.create(kind=kind, unchecked=unchecked, **fields)
        for gold, shared in shares.items():
            leaks.record_leak(dataset, gold, shared)
        if replaced and (leak := leaks.hidden_leaks(task).holding_back().filter(dataset=dataset).first()):
            raise NotAllowed(
                f"{leak}, so it does not replace {replaced[0]}. If you do mean it to, remove that file first."
            )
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


@transaction.atomic
def remove_dataset(dataset: Dataset, actor: User | None) -> None:
    dataset.task.lock()
    dataset.task.log(actor, f"Removed {dataset.get_kind_display().lower()}: {dataset}")
    dataset.delete()
    transaction.on_commit(lambda: storage.discard(dataset.file, dataset.arrays))


@transaction.atomic
def offer_anyway(dataset: Dataset, actor: User) -> None:
    leaks.hidden_leaks(dataset.task).holding_back().filter(dataset=dataset).update(waived=True)
    Dataset.objects.filter(pk=dataset.pk).update(unchecked=False)
    dataset.task.log(actor, f"Offered {dataset}, which was held back")


def offered_datasets(task: Task) -> QuerySet[Dataset]:
    held_back = leaks.hidden_leaks(task).holding_back().values("dataset")
    return task.datasets.filter(unchecked=False).exclude(pk__in=held_back)


def public_classes(task: Task) -> list[str]:
    """The classes that teams may be told of. Without a fixed list, those of the data that they get."""
    if task.scheme.classes:
        return list(task.scheme.classes)
    labelled = offered_datasets(task).filter(kind__in=Dataset.LABELLED)
    return sorted({name for dataset in labelled for name in dataset.statistics["classes"]})
