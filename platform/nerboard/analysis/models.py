from django.db import models
from django.utils import timezone

from nerboard.competitions.models import Gold, Phase, Track


class Analysis(models.Model):
    """The heavy findings about one set of counting runs. It holds no names, and can always be made again."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="analyses")
    track = models.ForeignKey(Track, models.CASCADE, related_name="+")
    gold = models.ForeignKey(Gold, models.CASCADE, related_name="+")
    inputs = models.JSONField(help_text="`analysis.current.inputs_of` the board.")
    fingerprint = models.CharField(max_length=64)
    published = models.BooleanField(default=False, help_text="A revision shows it, so it is kept.")
    failed = models.BooleanField(default=False)

    # One for each of `nerscore.FINDINGS`, so that a page loads only its own. Null until found.
    intervals = models.JSONField(null=True)
    significance = models.JSONField(null=True)
    overlap = models.JSONField(null=True)
    combinations = models.JSONField(null=True)
    errors = models.JSONField(null=True)
    suspects = models.JSONField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["phase", "track", "fingerprint"], name="one_analysis_per_inputs")
        ]

    def __str__(self) -> str:
        return f"analysis {self.pk}"


class MeanIntervals(models.Model):
    """The intervals of an overall board by mean. It holds no names, and can always be made again."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="+")
    track = models.ForeignKey(Track, models.CASCADE, related_name="+")
    overall = models.SlugField(db_index=False, help_text="Its slug, since a revision outlives an `Overall`.")
    inputs = models.JSONField(help_text="Each subtask's metric, and each team's scores.")
    fingerprint = models.CharField(max_length=64)
    published = models.BooleanField(default=False, help_text="A revision shows it, so it is kept.")
    failed = models.BooleanField(default=False)
    finding = models.JSONField(null=True, help_text="From `nerscore.find_mean_intervals`. Null until found.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["phase", "track", "overall", "fingerprint"], name="mean_intervals_once_per_inputs"
            )
        ]

    def __str__(self) -> str:
        return f"intervals of {self.overall}"


class Kit(models.Model):
    """A paper kit. It shows names and descriptions, so it can be outdated while its analysis is current."""

    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="kits")
    revision = models.CharField(max_length=10)
    fingerprint = models.CharField(max_length=64)
    content = models.BinaryField(null=True)
    failed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["analysis", "revision"], name="one_kit_per_revision")]

    def __str__(self) -> str:
        return f"paper kit {self.pk}"


class Watch(models.Model):
    """One row: the newest score and audit entry that were noticed, and those that analyses are queued for."""

    noticed = models.JSONField(default=dict)
    noticed_at = models.DateTimeField(default=timezone.now)
    handled = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"changes up to {self.noticed_at}"
