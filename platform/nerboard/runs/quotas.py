"""How many more runs a team may submit to each subtask of a phase."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from django.db.models import Count, Q

from nerboard.competitions.models import Evaluation, Phase, Team
from nerboard.errors import OverLimit
from nerboard.pages.zones import format_moment
from nerboard.runs.models import Run, Score

HOUR = timedelta(hours=1)


@dataclass(frozen=True)
class Allowance:
    """What a team has left for one subtask. None is no limit, and a day is one in the phase's time zone."""

    evaluation: Evaluation
    left_today: int | None
    left_in_total: int | None
    uploads_left: int | None
    resets_at: datetime

    @property
    def usable_today(self) -> int | None:
        """What is left of the daily quota, as far as the total allows it."""
        if self.left_today is None or self.left_in_total is None:
            return self.left_today
        return min(self.left_today, self.left_in_total)

    def why_no_room(self, refused_zips: int) -> str:
        """Which limit keeps the team from uploading, or nothing if none does."""
        phase = self.evaluation.phase
        where = f" for {self.evaluation.subtask}" if phase.task.has_subtasks else ""
        if self.left_in_total == 0:
            return f"Your team has used all of its runs for {self.evaluation} ({phase.total_quota})."
        if self.left_today == 0:
            reset = format_moment(self.resets_at, phase.time_zone)
            return (
                f"Your team has used today's runs{where} ({phase.daily_quota}). The next day starts {reset}."
            )
        if _left(self.uploads_left, refused_zips) == 0:
            zips = ", counting each zip that was refused" if refused_zips else ""
            return (
                f"Your team has uploaded {phase.hourly_attempts} files{where} within an hour{zips}. "
                "Try again later; `nerscore check` validates a file on your own machine."
            )
        return ""


def allowances(team: Team, evaluations: Sequence[Evaluation], now: datetime) -> list[Allowance]:
    """One for each of these evaluations of one phase, in one query. All tracks share a subtask's quota."""
    if not evaluations:
        return []
    phase = evaluations[0].phase
    today = now.astimezone(phase.zone).date()
    start, end = (datetime.combine(day, time(), phase.zone) for day in (today, today + timedelta(days=1)))
    # A flagged run costs nothing, unless the gold that the board is moving to has a score for it.
    coming = [each.next_gold_id for each in evaluations if each.next_gold_id]
    returning = Score.objects.filter(gold__in=coming, headline__isnull=False)
    flags = Score.objects.flags(evaluations).exclude(run__in=returning.values("run"))
    is_charged = ~Q(status__in=Run.FREE) & ~Q(pk__in=flags.values("run"))
    counts = (
        team.runs.filter(phase=phase, by_organizers=False)
        .values_list("subtask")
        .annotate(
            today=Count("pk", filter=is_charged & Q(received_at__gte=start, received_at__lt=end)),
            total=Count("pk", filter=is_charged),
            uploads=Count("pk", filter=Q(received_at__gt=now - HOUR)),
        )
        .order_by()
    )
    used = {subtask_id: figures for subtask_id, *figures in counts}
    limits = (phase.daily_quota, phase.total_quota, phase.hourly_attempts)
    found = []
    for each in evaluations:
        left_today, left_in_total, uploads_left = map(_left, limits, used.get(each.subtask_id, (0, 0, 0)))
        found.append(Allowance(each, left_today, left_in_total, uploads_left, end))
    return found


def require_room(team: Team, evaluations: Sequence[Evaluation], now: datetime) -> None:
    """Raises `OverLimit` unless each of these subtasks of one phase takes another upload."""
    if refusals := _refusals(team, evaluations, now):
        raise OverLimit(refusals[0])


def require_any_room(team: Team, evaluations: Sequence[Evaluation], now: datetime) -> None:
    """Raises `OverLimit` if none of them does."""
    if (refusals := _refusals(team, evaluations, now)) and len(refusals) == len(evaluations):
        raise OverLimit(refusals[0])


def _refusals(team: Team, evaluations: Sequence[Evaluation], now: datetime) -> list[str]:
    """The reason for each of these subtasks that has no room."""
    phase = evaluations[0].phase if evaluations else None
    if phase is None or (phase.daily_quota, phase.total_quota, phase.hourly_attempts) == (None, None, None):
        return []
    zips = team.refused_zips.filter(phase=phase, received_at__gt=now - HOUR)
    refused_zips = zips.count() if phase.task.has_subtasks else 0
    return [
        reason for each in allowances(team, evaluations, now) if (reason := each.why_no_room(refused_zips))
    ]


def count_refused_zip(team: Team, phase: Phase, now: datetime) -> None:
    team.refused_zips.filter(received_at__lte=now - HOUR).delete()
    team.refused_zips.create(phase=phase, received_at=now)


def _left(limit: int | None, used: int) -> int | None:
    return None if limit is None else max(0, limit - used)
