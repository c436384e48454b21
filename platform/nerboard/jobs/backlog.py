"""Requests that a web process has received and not yet answered. Publication waits for the punctual ones."""

from datetime import datetime, timedelta

from django.utils import timezone

from nerboard.jobs.models import Backlog

# Longer than a write may wait for SQLite's lock. After it, the process is taken to have died.
SILENT_AFTER = timedelta(seconds=60)


def report_backlog(process: str, since: datetime | None) -> None:
    """Record the arrival of the oldest request that this process holds, or that it has caught up."""
    now = timezone.now()
    if since:
        Backlog.objects.update_or_create(process=process, defaults={"since": since, "seen_at": now})
    else:
        Backlog.objects.filter(process=process).delete()
        Backlog.objects.filter(seen_at__lte=now - SILENT_AFTER).delete()


def has_backlog_from(moment: datetime) -> bool:
    """Whether a request that arrived by this moment is still unanswered. It shows within a few seconds."""
    return Backlog.objects.filter(since__lte=moment, seen_at__gt=timezone.now() - SILENT_AFTER).exists()
