import threading
import time

from django.conf import settings

from nerboard.runs.models import Run

LONGEST_WAIT_SECONDS = 30

# Half of the threads stay free for pages, however many scripts are waiting.
_seats = threading.Semaphore(max(1, settings.WEB_THREADS // 2))


def wait_for_scores(runs: list[Run]) -> list[Run]:
    """The runs once none is pending, the time is up, or too many callers wait already."""
    if not _seats.acquire(blocking=False):
        return runs
    waited_for = Run.objects.filter(pk__in=[run.pk for run in runs])
    try:
        start = time.monotonic()
        while (waited := time.monotonic() - start) < LONGEST_WAIT_SECONDS:
            time.sleep(min(0.25, 0.004 + waited / 20))
            if not waited_for.pending().exists():
                break
    finally:
        _seats.release()
    return list(waited_for.select_related("team", "phase", "subtask", "track").order_by("pk"))
