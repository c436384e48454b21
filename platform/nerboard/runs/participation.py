"""Which subtasks of a phase a team has entered."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max, Q

from nerboard.competitions.models import Phase, Subtask, Team
from nerboard.runs.models import Run, Score
from nerboard.runs.quotas import Allowance, allowances


@dataclass(frozen=True)
class Participation:
    """A team's runs for one subtask, over all tracks. It tells nothing of their scores."""

    allowance: Allowance
    valid: int = 0
    pending: int = 0
    last_run_id: int | None = None
    last_rejected_id: int | None = None

    @property
    def subtask(self) -> Subtask:
        return self.allowance.evaluation.subtask

    @property
    def was_last_rejected(self) -> bool:
        return self.last_run_id is not None and self.last_run_id == self.last_rejected_id


def participation_in(phase: Phase, team: Team, now: datetime) -> list[Participation]:
    """One for each subtask that the phase uses, in two queries."""
    evaluations = phase.evaluations_with_gold
    is_valid = Run.standing_as() & ~Q(pk__in=Score.objects.flags(evaluations).values("run"))
    counts = (
        team.runs.filter(phase=phase)
        .values_list("subtask")
        .annotate(
            valid=Count("pk", filter=is_valid),
            pending=Count("pk", filter=Q(status__in=Run.PENDING)),
            last_run=Max("pk"),
            last_rejected=Max("pk", filter=Q(status=Run.Status.REJECTED)),
        )
        .order_by()
    )
    by_subtask = {subtask_id: figures for subtask_id, *figures in counts}
    return [
        Participation(each, *by_subtask.get(each.evaluation.subtask_id, ()))
        for each in allowances(team, evaluations, now)
    ]
