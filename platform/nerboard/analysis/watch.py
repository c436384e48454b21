"""Queues analyses for boards that have changed, so that they are ready before anyone asks."""

from datetime import timedelta

from django.db.models import Max, Q
from django.utils import timezone

from nerboard.analysis.current import find_analysis
from nerboard.analysis.mean_intervals import current_intervals
from nerboard.analysis.models import Watch
from nerboard.competitions.access import Viewer
from nerboard.competitions.models import AuditEntry, Task
from nerboard.jobs.kinds import chore
from nerboard.results.boards import Board
from nerboard.results.overall_boards import OverallBoard, all_boards_of
from nerboard.runs.models import Score

# A burst of uploads should cost one analysis, not one for each.
QUIET = timedelta(seconds=5)


@chore
def refresh_analyses() -> None:
    """A board changes with a new score or a logged action. Whatever this misses, its first reader queues."""
    newest = {
        "score": Score.objects.aggregate(pk=Max("pk", default=0))["pk"],
        "entry": AuditEntry.objects.aggregate(pk=Max("pk", default=0))["pk"],
    }
    watch, _ = Watch.objects.get_or_create(pk=1)
    if newest != watch.noticed:
        Watch.objects.update(noticed=newest, noticed_at=timezone.now())
    elif newest != watch.handled and timezone.now() >= watch.noticed_at + QUIET:
        scores = Score.objects.filter(pk__gt=watch.handled.get("score", 0))
        entries = AuditEntry.objects.filter(pk__gt=watch.handled.get("entry", 0))
        for task in Task.objects.filter(
            Q(pk__in=scores.values("run__task")) | Q(pk__in=entries.values("task"))
        ):
            _refresh(task)
        Watch.objects.update(handled=newest)


def _refresh(task: Task) -> None:
    organizer, tracks = Viewer(task, organizes=True), list(task.tracks.all())
    for phase in task.phases.all():
        for track in tracks:
            boards = all_boards_of(organizer.access_to(phase), track)
            for board in boards:
                if isinstance(board, Board):
                    find_analysis(board)
            current_intervals(
                [each for each in boards if isinstance(each, OverallBoard) and not each.rescoring]
            )
