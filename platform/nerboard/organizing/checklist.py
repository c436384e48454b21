"""What a task still lacks."""

from dataclasses import dataclass

from django.db import transaction
from django.urls import reverse

from nerboard.accounts.models import User
from nerboard.competitions.datasets import offered_datasets
from nerboard.competitions.models import Dataset, Gold, Task
from nerboard.errors import NotAllowed
from nerboard.training.baselines import current_baselines


@dataclass(frozen=True)
class Step:
    text: str
    done: bool
    url: str
    required: bool = False


def checklist(task: Task) -> list[Step]:
    def url(name: str, *arguments: str) -> str:
        return reverse(name, args=[task.slug, *arguments])

    phases = list(task.phases.select_related("gold"))
    files: list[Gold | Dataset] = [*(phase.gold for phase in phases if phase.gold), *task.datasets.all()]
    held_back = task.datasets.exclude(pk__in=offered_datasets(task))
    return [
        Step("Add a phase", bool(phases), url("manage-phases"), required=True),
        *(
            Step(
                f"Upload the gold for {phase}",
                bool(phase.gold_id),
                url("manage-phase", phase.slug),
                phase.has_opened,
            )
            for phase in phases
        ),
        Step("Describe the task", bool(task.description.strip()), url("manage-settings")),
        Step(
            "Upload training data", task.datasets.filter(kind=Dataset.Kind.TRAIN).exists(), url("manage-data")
        ),
        *(
            Step(f"Decide on {dataset}, which is held back from teams", False, url("manage-data"))
            for dataset in held_back
        ),
        *(
            Step(f"Correct {file.title}, which the scorer no longer takes", False, file.get_absolute_url())
            for file in files
            if file.problems
        ),
        Step("Train a baseline", bool(current_baselines(task)), url("manage-data") + "#baselines"),
    ]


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
