"""What a task still lacks."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from django.db import transaction
from django.urls import reverse

from nerboard.accounts.models import User
from nerboard.competitions.datasets import offered_datasets
from nerboard.competitions.models import Dataset, Gold, Phase, Subtask, Task
from nerboard.errors import NotAllowed
from nerboard.organizing.structure import lacking_golds


@dataclass(frozen=True)
class Step:
    text: str
    done: bool
    url: str
    required: bool = False


def checklist(task: Task) -> list[Step]:
    def url(name: str, *arguments: str) -> str:
        return reverse(name, args=[task.slug, *arguments])

    phases, datasets = list(task.phases.all()), list(task.datasets.all())
    subtasks = {each.pk: each for each in task.subtask_list}
    for dataset in datasets:
        dataset.subtask = subtasks[dataset.subtask_id]
    golds = [each.gold for phase in phases for each in phase.evaluation_list if each.gold]
    files: list[Gold | Dataset] = [*golds, *datasets]
    offered = set(offered_datasets(task).values_list("pk", flat=True))
    with_gold = {gold.subtask_id for gold in golds}
    trainable = {each.subtask_id for each in datasets if each.kind == Dataset.Kind.TRAIN}
    trained = {each.subtask_id for each in task.baselines.current()}
    untrained = [subtasks[pk] for pk in sorted(trainable - trained)]
    return [
        Step("Add a phase", bool(phases), url("manage-phases"), required=True),
        *map(_gold_step, phases),
        *_unfinished_golds(task, phases),
        *_forgotten_golds(phases),
        *(
            Step(f"Upload a gold for {each}, which no phase uses", False, url("manage-subtasks"))
            for each in subtasks.values()
            if golds and each.pk not in with_gold
        ),
        Step("Describe the task", bool(task.description.strip()), url("manage-settings")),
        Step("Upload training data", bool(trainable), url("manage-data")),
        *(
            Step(
                f"Decide on {each.subtask.qualify(each)}, which is held back from teams",
                False,
                each.get_absolute_url(),
            )
            for each in datasets
            if each.pk not in offered
        ),
        *(
            Step(f"Correct {file.title}, which the scorer no longer takes", False, file.get_absolute_url())
            for file in files
            if file.problems
        ),
        _baseline_step(task, untrained, done=bool(trained) and not untrained),
    ]


def _gold_step(phase: Phase) -> Step:
    """A phase need not use every subtask."""
    url = phase.evaluation_list[0].get_absolute_url()
    return Step(f"Upload the gold for {phase}", bool(phase.evaluations_with_gold), url, phase.has_opened)


def _unfinished_golds(task: Task, phases: list[Phase]) -> Iterator[Step]:
    by_id = {phase.pk: phase for phase in phases}
    for phase_id, subtask_id in dict.fromkeys(
        Gold.objects.first_previews().filter(phase__in=phases).values_list("phase", "subtask")
    ):
        evaluation = by_id[phase_id].evaluation_of(subtask_id)
        yield Step(f"Check and confirm the gold of {evaluation}", False, evaluation.get_absolute_url())
    for request in task.gold_requests.unsettled().filter(needs_attention=True):
        yield Step(f"See why this was stopped: {request}", False, request.get_absolute_url())


def _forgotten_golds(phases: list[Phase]) -> Iterator[Step]:
    """A subtask may join in a later phase, but one that drops out has likely been overlooked."""
    for earlier, phase in pairwise(phases):
        lacking = [gold.subtask for gold in lacking_golds(earlier, phase)]
        if lacking and phase.evaluations_with_gold and not phase.is_over:
            yield Step(
                f"Upload the gold of {_names_of(lacking)} for {phase}",
                False,
                phase.evaluation_of(lacking[0].pk).get_absolute_url(),
            )


def _baseline_step(task: Task, untrained: list[Subtask], done: bool) -> Step:
    names = f" for {_names_of(untrained)}" if untrained and task.has_subtasks else ""
    url = reverse("manage-data", args=[task.slug]) + (untrained[0].query if untrained else "")
    return Step(f"Train a baseline{names}", done, f"{url}#baselines")


def _names_of(subtasks: list[Subtask]) -> str:
    return "; ".join(each.name for each in subtasks)  # a name may have commas


@transaction.atomic
def publish_task(task: Task, organizer: User) -> None:
    task.lock()
    task.refresh_from_db(fields=["hidden"])
    if task.hidden:
        raise NotAllowed(
            "An administrator has hidden this task. It is published again under Admin, not here."
        )
    if missing := [step.text for step in checklist(task) if step.required and not step.done]:
        raise NotAllowed(f"The task is still a draft. What it needs first: {'; '.join(missing)}.")
    task.published = True
    task.save(update_fields=["published"])
    task.log(organizer, "Published the task")
