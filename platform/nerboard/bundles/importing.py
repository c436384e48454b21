"""Puts a checked bundle on the site, whole or not at all.

Files are never stored inside a transaction, so one cannot cover an import. The task is built as nobody's
draft under a stand-in address instead, and gets its address, organizer and readers in one last step.
"""

import uuid
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone

from nerboard.accounts.models import User
from nerboard.bundles.contents import BadBundle, Bundle, BundledSubtask
from nerboard.bundles.reading import SLUG_TAKEN
from nerboard.competitions.creation import create_task, delete_task
from nerboard.competitions.datasets import add_dataset
from nerboard.competitions.golds import add_gold
from nerboard.competitions.leaks import hidden_leaks
from nerboard.competitions.models import Dataset, Gold, Subtask, Task
from nerboard.pages.zones import format_moment

STAND_IN = "unfinished-import-"
LONGEST_IMPORT = timedelta(hours=6)
VALUES_SHOWN = 3


def import_bundle(bundle: Bundle, organizer: User | None, publish: bool) -> Task:
    """The new task. Every download has been through the leak guard before anyone can see it."""
    _delete_unfinished_imports()
    task, slug = bundle.task, bundle.task.slug
    task.slug = STAND_IN + uuid.uuid4().hex
    _create_rows(bundle)
    try:
        # Downloads first, so that each gold is fingerprinted once and compared with them all.
        for each in bundle.subtasks:
            for kind, file in each.datasets:
                add_dataset(each.subtask, kind, file, organizer)
        for each in bundle.subtasks:
            _add_golds(each, organizer)
        _finish(task, slug, organizer, publish)
    except BaseException:
        delete_task(task)
        raise
    return Task.objects.get(pk=task.pk)


@transaction.atomic
def _create_rows(bundle: Bundle) -> None:
    unstated = [
        each.subtask for each in bundle.subtasks if each.states_language and not each.subtask.language
    ]
    task = create_task(bundle.task, None, *(each.subtask for each in bundle.subtasks))
    Subtask.objects.filter(pk__in=[each.pk for each in unstated]).update(language="")  # not the preset's
    task.tracks.all().delete()
    task.tracks.add(*bundle.tracks, bulk=False)
    task.phases.add(*bundle.phases, bulk=False)
    for each in bundle.subtasks:
        each.subtask.references.add(*each.references, bulk=False)
    for overall, subtasks in bundle.overalls:
        task.overalls.add(overall, bulk=False)
        overall.subtasks.set(subtasks)


def _add_golds(bundled: BundledSubtask, organizer: User | None) -> None:
    for each in bundled.golds:
        gold = add_gold(each.phase.evaluation_of(bundled.subtask.pk), each.file, organizer)
        gold.text_columns = each.text_columns
        gold.save(update_fields=["text_columns"])


def _finish(task: Task, slug: str, organizer: User | None, publish: bool) -> None:
    try:
        with transaction.atomic():
            Task.objects.filter(pk=task.pk).update(slug=slug, published=publish)
            if organizer:
                task.organizers.add(organizer)
            task.log(organizer, "Imported the task from a bundle")
    except IntegrityError:
        raise BadBundle([f"slug: {SLUG_TAKEN}"]) from None


def _delete_unfinished_imports() -> None:
    """Those whose process was killed, and so could not clear up."""
    drafts = Task.objects.filter(slug__regex=f"^{STAND_IN}[0-9a-f]{{32}}$", published=False, organizers=None)
    for task in drafts.filter(created_at__lt=timezone.now() - LONGEST_IMPORT):
        delete_task(task)


def warnings_after_import(task: Task) -> list[str]:
    """What its organizer should look at: what is held back or out of date, then the reader's warnings."""
    phases, datasets = list(task.phases.all()), list(task.datasets.all())
    golds = [each.gold for phase in phases for each in phase.evaluation_list if each.gold]
    files: list[Gold | Dataset] = [*golds, *datasets]
    return [
        *(
            f"{leak}, so teams cannot download it."
            for leak in hidden_leaks(task).holding_back().for_display()
        ),
        *(
            f"The site cannot check {each.title} for gold, so teams cannot download it until you offer it."
            for each in datasets
            if each.unchecked
        ),
        *(
            f"With {gold.title}, teams get further column {index + 1}, which begins "
            f"{', '.join(map(repr, gold.corpus().column(index)[:VALUES_SHOWN]))}."
            for gold in golds
            for index in gold.text_columns
        ),
        *(
            f"{phase} has no gold, so it takes no runs."
            for phase in phases
            if not phase.evaluations_with_gold
        ),
        *(
            f"{phase} closed on {format_moment(phase.deadline, phase.time_zone)}."
            for phase in phases
            if phase.deadline and phase.is_over
        ),
        *([] if phases else ["The task has no phase, so it takes no runs."]),
        *(f"In {file.title}: {warning}" for file in files for warning in file.warnings),
    ]
