"""The time by which a request is judged: when it arrived, however long it then waited for a thread."""

import time
from collections.abc import Callable
from contextvars import ContextVar
from datetime import datetime, timedelta

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils import timezone

Handler = Callable[[HttpRequest], HttpResponseBase]

# The web server puts a reading of `time.monotonic()` under this key of the WSGI environment.
ARRIVAL = "nerboard.arrival"

_arrival: ContextVar[datetime | None] = ContextVar("arrival", default=None)


def arrived_at() -> datetime:
    """When the current request had wholly arrived. In a job or a command, the present."""
    return _arrival.get() or timezone.now()


def on_the_clock(reading: float) -> datetime:
    """The moment at which `time.monotonic()` gave this reading."""
    return timezone.now() - timedelta(seconds=time.monotonic() - reading)


def note_arrival(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        reading = request.META.get(ARRIVAL)
        token = _arrival.set(timezone.now() if reading is None else on_the_clock(reading))
        try:
            return get_response(request)
        finally:
            _arrival.reset(token)

    return middleware
