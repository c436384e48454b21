import uuid
from collections.abc import Iterable
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from django.db import models
from django.utils import timezone

from nerboard.competitions.models.tasks import Task, one_line
from nerboard.competitions.models.teams import Team
from nerboard.pages.zones import ANYWHERE_ON_EARTH

if TYPE_CHECKING:
    from nerboard.competitions.models.evaluations import Evaluation


def this_minute() -> datetime:
    return timezone.now().replace(second=0, microsecond=0)


class PhaseQuerySet(models.QuerySet["Phase"]):
    def with_state(self) -> "PhaseQuerySet":
        """Fetch what a phase's state depends on, in a fixed number of queries."""
        return self.prefetch_related("extensions")

    def with_gold(self) -> "PhaseQuerySet":
        """Those that have a gold for at least one subtask."""
        return self.filter(evaluations__gold__isnull=False).distinct()

    def locked(self, phase_id: int, subtask_ids: Iterable[int] | None = None) -> "Phase":
        """Whatever changes a phase's runs or scores holds this lock until its transaction ends.

        It renews the stamps under which processes remember boards: of these subtasks, or else of all.
        """
        self.lock(phase_id, subtask_ids)
        return self.get(pk=phase_id)

    def lock(self, phase_id: int, subtask_ids: Iterable[int] | None = None) -> None:
        """`locked`, for a caller that needs nothing of the phase."""
        stamp, evaluations = uuid.uuid4().hex, Phase(pk=phase_id).evaluations.all()
        self.filter(pk=phase_id).update(stamp=stamp)
        (evaluations if subtask_ids is None else evaluations.filter(subtask__in=subtask_ids)).update(
            stamp=stamp
        )


class Phase(models.Model):
    class Visibility(models.TextChoices):
        PUBLIC = "public", "Public leaderboard"
        OWN = "own", "Own scores only"
        BLIND = "blind", "Blind"

    class Counting(models.TextChoices):
        BEST = "best", "The best run"
        LAST = "last", "The last run"
        CHOSEN = "chosen", "The run that the team chooses, or else its last"

    class State(models.TextChoices):
        UPCOMING = "upcoming", "Upcoming"
        OPEN = "open", "Open"
        CLOSED = "closed", "Closed"
        PUBLISHED = "published", "Results published"

    task = models.ForeignKey(Task, models.CASCADE, related_name="phases")
    slug = models.SlugField()
    name = models.CharField(max_length=60, validators=[one_line])
    time_zone = models.CharField(max_length=60, default=ANYWHERE_ON_EARTH)
    opens_at = models.DateTimeField("opening", default=this_minute)
    deadline = models.DateTimeField(null=True, blank=True)
    visibility = models.CharField(max_length=10, choices=Visibility, default=Visibility.PUBLIC)
    anonymous = models.BooleanField("anonymous leaderboard", default=False)
    detail = models.BooleanField("show detail while open", default=False)
    counting = models.CharField("which run counts", max_length=10, choices=Counting, default=Counting.BEST)
    daily_quota = models.PositiveSmallIntegerField("runs per day", null=True, blank=True)
    total_quota = models.PositiveSmallIntegerField("runs in total", null=True, blank=True)
    hourly_attempts = models.PositiveSmallIntegerField("uploads per hour", null=True, blank=True, default=30)

    stamp = models.CharField(max_length=32, blank=True, help_text="Changes whenever the phase is locked.")

    publish_at = models.DateTimeField("publish the results at", null=True, blank=True)
    published_at = models.DateTimeField(null=True)

    objects = PhaseQuerySet.as_manager()

    class Meta:
        ordering = ["opens_at", "pk"]
        constraints = [models.UniqueConstraint(fields=["task", "slug"], name="one_phase_per_slug")]

    def __str__(self) -> str:
        return self.name

    def refresh_from_db(self, *args: Any, **kwargs: Any) -> None:
        vars(self).pop("evaluation_list", None)
        super().refresh_from_db(*args, **kwargs)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @cached_property
    def evaluation_list(self) -> "list[Evaluation]":
        """One for each subtask, with its golds, in one query."""
        return self._with_golds(self.evaluations.all())

    def fetch_evaluation(self, subtask_id: int) -> "Evaluation":
        """One as it is now, without loading the others: a job's time must not grow with the subtasks."""
        for each in self._with_golds(self.evaluations.filter(subtask=subtask_id)):
            return each
        raise self.evaluations.model.DoesNotExist

    def _with_golds(self, rows: "models.QuerySet[Evaluation]") -> "list[Evaluation]":
        evaluations = list(rows.select_related("subtask", "gold", "next_gold"))
        for each in evaluations:
            each.subtask.task = self.task
            for gold in each.golds_in_use:
                gold.phase, gold.subtask = self, each.subtask
        return evaluations

    @property
    def evaluations_with_gold(self) -> "list[Evaluation]":
        """Those of the subtasks that the phase uses."""
        return [each for each in self.evaluation_list if each.gold_id]

    def evaluation_of(self, subtask_id: int) -> "Evaluation":
        """One from `evaluation_list`."""
        for each in self.evaluation_list:
            if each.subtask_id == subtask_id:
                return each
        raise self.evaluations.model.DoesNotExist

    @cached_property
    def extended(self) -> dict[int, datetime]:
        return {extension.team_id: extension.deadline for extension in self.extensions.all()}

    def deadline_for(self, team: Team | None) -> datetime | None:
        if self.deadline is None or team is None:
            return self.deadline
        return max(self.deadline, self.extended.get(team.pk, self.deadline))

    @property
    def last_deadline(self) -> datetime | None:
        return max([self.deadline, *self.extended.values()]) if self.deadline else None

    def state_for(self, team: Team | None, moment: datetime | None = None) -> State:
        moment = moment or timezone.now()
        deadline = self.deadline_for(team)
        if self.published_at:
            return self.State.PUBLISHED
        if moment < self.opens_at:
            return self.State.UPCOMING
        return self.State.OPEN if deadline is None or moment <= deadline else self.State.CLOSED

    @property
    def state(self) -> State:
        return self.state_for(None)

    @property
    def has_opened(self) -> bool:
        return self.state != self.State.UPCOMING

    @property
    def is_over(self) -> bool:
        """No team can submit any more, not even one with an extension."""
        last = self.last_deadline
        return self.published_at is not None or (last is not None and timezone.now() > last)

    @property
    def is_blind(self) -> bool:
        return self.visibility == self.Visibility.BLIND and self.published_at is None


class Extension(models.Model):
    phase = models.ForeignKey(Phase, models.CASCADE, related_name="extensions")
    team = models.ForeignKey(Team, models.CASCADE, related_name="extensions")
    deadline = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["phase", "team"], name="one_extension_per_team")]

    def __str__(self) -> str:
        return f"{self.team} until {self.deadline}"
