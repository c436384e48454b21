from django.db import models
from django.utils import timezone

from nerboard import storage
from nerboard.competitions.models import Subtask, Task


class Baseline(models.Model):
    """One training of a recipe on a subtask's data."""

    class State(models.TextChoices):
        QUEUED = "queued"
        WORKING = "working"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE = (State.QUEUED, State.WORKING)

    task = models.ForeignKey(Task, models.CASCADE, related_name="baselines")
    subtask = models.ForeignKey(Subtask, models.CASCADE, related_name="baselines")
    recipe = models.CharField(max_length=20)
    language = models.CharField(max_length=10, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    percent = models.PositiveSmallIntegerField(default=0)
    stage = models.CharField(max_length=120, blank=True)
    error = models.TextField(blank=True)
    model = storage.StoredName(blank=True)
    command = models.TextField(help_text="Trains the same model from the task's downloads.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"CRF baseline ({self.recipe})"

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE
