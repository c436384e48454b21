"""The leak guard: each gold of a task is compared with each download and with the other phases' golds."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from django.db import transaction
from django.db.models import Q

import nerscore
from nerboard.competitions.models import Dataset, Gold, GoldLeak, Phase, Task
from nerboard.competitions.models.caches import SizedCache
from nerboard.competitions.models.data import GoldLeakQuerySet
from nerboard.competitions.shared_text import LEAST_REPORTED, Contents, Fingerprint, Shared, Sketch

# Of eight bytes each. That is enough for 60 MB of text, so a task's files are each read once.
MOST_HASHES_KEPT = 4_000_000

_sketches = SizedCache[Sketch](lambda sketch: sketch.size, MOST_HASHES_KEPT)

Found = TypeVar("Found")


@dataclass(frozen=True)
class GoldComparison:
    downloads: dict[Dataset, Shared]
    same_text: list[Gold]


@contextmanager
def comparing(task: Task, compare: Callable[[], Found]) -> Iterator[Found]:
    """A transaction under the task's lock, with what `compare` found for the files that the task has then.

    Comparing is too slow to hold the lock for, so it is repeated if another file arrives meanwhile.
    """
    while True:
        compared = _files_of(task)
        found = compare()
        with transaction.atomic():
            task.lock()
            if _files_of(task) == compared:
                yield found
                return


def _files_of(task: Task) -> set[tuple[str, str]]:
    files = [Gold.objects.filter(phase__task=task), task.datasets.all()]
    return {names for each in files for names in each.values_list("file", "arrays")}


def download_contents(kind: str, content: Callable[[], bytes], corpus: nerscore.Corpus | None) -> Contents:
    contents = Contents.of_corpus(corpus) if corpus else Contents([])
    if kind != Dataset.Kind.GAZETTEER:
        return contents
    listed = Contents.of_list(content().decode())
    return Contents(contents.texts + listed.texts, listed.entries, contents.sentences)


def _contents_of(dataset: Dataset) -> Contents:
    return download_contents(dataset.kind, dataset.content, dataset.corpus() if dataset.arrays else None)


def _sketch_of(file: Gold | Dataset) -> Sketch:
    return _sketches.get(file.arrays, lambda: Sketch(Contents.of_corpus(file.corpus())))


def compare_download(task: Task, contents: Contents) -> dict[Gold, Shared]:
    """By gold, leaving out those with which the download plainly shares nothing."""
    sketch = Sketch(contents)
    return {
        gold: Fingerprint(gold.corpus()).shared_with(contents)
        for gold in Gold.objects.filter(phase__task=task)
        if contents.entries or _sketch_of(gold).may_be_in(sketch)
    }


def compare_gold(phase: Phase, corpus: nerscore.Corpus) -> GoldComparison:
    own = Fingerprint(corpus)
    sketch = Sketch(own.contents)
    downloads = {
        each: own.shared_with(_contents_of(each))
        for each in phase.task.datasets.all()
        if each.kind == Dataset.Kind.GAZETTEER or (each.arrays and sketch.may_be_in(_sketch_of(each)))
    }
    same_text = [
        each
        for each in Gold.objects.filter(phase__task=phase.task).exclude(phase=phase)
        if (sketch.may_be_in(_sketch_of(each)) or _sketch_of(each).may_be_in(sketch))
        and own.is_same_text_as(Fingerprint(each.corpus()))
    ]
    return GoldComparison(downloads, same_text)


def record_leak(dataset: Dataset, gold: Gold, shared: Shared) -> None:
    if shared.share < LEAST_REPORTED:
        return
    # Neither a correction nor a new check undoes the decision to offer a download that shares about as much.
    is_corrected = Q(gold__shown_in__phase=gold.phase_id, gold__subtask=gold.subtask_id)
    decided = dataset.leaks.filter(Q(gold=gold) | is_corrected, waived=True)
    waived = gold.released_at is not None or decided.filter(share__gte=shared.share / 2).exists()
    leak = {**shared._asdict(), "waived": waived}
    GoldLeak.objects.update_or_create(dataset=dataset, gold=gold, defaults=leak)


def record_comparison(gold: Gold, comparison: GoldComparison) -> None:
    """It only ever adds secrecy: what is held back stays so until an organizer decides."""
    gold.same_text.add(*comparison.same_text)
    held_back = set(gold.leaks.holding_back().values_list("dataset", flat=True))
    for dataset, shared in comparison.downloads.items():
        if shared.is_substantial or dataset.pk not in held_back:
            record_leak(dataset, gold, shared)


def check_again(gold: Gold) -> None:
    with comparing(gold.task, lambda: compare_gold(gold.phase, gold.corpus())) as comparison:
        if Gold.objects.filter(pk=gold.pk, arrays=gold.arrays).update(needs_check=False):
            record_comparison(gold, comparison)


def hidden_leaks(task: Task) -> GoldLeakQuerySet:
    """Those of a gold that is in use and not released. A preview is not in use until it is applied."""
    in_use = Q(gold__shown_in__isnull=False) | Q(gold__coming_in__isnull=False)
    return GoldLeak.objects.filter(in_use, dataset__task=task, gold__released_at=None)
