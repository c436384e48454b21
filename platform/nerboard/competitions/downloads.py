"""What a viewer can download from a task, for the data page and the API alike."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404

from nerboard.competitions.access import Viewer
from nerboard.competitions.datasets import offered_datasets
from nerboard.competitions.models import Phase


@dataclass(frozen=True)
class Download:
    key: str
    kind: str
    title: str
    file_name: str
    content: Callable[[], bytes]
    statistics: dict[str, Any] | None = None
    holds_gold: bool = False


def downloads(viewer: Viewer) -> list[Download]:
    if not viewer.may_download:
        return []
    found = [
        Download(
            key=f"file-{dataset.pk}",
            kind=dataset.kind,
            title=dataset.get_kind_display(),
            file_name=dataset.file_name,
            content=dataset.content,
            statistics=dataset.statistics or None,
        )
        for dataset in offered_datasets(viewer.task)
    ]
    for phase in viewer.task.phases.prefetch_related("golds"):
        found += _of_phase(viewer, phase)
    return found


def _of_phase(viewer: Viewer, phase: Phase) -> list[Download]:
    sight, found = viewer.sight(phase), []
    golds = {gold.pk: gold for gold in phase.golds.all()}
    if phase.gold_id and sight.text:
        gold, extension = golds[phase.gold_id], "tsv" if viewer.task.scheme_name == "germeval" else "txt"
        found.append(
            Download(
                key=f"text-{phase.slug}",
                kind="text",
                title=f"{phase}: text to label",
                file_name=f"{viewer.task.slug}-{phase.slug}-unlabelled.{extension}",
                content=gold.text_file,
                statistics={name: gold.statistics[name] for name in ("sentences", "tokens")},
            )
        )
    if released := [gold for gold in golds.values() if gold.released_at and sight.labels(gold)]:
        gold = released[-1]
        found.append(
            Download(
                key=f"gold-{phase.slug}",
                kind="gold",
                title=f"{phase}: {gold}",
                file_name=gold.file_name,
                content=gold.content,
                statistics=gold.statistics,
                holds_gold=True,
            )
        )
    return found


def require_may_download(viewer: Viewer) -> None:
    if not viewer.may_download:
        raise PermissionDenied("The data is for approved teams that have accepted the task's terms.")


def send_download(viewer: Viewer, key: str) -> FileResponse:
    require_may_download(viewer)
    for download in downloads(viewer):
        if download.key == key:
            return attachment(download.content(), download.file_name)
    raise Http404


def attachment(
    content: bytes, file_name: str, content_type: str = "application/octet-stream"
) -> FileResponse:
    """The type is never guessed from an uploaded name, so no upload is served as a page."""
    return FileResponse(
        io.BytesIO(content), as_attachment=True, filename=file_name or "file", content_type=content_type
    )
