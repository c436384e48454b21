"""Creating and deleting tasks, with their subtasks, tracks and phases."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.db import OperationalError, transaction
from django.db.models import QuerySet
from django.utils.text import slugify

from nerboard import storage
from nerboard.accounts.models import User
from nerboard.competitions.models import Phase, Subtask, Task
from nerboard.competitions.models.subtasks import MOST_SUBTASKS
from nerboard.errors import NotAllowed
from nerboard.pages.zones import ANYWHERE_ON_EARTH


@dataclass(frozen=True)
class Preset:
    title: str
    description: str
    language: str = ""


PRESETS = {
    "germeval": Preset("GermEval", "Twelve classes on two levels, in GermEval 2014's TSV format.", "de"),
    "cnec2": Preset("CNEC 2.0", "46 types and four containers, nested to any depth.", "cs"),
    "cnec1": Preset("CNEC 1.x", "The 42 types of the earlier Czech corpus, nested to any depth.", "cs"),
    "conll": Preset("CoNLL", "Any flat task: one tag per token, with the classes taken from the data."),
}

DELETION_TRIES = 3
OPEN_RULES: dict[str, Any] = {"daily_quota": 10}
BLIND_RULES: dict[str, Any] = {
    "visibility": Phase.Visibility.BLIND,
    "counting": Phase.Counting.CHOSEN,
    "total_quota": 3,
}


@transaction.atomic
def create_task(task: Task, organizer: User | None, first: Subtask, *others: Subtask) -> Task:
    """Save a new task with these subtasks and one track."""
    task.full_clean()
    task.save()
    if organizer:
        task.organizers.add(organizer)
    for subtask in (first, *others):
        add_subtask(task, subtask)
    task.tracks.create(slug="main", name="Main")
    task.log(organizer, "Created the task")
    return task


@transaction.atomic
def add_subtask(task: Task, subtask: Subtask) -> Subtask:
    """Save a new subtask. Its scheme gives the ranking metric and the language where they are left out."""
    task.lock()
    if task.subtasks.count() >= MOST_SUBTASKS:
        raise NotAllowed(f"A task has at most {MOST_SUBTASKS} subtasks.")
    preset = PRESETS.get(subtask.scheme.name)
    subtask.task = task
    subtask.ranking_metric = subtask.ranking_metric or subtask.scheme.ranking_metric
    subtask.language = subtask.language or (preset.language if preset else "")
    subtask.full_clean()
    subtask.save()
    task.refresh_from_db(fields=["slug"])  # which forgets its list of subtasks
    return subtask


@transaction.atomic
def add_phase(task: Task, name: str, **rules: Any) -> Phase:
    task.lock()
    return task.phases.create(slug=free_slug(name, task.phases.all()), name=name, **rules)


def add_usual_phases(task: Task, first_day: date, last_day: date) -> list[Phase]:
    """Development from now, a blind test on these days, then post-evaluation without end."""
    zone, second = ZoneInfo(ANYWHERE_ON_EARTH), timedelta(seconds=1)
    opens, ends = (datetime.combine(day, time(), zone) for day in (first_day, last_day + timedelta(days=1)))
    return [
        add_phase(task, "Development", deadline=opens - second, **OPEN_RULES),
        add_phase(task, "Test", opens_at=opens, deadline=ends - second, **BLIND_RULES),
        add_phase(task, "Post-evaluation", opens_at=ends + timedelta(weeks=1), detail=True, **OPEN_RULES),
    ]


def split_into_closed_and_open(task: Task) -> None:
    task.tracks.update(slug="closed", name="Closed", description="Only the task's own data may be used.")
    task.tracks.create(slug="open", name="Open", description="Any further data or model may be used.")


def free_slug(name: str, siblings: QuerySet[Any]) -> str:
    stem = slugify(name)[:40] or "x"
    taken = set(siblings.values_list("slug", flat=True))
    candidates = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2))]
    return next(slug for slug in candidates if slug not in taken)


def delete_task(task: Task) -> None:
    """Remove the task with all of its teams, runs, results and files, even while workers are busy with it."""
    for tries_left in reversed(range(DELETION_TRIES)):
        try:
            _delete_rows(task)
            break
        except OperationalError:  # a deadlock, with the job of a run that arrived while we took the locks
            if not tries_left:
                raise
    transaction.on_commit(lambda: storage.discard_task(task.pk), robust=True)


@transaction.atomic
def _delete_rows(task: Task) -> None:
    """Django lists the rows before it deletes them, so first nobody may add one: lock as the writers do."""
    tasks = Task.objects.filter(pk=task.pk)
    task.jobs.all().delete()
    list(tasks.select_for_update(no_key=True))
    list(task.phases.select_for_update())
    list(tasks.select_for_update())
    tasks.delete()
