"""The files that teams download."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet

import nerscore
from nerboard import storage
from nerboard.accounts.models import User
from nerboard.competitions import leaks
from nerboard.competitions.models import Dataset, Gold, Subtask, Task
from nerboard.competitions.uploads import Incoming, require_scheme, store_upload
from nerboard.errors import NotAllowed


def add_dataset(subtask: Subtask, kind: str, incoming: Incoming, actor: User | None) -> Dataset:
    """The new file. Training or development data replaces the subtask's old. Raises `nerscore.Refusal`."""
    task, scheme = subtask.task, subtask.scheme
    corpus = _labelled_text(scheme, kind, incoming)
    contents = leaks.download_contents(kind, lambda: incoming.content, corpus)
    with (
        store_upload(task, incoming, corpus) as fields,
        leaks.comparing(task, lambda: leaks.compare_download(task, contents)) as shares,
    ):
        require_scheme(subtask, scheme)
        replaced = list(subtask.datasets.filter(kind=kind)) if kind in Dataset.LABELLED else []
        unchecked = kind == Dataset.Kind.OTHER and (corpus is None or _has_several_files(incoming))
        fields |= {"subtask": subtask, "scheme": scheme}
        dataset = task.datasets.create(kind=kind, unchecked=unchecked, **fields)
        for gold, shared in shares.items():
            leaks.record_leak(dataset, gold, shared)
        if replaced and (leak := leaks.hidden_leaks(task).holding_back().filter(dataset=dataset).first()):
            raise NotAllowed(
                f"{leak}, so it does not replace {replaced[0]}. If you do mean it to, remove that file first."
            )
        task.log(actor, subtask.qualify(f"Uploaded {dataset.get_kind_display().lower()}: {dataset}"))
        for old in replaced:
            remove_dataset(old, actor)
    return dataset


def _labelled_text(scheme: nerscore.Scheme, kind: str, incoming: Incoming) -> nerscore.Corpus | None:
    # Any file is tried, so that the gold is noticed even when it is uploaded as something else.
    try:
        return incoming.read_labelled(scheme)
    except nerscore.Refusal:
        if kind in Dataset.LABELLED:
            raise
        return None


def _has_several_files(incoming: Incoming) -> bool:
    """A zip that reads as one corpus may still have files that the reader skips, and so the leak guard."""
    try:
        return len(nerscore.read_members(incoming.content)) > 1
    except nerscore.Refusal:
        return False


@transaction.atomic
def remove_dataset(dataset: Dataset, actor: User | None) -> None:
    dataset.task.lock()
    dataset.task.log(
        actor, dataset.subtask.qualify(f"Removed {dataset.get_kind_display().lower()}: {dataset}")
    )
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


def public_classes(subtask: Subtask, gold: Gold | None = None) -> list[str]:
    """The scheme's classes, or else those of the subtask's golds in use, training and development data.

    With a gold, the scheme is the one that it was read under.
    """
    return list((gold or subtask).scheme.classes) or classes_in_data([subtask])[subtask.pk]


def classes_in_data(subtasks: Sequence[Subtask]) -> dict[int, list[str]]:
    """By each subtask's id, the classes of its golds in use, training and development data."""
    found: dict[int, set[str]] = {each.pk: set() for each in subtasks}
    for files in (Gold.objects.in_use(), Dataset.objects.filter(kind__in=Dataset.LABELLED)):
        for subtask_id, statistics in files.filter(subtask__in=subtasks).values_list("subtask", "statistics"):
            found[subtask_id].update(statistics["classes"])
    return {subtask_id: sorted(names) for subtask_id, names in found.items()}


def scheme_for_teams(subtask: Subtask) -> nerscore.Scheme:
    """The scheme that scores at home as the site does: with the public classes and the metric that ranks."""
    scheme = replace(subtask.scheme, ranking_metric=subtask.ranking_metric)
    if scheme.classes or not (classes := public_classes(subtask)):
        return scheme
    # A file that lists classes has to list those that its metrics name, though the data may lack them.
    for metric in scheme.metrics:
        renamed = dict(metric.rename)
        classes += [*renamed, *sorted({*metric.only, *metric.without} - {*renamed.values()})]
    with suppress(ValueError, nerscore.Refusal):  # data may have classes that no list can hold
        listed = scheme.with_classes(dict.fromkeys(classes), scheme.other_classes)
        return nerscore.read_scheme(nerscore.write_scheme(listed))
    return scheme
