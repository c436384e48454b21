from typing import TYPE_CHECKING, Any

from django.db import models
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.urls import reverse

import nerscore
from nerboard.competitions.models.data import Gold, GoldQuerySet
from nerboard.competitions.models.phases import Phase
from nerboard.competitions.models.subtasks import Subtask

if TYPE_CHECKING:
    from nerboard.runs.models import RunQuerySet


class Evaluation(models.Model):
    """One subtask in one phase. Every such pair has one, which takes runs once it has a gold."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="evaluations")
    subtask = models.ForeignKey(Subtask, models.CASCADE, related_name="evaluations")

    # The versions that the live board shows, and the gold that replaces them once all runs are rescored.
    gold = models.OneToOneField(Gold, models.SET_NULL, null=True, related_name="shown_in")
    scorer_version = models.CharField(max_length=20, blank=True)
    next_gold = models.OneToOneField(Gold, models.SET_NULL, null=True, related_name="coming_in")
    stamp = models.CharField(max_length=32, blank=True, help_text="Changes with its runs and scores.")

    class Meta:
        ordering = ["subtask_id"]
        constraints = [models.UniqueConstraint(fields=["phase", "subtask"], name="one_evaluation_per_pair")]

    def __str__(self) -> str:
        return self.subtask.qualify(self.phase)

    def get_absolute_url(self) -> str:
        return reverse("manage-phase", args=[self.subtask.task.slug, self.phase.slug]) + self.subtask.query

    @property
    def newest_gold(self) -> Gold | None:
        """The version that the board is moving to, or else the one that it shows."""
        return self.next_gold or self.gold

    @property
    def golds_in_use(self) -> list[Gold]:
        return [gold for gold in (self.gold, self.next_gold) if gold]

    @property
    def scheme(self) -> nerscore.Scheme:
        """That of the live board. It lags behind the subtask's while the runs are rescored."""
        return (self.gold or self.subtask).scheme

    @property
    def ranking_metric(self) -> str:
        """A gold that another scheme replaces keeps the metric that it was ranked by."""
        kept = self.gold.scheme_definition.get("ranked_by") if self.gold else None
        chosen, scheme = kept or self.subtask.ranking_metric, self.scheme
        return chosen if any(each.name == chosen for each in scheme.metrics) else scheme.ranking_metric

    @property
    def is_rescoring(self) -> bool:
        return self.next_gold_id is not None or self.scorer_version not in ("", nerscore.SCORER_VERSION)

    @property
    def golds(self) -> GoldQuerySet:
        return self.phase.golds.all().filter(subtask=self.subtask_id)

    @property
    def runs(self) -> "RunQuerySet":
        return self.phase.runs.all().filter(subtask=self.subtask_id)

    def locked(self) -> "Evaluation":
        """The same, read afresh under its phase's lock, for a change to this subtask alone."""
        return Phase.objects.locked(self.phase_id, [self.subtask_id]).fetch_evaluation(self.subtask_id)


@receiver(post_save, sender=Phase)
@receiver(post_save, sender=Subtask)
def _pair_phases_with_subtasks(instance: Phase | Subtask, created: bool, **signal: Any) -> None:
    if created:
        task = instance.task
        phases = [instance] if isinstance(instance, Phase) else task.phases.all()
        subtasks = [instance] if isinstance(instance, Subtask) else list(task.subtasks.all())
        Evaluation.objects.bulk_create(
            [Evaluation(phase=phase, subtask=subtask) for phase in phases for subtask in subtasks],
            ignore_conflicts=True,
        )
