import threading
import time

from django.conf import settings

from nerboard.runs.models import Run

LONGEST_WAIT_SECONDS = 30

# Half of the threads stay free for pages, however many scripts are waiting.
_seats = threading.Semaphore(max(1, settings.WEB_THREADS // 2))


def wait_for_score(run: Run) -> None:
    """Return when the run is no longer pending, the time is up, or too many callers wait already."""
    if not _seats.acquire(blocking=False):
        return
    try:
        start = time.monotonic()
        while (waited := time.monotonic() - start) < LONGEST_WAIT_SECONDS:
            time.sleep(min(0.25, 0.01 + waited / 10))
            if not Run.objects.pending().filter(pk=run.pk).exists():
                break
    finally:
        _seats.release()
    run.refresh_from_db()
