"""The leak guard: each gold of a task is compared with each download and with the other phases' golds."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

from django.db import transaction
from django.db.models import Q, QuerySet

import nerscore
from nerboard.competitions.models import Dataset, Gold, GoldLeak, Task
from nerboard.competitions.models.caches import SizedCache
from nerboard.competitions.models.data import GoldLeakQuerySet
from nerboard.competitions.shared_text import LEAST_REPORTED, ComparedText, Fingerprint, Shared, Sketch

# Of eight bytes each. That is enough for 60 MB of text, so a task's files are each read once.
MOST_HASHES_KEPT = 4_000_000

_sketches = SizedCache[Sketch](lambda sketch: sketch.size, MOST_HASHES_KEPT)

Found = TypeVar("Found")
# Opens the transaction that stores a change: `transaction.atomic` or, in a job, the one that ends it.
Atomic = Callable[[], AbstractContextManager[None]]


class _FileArrived(Exception):
    """The task's files changed while they were compared."""


@dataclass(frozen=True)
class GoldComparison:
    downloads: dict[Dataset, Shared]
    same_text: list[Gold]


@contextmanager
def comparing(
    task: Task, compare: Callable[[], Found], atomic: Atomic = transaction.atomic
) -> Iterator[Found]:
    """A transaction under the task's lock, with what `compare` found for the files that the task has then.

    Comparing is too slow to hold the lock for, so it is repeated if another file arrives meanwhile.
    """
    while True:
        compared = _files_of(task)
        found = compare()
        with suppress(_FileArrived), atomic():
            task.lock()
            if _files_of(task) != compared:
                raise _FileArrived
            yield found
            return


def _files_of(task: Task) -> set[tuple[str, str]]:
    files = [Gold.objects.filter(phase__task=task), task.datasets.all()]
    return {names for each in files for names in each.values_list("file", "arrays")}


def download_contents(
    kind: str, content: Callable[[], bytes], corpus: nerscore.Corpus | None
) -> ComparedText:
    contents = ComparedText.of_corpus(corpus) if corpus else ComparedText([])
    if kind != Dataset.Kind.GAZETTEER:
        return contents
    listed = ComparedText.of_list(content().decode())
    return ComparedText(contents.texts + listed.texts, listed.entries, contents.sentences)


def _contents_of(dataset: Dataset) -> ComparedText:
    return download_contents(dataset.kind, dataset.content, dataset.corpus() if dataset.arrays else None)


def _sketch_of(file: Gold | Dataset) -> Sketch:
    return _sketches.get(file.text_key, lambda: Sketch(ComparedText.of_corpus(file.corpus())))


def compare_download(task: Task, contents: ComparedText) -> dict[Gold, Shared]:
    """What the download shares with each gold, leaving out those with which that is plainly nothing."""
    sketch = Sketch(contents)
    return {
        gold: Fingerprint(gold.corpus()).shared_with(contents)
        for gold in Gold.objects.filter(phase__task=task)
        if contents.entries or _sketch_of(gold).may_be_in(sketch)
    }


def compare_gold(task: Task, corpus: nerscore.Corpus, golds: QuerySet[Gold]) -> GoldComparison:
    """What the corpus shares with the task's downloads and with these of its golds."""
    own = Fingerprint(corpus)
    sketch = Sketch(own.contents)
    downloads = {
        each: own.shared_with(_contents_of(each))
        for each in task.datasets.all()
        if each.kind == Dataset.Kind.GAZETTEER or (each.arrays and sketch.may_be_in(_sketch_of(each)))
    }
    listed = list(golds.all())
    same_text = {
        key
        for key, each in {each.text_key: each for each in listed}.items()
        if (sketch.may_be_in(_sketch_of(each)) or _sketch_of(each).may_be_in(sketch))
        and own.is_same_text_as(Fingerprint(each.corpus()))
    }
    return GoldComparison(downloads, [each for each in listed if each.text_key in same_text])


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
    """Store what was found. It only adds secrecy: what is held back stays so until an organizer decides."""
    gold.same_text.add(*(each for each in comparison.same_text if each.phase_id != gold.phase_id))
    held_back = set(gold.leaks.holding_back().values_list("dataset", flat=True))
    for dataset, shared in comparison.downloads.items():
        if shared.is_substantial or dataset.pk not in held_back:
            record_leak(dataset, gold, shared)


def check_again(gold: Gold) -> None:
    others = Gold.objects.filter(phase__task=gold.task).exclude(phase=gold.phase)
    with comparing(gold.task, lambda: compare_gold(gold.task, gold.corpus(), others)) as comparison:
        if Gold.objects.filter(pk=gold.pk, arrays=gold.arrays).update(needs_check=False):
            record_comparison(gold, comparison)


def hidden_leaks(task: Task) -> GoldLeakQuerySet:
    """The leaks of golds that are in use and not released. A preview is not in use until it is applied."""
    in_use = Q(gold__shown_in__isnull=False) | Q(gold__coming_in__isnull=False)
    return GoldLeak.objects.filter(in_use, dataset__task=task, gold__released_at=None)
