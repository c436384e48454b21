"""Working folders of running jobs. Each is named after its attempt, so that a dead one's is known."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from nerboard.jobs.models import Job


def _folder_of(job: Job) -> Path:
    return Path(settings.DATA) / "scratch" / f"{job.pk}-{job.attempts}"


@contextmanager
def scratch_folder(job: Job) -> Iterator[Path]:
    """An empty private folder, for as long as this attempt works."""
    folder = _folder_of(job)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(mode=0o700, parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def remove_abandoned_folders() -> None:
    # Listed first: a folder that appears later belongs to an attempt that the query may not see.
    if folders := set(Path(settings.DATA).glob("scratch/*")):
        for folder in folders - set(map(_folder_of, Job.objects.filter(state=Job.State.RUNNING))):
            shutil.rmtree(folder, ignore_errors=True)
