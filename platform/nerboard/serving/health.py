"""Whether the site can do its work."""

import logging
import shutil
import tempfile
from pathlib import Path

from django.conf import settings
from django.db import Error as DatabaseFailure
from django.http import HttpRequest, JsonResponse

from nerboard import storage
from nerboard.jobs import broker
from nerboard.jobs.models import Queue
from nerboard.jobs.worker import served_queues

log = logging.getLogger(__name__)


def healthz(request: HttpRequest) -> JsonResponse:
    try:
        served, database = served_queues(), True
    except DatabaseFailure:
        served, database = set(), False
    parts = {"database": database, "broker": broker.is_reachable(), "storage": takes_uploads()}
    workers = {queue.value: queue in served for queue in Queue}
    ok = all([*parts.values(), *workers.values()])
    return JsonResponse({"ok": ok, **parts, "workers": workers}, status=200 if ok else 503)


def takes_uploads() -> bool:
    """Whether a file can be stored and read back, and the largest upload has room in every folder."""
    try:
        with storage.trial_file():
            return not any(map(is_short, free_space().values()))
    except OSError as error:
        log.warning("the storage failed its trial (%s)", error)
        return False


def free_space() -> dict[str, int]:
    """The free bytes of each folder that this process writes to."""
    folders = {"data": settings.DATA, "temporary": Path(tempfile.gettempdir())}
    # The stored files' folder may be a mount of its own.
    if (files := settings.DATA / "files").is_dir():
        folders["files"] = files
    return {name: shutil.disk_usage(folder).free for name, folder in folders.items()}


def is_short(free_bytes: int) -> bool:
    return bool(free_bytes < settings.UPLOAD_LIMIT_MB * 1_000_000)
