"""Where a training keeps what must outlast a restart: its checkpoint, and its model until that is stored."""

import hashlib
import json
import shutil
from pathlib import Path

from django.conf import settings

from nerboard.jobs.kinds import chore
from nerboard.training.models import Baseline


def lasting_folder(baseline: Baseline) -> Path:
    """The same folder for each attempt, unless the baseline's inputs have changed."""
    inputs = hashlib.sha256(json.dumps([str(baseline.created_at), baseline.inputs], sort_keys=True).encode())
    folder = Path(settings.DATA) / "training" / f"{baseline.pk}-{inputs.hexdigest()[:16]}"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@chore
def remove_ended_folders() -> None:
    # Listed first: a folder that appears later belongs to a training that the query may not see.
    if folders := list(Path(settings.DATA).glob("training/*")):
        training = set(map(str, Baseline.objects.unfinished().values_list("pk", flat=True)))
        for folder in folders:
            if folder.name.partition("-")[0] not in training:
                shutil.rmtree(folder, ignore_errors=True)
