"""What a backup holds, and how its rows are written.

A backup is a zip: `manifest.json`, `tables/<app>.<model>.jsonl` with the column names first, and `files/`.
"""

import base64
from datetime import datetime
from typing import Any

from django.apps.registry import Apps
from django.db.models import Field, Model

FORMAT = 1
MANIFEST = "manifest.json"
# These describe the running processes and who is signed in, not the site.
LEFT_OUT = {"jobs.backlog", "jobs.heartbeat", "jobs.timing", "sessions.session"}


class BackupError(Exception):
    pass


def models_of(apps: Apps) -> list[type[Model]]:
    models = apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.label_lower not in LEFT_OUT and not model._meta.proxy]


def columns_of(model: type[Model]) -> "dict[str, Field[Any, Any]]":
    return {field.attname: field for field in model._meta.concrete_fields}


def member_of(model: type[Model]) -> str:
    return f"tables/{model._meta.label_lower}.jsonl"


def as_text(value: object) -> str:
    """What `Field.to_python` reads back. Django's own encoder would cut a receipt's time to milliseconds."""
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    raise TypeError(f"A backup cannot hold a {type(value).__name__}.")
