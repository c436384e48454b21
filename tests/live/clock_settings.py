"""The site's settings, with a clock that a test can move for all of its processes at once."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone

from nerboard.settings import *  # noqa: F403
from nerboard.settings import DATA

SESSION_COOKIE_AGE = 365 * 86_400


def now():
    clock = DATA / "clock"
    return datetime.now(UTC) + timedelta(seconds=float(clock.read_text()) if clock.exists() else 0)


# Migrations refer to the function by this name.
now.__module__ = timezone.__name__
timezone.now = now
