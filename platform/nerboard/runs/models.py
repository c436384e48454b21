from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, reduce
from operator import or_
from typing import Any, Protocol

from django.conf import settings
from django.db import models
from django.urls import reverse

import nerscore
from nerboard import storage
from nerboard.competitions.datasets import public_classes
from nerboard.competitions.models import Evaluation, Gold, Phase, Subtask, Team, Track
from nerboard.competitions.models.data import Upload, load_corpus, load_or_rebuild

Metrics = dict[str, dict[str, Any]]


class RunQuerySet(models.QuerySet["Run"]):
    def pending(self) -> "RunQuerySet":
        return self.filter(status__in=Run.PENDING)

    def standing(self) -> "RunQuerySet":
        """Runs that may count."""
        return self.filter(Run.standing_as())


class Run(Upload):
    """A team's file for one phase, subtask and track. The file never changes."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        SCORED = "scored"
        REJECTED = "rejected"
        FAILED = "failed"

    PENDING = (Status.QUEUED, Status.RUNNING)
    # A rejected file or a failure of ours costs no quota.
    FREE = (Status.REJECTED, Status.FAILED)

    # A team, phase, subtask or track that has runs is deleted only with its whole task.
    team = models.ForeignKey(Team, models.RESTRICT, related_name="runs")
    phase = models.ForeignKey(Phase, models.RESTRICT, related_name="runs")
    subtask = models.ForeignKey(Subtask, models.RESTRICT, related_name="runs")
    track = models.ForeignKey(Track, models.RESTRICT, related_name="runs")
    task = models.ForeignKey("competitions.Task", models.CASCADE, related_name="runs")
    submitted_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="runs"
    )
    name = models.CharField(max_length=80, blank=True)
    column = models.CharField(max_length=80, blank=True, help_text="The tag column that the sender named.")
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    layout = models.TextField(blank=True, help_text="How the file was read.")
    problems = models.JSONField(default=list)
    warnings = models.JSONField(default=list, help_text="Only those that do not depend on the gold's labels.")
    predictions = models.CharField(
        max_length=64, blank=True, help_text="A hash of the spans, in whatever format."
    )
    by_organizers = models.BooleanField(default=False)
    chosen = models.BooleanField(default=False)
    withdrawn_at = models.DateTimeField(null=True)
    disqualified_for = models.CharField(max_length=240, blank=True)

    objects = RunQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]  # the order of acceptance, which no step of the clock can upset
        indexes = [
            models.Index(fields=["phase", "team", "received_at"]),
            models.Index(fields=["phase", "status"]),
            models.Index(fields=["phase", "subtask", "status"], name="runs_by_subtask"),
            models.Index(fields=["task", "id"]),
            models.Index(fields=["task", "predictions", "team"]),
        ]

    def __str__(self) -> str:
        return f"run {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.task.slug, self.pk])

    @classmethod
    def standing_as(cls, path: str = "") -> models.Q:
        """The condition that a run may count, for a query that reaches it by this path."""
        values = {"status": cls.Status.SCORED, "withdrawn_at": None, "disqualified_for": ""}
        return models.Q(**{path + name: value for name, value in values.items()})

    @cached_property
    def evaluation(self) -> Evaluation:
        return self.phase.fetch_evaluation(self.subtask_id)

    @property
    def is_pending(self) -> bool:
        return self.status in self.PENDING

    @property
    def is_standing(self) -> bool:
        return self.status == self.Status.SCORED and self.withdrawn_at is None and not self.disqualified_for

    def is_late_for(self, phase: Phase) -> bool:
        """It met the deadline of its day, which an organizer has since moved or taken back."""
        deadline = phase.deadline_for(self.team)
        return deadline is not None and self.received_at > deadline and not self.by_organizers

    def read(self, gold: Gold) -> nerscore.Corpus:
        """The upload, aligned with the text that teams get, so its messages are safe in a blind phase."""
        return nerscore.read_run(
            self.content(),
            gold.text(),
            encoding=self.encoding or None,
            column=int(self.column) if self.column.isdecimal() else self.column or None,
            classes=public_classes(gold.subtask, gold),
            name="run",
        )


class RefusedZip(models.Model):
    """A zip that was unpacked and made no run. For an hour, it counts as an upload to every subtask."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="refused_zips")
    phase = models.ForeignKey(Phase, models.CASCADE, related_name="+")
    received_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"refused zip of {self.team}"


class Versions(Protocol):
    """What a board's scores were made with."""

    @property
    def gold_id(self) -> int | None: ...

    @property
    def scorer_version(self) -> str: ...


class ScoreQuerySet(models.QuerySet["Score"]):
    def at(self, boards: Iterable[Versions]) -> "ScoreQuerySet":
        """Those at the gold and scorer version of any of these boards."""
        golds = defaultdict(list)
        for board in boards:
            golds[board.scorer_version].append(board.gold_id or 0)
        each = (models.Q(scorer_version=version, gold__in=ids) for version, ids in golds.items())
        return self.filter(reduce(or_, each)) if golds else self.none()

    def flags(self, evaluations: Iterable[Evaluation]) -> "ScoreQuerySet":
        """Those that say why a run has no figures on these live boards."""
        return self.at(evaluations).filter(headline__isnull=True)


class Score(models.Model):
    """A run's figures against one gold version, or why it does not align with that version."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="scores")
    gold = models.ForeignKey(Gold, models.CASCADE, related_name="scores")
    scorer_version = models.CharField(max_length=20)
    problems = models.JSONField(default=list)
    headline = models.JSONField(
        null=True, help_text="`metrics` without classes and slices; boards read only this."
    )
    arrays = storage.StoredName(blank=True)
    signature = models.CharField(max_length=200, blank=True)
    warnings = models.JSONField(default=list, help_text="Those that depend on the gold's labels.")
    metrics = models.JSONField(null=True)

    objects = ScoreQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["gold"], condition=models.Q(headline__isnull=True), name="flagged_scores"),
            # A board lists its scores from this alone. Their rows are kilobytes wide.
            models.Index(
                fields=["gold", "scorer_version", "run"],
                condition=models.Q(headline__isnull=False),
                name="valid_scores",
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["run", "gold", "scorer_version"], name="one_score_per_versions")
        ]

    def __str__(self) -> str:
        return f"score of run {self.run_id}"

    def gold_corpus(self) -> nerscore.Corpus:
        """The gold as it was read when this score was made."""
        return self.gold.reading_by(self.scorer_version).corpus()

    def corpus(self) -> nerscore.Corpus:
        """The run's spans and tags, without the text: `on_text_of` puts them on the gold's."""
        return load_or_rebuild(self.arrays, load_corpus, self._rebuild)

    def _rebuild(self) -> nerscore.Corpus | None:
        result = nerscore.score(self.gold_corpus(), self.run.read(self.gold))
        found = result.to_json()["metrics"]
        headline: Metrics = self.headline or {}
        is_same = all(figures.items() <= found.get(name, {}).items() for name, figures in headline.items())
        return without_text(result.run) if is_same else None


def without_text(run: nerscore.Corpus) -> nerscore.Corpus:
    """A run as it is stored. The text is the gold's, and would be most of each file."""
    return replace(run, text=type(run.text)(run.sentence_starts))
