from django.db import models
from django.utils import timezone

from nerboard.competitions.models import Gold, Phase, Track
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
    """A published ranking. It never changes; a correction is the next revision."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    label = models.CharField(max_length=160)
    published_at = models.DateTimeField(default=timezone.now)
    gold = models.ForeignKey(Gold, models.RESTRICT, related_name="+")
    scorer_version = models.CharField(max_length=20)
    ranking_metric = models.CharField(max_length=40)
    entries = models.JSONField(help_text="`results.entries.Entry` as JSON, for all tracks.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["phase", "number"], name="one_revision_per_number")]

    def __str__(self) -> str:
        return f"revision {self.number}"
