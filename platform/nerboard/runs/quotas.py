"""How many more runs a team may submit to a phase."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta

from django.db.models import Count, Q

from nerboard.competitions.models import Phase, Team
from nerboard.errors import OverLimit
from nerboard.pages.zones import written
from nerboard.runs.models import Score


@dataclass(frozen=True)
class Allowance:
    """None stands for no limit."""

    phase: Phase
    left_today: int | None
    left_in_total: int | None
    uploads_left: int | None
    resets_at: datetime

    def require_room(self) -> None:
        phase = self.phase
        if self.left_in_total == 0:
            raise OverLimit(f"Your team has used all of its runs for {phase} ({phase.total_quota}).")
        if self.left_today == 0:
            reset = written(self.resets_at, phase.time_zone)
            raise OverLimit(
                f"Your team has used today's runs ({phase.daily_quota}). The next day starts {reset}."
            )
        if self.uploads_left == 0:
            raise OverLimit(
                f"Your team has uploaded {phase.hourly_attempts} files within an hour. Try again later; "
                "`nerscore check` validates a file on your own machine."
            )


def allowance(team: Team, phase: Phase, now: datetime) -> Allowance:
    """A day is a calendar day in the phase's time zone. All tracks share one quota."""
    today = now.astimezone(phase.zone).date()
    start, end = (datetime.combine(day, time(), phase.zone) for day in (today, today + timedelta(days=1)))
    runs = team.runs.filter(phase=phase, by_organizers=False)
    # A flagged run costs nothing, unless the gold that the board is moving to has a score for it.
    returning = Score.objects.filter(gold=phase.next_gold_id or 0, headline__isnull=False)
    flags = Score.objects.flags(phase).exclude(run__in=returning.values("run"))
    charged = runs.charged().exclude(pk__in=flags.values("run"))
    used = charged.aggregate(
        total=Count("pk"),
        today=Count("pk", filter=Q(received_at__gte=start, received_at__lt=end)),
    )
    uploads = runs.filter(received_at__gt=now - timedelta(hours=1)).count()
    return Allowance(
        phase,
        left_today=_left(phase.daily_quota, used["today"]),
        left_in_total=_left(phase.total_quota, used["total"]),
        uploads_left=_left(phase.hourly_attempts, uploads),
        resets_at=end,
    )


def _left(limit: int | None, used: int) -> int | None:
    return None if limit is None else max(0, limit - used)
