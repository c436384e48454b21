"""Reads golds and training data again when the scorer's version changes, and checks them for leaks again."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

import nerscore
from nerboard import storage
from nerboard.competitions.golds import same_columns
from nerboard.competitions.leaks import check_again
from nerboard.competitions.models import Dataset, Gold, Task
from nerboard.competitions.uploads import Incoming, store_reading
from nerboard.jobs.attempts import Attempt
from nerboard.jobs.kinds import JobKind, chore
from nerboard.jobs.models import Job, Queue
from nerboard.jobs.work import mail


def _outdated_golds() -> QuerySet[Gold]:
    return Gold.objects.exclude(scorer_version=nerscore.SCORER_VERSION)


def _outdated_datasets() -> QuerySet[Dataset]:
    return Dataset.objects.exclude(scorer_version=nerscore.SCORER_VERSION).exclude(arrays="")


def outdated_files(task: Task) -> list[Gold | Dataset]:
    """The task's files that the installed scorer has yet to read."""
    return [*_outdated_golds().filter(phase__task=task), *_outdated_datasets().filter(task=task)]


def reread(file: Gold | Dataset) -> None:
    """Bring the file's reading up to the installed scorer. If that refuses it, the reading is kept."""
    if file.scorer_version == nerscore.SCORER_VERSION:
        return
    fields = _new_reading(file)
    unchanged = type(file).objects.filter(pk=file.pk, scorer_version=file.scorer_version)
    with storage.discarding_on(Task.DoesNotExist, fields.get("arrays", "")), transaction.atomic():
        file.task.lock()
        if is_first := unchanged.update(**fields):
            if isinstance(file, Gold):
                kept = {"arrays": file.arrays, "statistics": file.statistics, "warnings": file.warnings}
                file.earlier_readings.get_or_create(scorer_version=file.scorer_version, defaults=kept)
            if fields["problems"]:
                _tell_organizers(file)
            Gold.objects.filter(phase__task=file.task).update(needs_check=True)
    if not is_first:  # another worker was quicker
        storage.discard(fields.get("arrays", ""))
    elif isinstance(file, Dataset) and "arrays" in fields:
        storage.discard(file.arrays)
    file.refresh_from_db()


def _new_reading(file: Gold | Dataset) -> dict[str, Any]:
    try:
        corpus = Incoming.from_upload(file).read_labelled(file.scheme)
    except (nerscore.Refusal, storage.DamagedFile) as error:
        return {"scorer_version": nerscore.SCORER_VERSION, "problems": str(error).splitlines()}
    fields = {"problems": [], **store_reading(file.task, corpus)}
    if isinstance(file, Gold):
        # Another reader may number the columns differently, and an unticked one may give the labels away.
        fields["text_columns"] = same_columns(file, corpus)
    return fields


def _tell_organizers(file: Gold | Dataset) -> None:
    """Not of a gold that is replaced already. The problems may quote labels, so only its page has them."""
    if isinstance(file, Gold) and file.shown_since and file != file.evaluation.gold:
        return
    news = f"Scorer {nerscore.SCORER_VERSION} cannot read {file.title}, so its earlier reading stays in use"
    file.task.log(None, news)
    mail(file.task.addresses(), "file_refused", file=file, news=news)


def _reread_task(attempt: Attempt) -> None:
    for task in Task.objects.filter(pk=attempt.subject):
        for file in outdated_files(task):
            reread(file)
        for gold in Gold.objects.filter(phase__task=task, needs_check=True):
            check_again(gold)
    attempt.finish()


@chore
def reread_outdated_files() -> None:
    tasks = {
        *_outdated_golds().values_list("phase__task", flat=True),
        *Gold.objects.filter(needs_check=True).values_list("phase__task", flat=True),
        *_outdated_datasets().values_list("task", flat=True),
    }
    for task_id in tasks - set(Job.objects.filter(kind=REREAD.name).values_list("subject", flat=True)):
        REREAD.enqueue([task_id], task_id)


REREAD = JobKind("reread", Queue.BULK, _reread_task)
