from functools import cached_property

from django.db import models
from django.utils import timezone

from nerboard.competitions.models import Gold, Phase, Task, Track
from nerboard.competitions.models.tasks import one_line


class Reference(models.Model):
    """Figures typed in from a paper. They stand on the board without a rank."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="references")
    track = models.ForeignKey(Track, models.CASCADE, null=True, blank=True, related_name="+")
    name = models.CharField(max_length=80, validators=[one_line])
    url = models.URLField(blank=True)
    headline = models.JSONField(default=dict)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Revision(models.Model):
    """A published ranking, with all that its pages show. It never changes; a correction is the next one."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    label = models.CharField(max_length=160)
    published_at = models.DateTimeField(default=timezone.now)
    gold = models.ForeignKey(Gold, models.RESTRICT, related_name="+")
    scorer_version = models.CharField(max_length=20)
    ranking_metric = models.CharField(max_length=40)
    entries = models.JSONField(help_text="`results.entries.Entry` as JSON, for all tracks.")

    # `results.contents.LiveContents` describes these.
    names = models.JSONField(default=dict)
    spreads = models.JSONField(default=dict)
    descriptions = models.JSONField(default=dict)
    splits = models.JSONField(default=list)
    training = models.JSONField(default=list)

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
    def superseded_by(self) -> "Revision | None":
        """The latest revision, unless this is it."""
        return self.phase.revisions.filter(number__gt=self.number).only("phase", "number", "label").last()


class TrainingCopy(models.Model):
    """Training data that a revision's analysis reads. Organizers may replace or remove the original."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="+")
    name = models.CharField(max_length=80, unique=True, help_text="The original's `Dataset.arrays`.")
    arrays = models.BinaryField()

    def __str__(self) -> str:
        return f"copy of {self.name}"
