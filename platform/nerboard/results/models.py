from dataclasses import replace
from functools import cached_property
from typing import Any

from django.db import models
from django.utils import timezone

import nerscore
from nerboard.competitions.models import Gold, Phase, Subtask, Task, Track
from nerboard.competitions.models.tasks import one_line
from nerboard.results.entries import Entry


class Reference(models.Model):
    """Figures typed in from a paper. They stand on the board without a rank."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="references")
    subtask = models.ForeignKey(Subtask, models.CASCADE, related_name="references")
    track = models.ForeignKey(Track, models.CASCADE, null=True, blank=True, related_name="+")
    name = models.CharField(max_length=80, validators=[one_line])
    url = models.URLField(blank=True)
    headline = models.JSONField(default=dict)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Revision(models.Model):
    """A phase's published rankings, with all that their pages show. A correction is the next revision."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    label = models.CharField(max_length=160)
    published_at = models.DateTimeField(default=timezone.now)

    # `results.contents.LivePhase` describes these. The rest is in its parts.
    names = models.JSONField(default=dict)
    descriptions = models.JSONField(default=dict)
    overall = models.JSONField(default=list, help_text="Its overall boards.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["phase", "number"], name="one_revision_per_number")]

    def __str__(self) -> str:
        return f"revision {self.number}"

    @property
    def reason(self) -> str:
        """Why the results were revised. The first has none: its label is true only until there is another."""
        return self.label if self.number > 1 else ""

    @property
    def caption(self) -> str:
        """What a file calls it. A file outlives the next revision, so this never says "final"."""
        return f"{self} ({self.reason})" if self.reason else str(self)

    @cached_property
    def part_list(self) -> "list[RevisionPart]":
        return list(self.parts.select_related("gold", "subtask"))

    @cached_property
    def superseded_by(self) -> "Revision | None":
        """The latest revision, unless this is it."""
        return self.phase.revisions.filter(number__gt=self.number).only("phase", "number", "label").last()


class RevisionPart(models.Model):
    """What a revision holds of one subtask. The gold version fixes the scheme."""

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="parts")
    subtask = models.ForeignKey(Subtask, models.RESTRICT, related_name="+")
    # None only in the unsaved part that stands for a subtask which the revision lacks.
    gold = models.ForeignKey(Gold, models.RESTRICT, null=True, related_name="+")
    scorer_version = models.CharField(max_length=20)
    ranking_metric = models.CharField(max_length=40)
    metric_names = models.JSONField(default=list, help_text="A built-in scheme may gain metrics later.")
    rows = models.JSONField(default=list, help_text="`results.entries.Entry` as JSON, for all tracks.")

    # `results.contents.LivePart` describes these.
    spreads = models.JSONField(default=dict)
    splits = models.JSONField(default=list)
    training = models.JSONField(default=list)

    class Meta:
        ordering = ["subtask_id"]
        constraints = [models.UniqueConstraint(fields=["revision", "subtask"], name="one_part_per_subtask")]

    def __str__(self) -> str:
        return self.subtask.qualify(self.revision)

    @property
    def scheme(self) -> nerscore.Scheme:
        if self.gold is None:
            return self.subtask.scheme
        scheme = self.gold.scheme
        return replace(
            scheme, metrics=tuple(each for each in scheme.metrics if each.name in self.metric_names)
        )

    @cached_property
    def entries(self) -> list[Entry]:
        return [Entry(**fields) for fields in self.rows]

    @property
    def names(self) -> dict[str, Any]:
        return dict(self.revision.names)

    @property
    def descriptions(self) -> dict[str, dict[str, Any]]:
        return dict(self.revision.descriptions)


class TrainingCopy(models.Model):
    """Training data that a revision's analysis reads. Organizers may replace or remove the original."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="+")
    name = models.CharField(max_length=80, unique=True, help_text="The original's `Dataset.arrays`.")
    arrays = models.BinaryField()

    def __str__(self) -> str:
        return f"copy of {self.name}"
