import shlex
from typing import Self

from django.db import models
from django.utils import timezone

import nerbaselines
from nerboard import storage
from nerboard.competitions.models import Subtask, Task


class BaselineQuerySet(models.QuerySet["Baseline"]):
    def unfinished(self) -> Self:
        """Those that are still to be trained, and so can be cancelled."""
        return self.filter(state__in=Baseline.ACTIVE, model="")

    def newest(self) -> list["Baseline"]:
        """The newest of each subtask and recipe, by subtask."""
        found = self.select_related("subtask", "trained_on").order_by("subtask", "pk")
        return list({(each.subtask_id, each.recipe): each for each in found}.values())

    def current(self) -> list["Baseline"]:
        """The newest trained model of each subtask and recipe."""
        return self.exclude(model="").newest()


class Baseline(models.Model):
    """One training of a recipe for a subtask."""

    class State(models.TextChoices):
        QUEUED = "queued"
        WORKING = "working"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE = (State.QUEUED, State.WORKING)

    task = models.ForeignKey(Task, models.CASCADE, related_name="baselines")
    subtask = models.ForeignKey(Subtask, models.CASCADE, related_name="baselines")
    trained_on = models.ForeignKey(Subtask, models.SET_NULL, null=True, related_name="+")
    recipe = models.CharField(max_length=20)
    language = models.CharField(max_length=10, blank=True)
    encoder = models.CharField(max_length=200, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    percent = models.PositiveSmallIntegerField(default=0)
    stage = models.CharField(max_length=120, blank=True)
    error = models.TextField(blank=True)
    warnings = models.JSONField(default=list)
    inputs = models.JSONField(default=dict, help_text="Its datasets and options. Release 0.1.0 kept none.")
    only_classes = models.JSONField(default=list, help_text="If any, its runs have just these classes.")
    model = storage.StoredName(blank=True)
    file_name = models.CharField(max_length=80, default="baseline.model")
    command = models.TextField(help_text="Trains the same model from the task's downloads.")
    created_at = models.DateTimeField(default=timezone.now)

    objects = BaselineQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        is_finetuned = nerbaselines.RECIPES[self.recipe].finetunes
        return "Fine-tuned baseline" if is_finetuned else f"CRF baseline ({self.recipe})"

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def is_borrowed(self) -> bool:
        return self.trained_on_id != self.subtask_id

    @property
    def details(self) -> str:
        """Its encoder, and whose training data it borrows."""
        lender = f"trained on {self.trained_on or 'a deleted subtask'}" if self.is_borrowed else ""
        return ", ".join(filter(None, [self.encoder, lender]))

    @property
    def tag_command(self) -> str:
        only = [f"--only={name}" for name in self.only_classes]
        return shlex.join(
            ["nerbaselines", "tag", "TEXT", "--model", self.file_name, "--output", "RUN", *only]
        )

    def rests_on(self, dataset_ids: set[int]) -> bool:
        """Whether the model is known to have learned from none but these."""
        return bool(self.inputs) and set(self.inputs["datasets"]) <= dataset_ids
