"""All runs of a task as one zip with a manifest, streamed a run at a time."""

import io
import logging
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from nerboard import storage
from nerboard.competitions.access import Viewer
from nerboard.competitions.models import Task
from nerboard.results.exports.sheets import as_csv
from nerboard.results.models import RevisionPart
from nerboard.runs.models import Run
from nerscore.tables import Table

log = logging.getLogger(__name__)


class _Outbox(io.RawIOBase):
    """Takes what `zipfile` writes, until the response collects it."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def write(self, data: Any) -> int:
        self.pieces.append(bytes(data))
        return len(data)

    def collect(self) -> bytes:
        pieces, self.pieces = self.pieces, []
        return b"".join(pieces)


def archive_name(task: Task) -> str:
    # A run may have the gold's columns beside its own.
    return f"{task.slug}-runs-MAY-HOLD-GOLD.zip"


def archive_pieces(task: Task) -> Iterator[bytes]:
    runs = list(task.runs.select_related("team", "phase", "subtask", "track").order_by("pk"))
    return _stream_zip(runs, _revisions_of_runs(task))


def send_archive(viewer: Viewer) -> StreamingHttpResponse:
    if not viewer.organizes:
        raise PermissionDenied("The archive of runs is for the task's organizers.")
    viewer.task.log(viewer.user, "Exported all runs")
    disposition = content_disposition_header(True, archive_name(viewer.task))
    return StreamingHttpResponse(
        archive_pieces(viewer.task),
        content_type="application/zip",
        headers={"Content-Disposition": disposition},
    )


def _stream_zip(runs: list[Run], published: dict[int | None, list[str]]) -> Iterator[bytes]:
    """The manifest comes last, since it names the files that turn out to be damaged."""
    outbox, damaged = _Outbox(), set()
    with zipfile.ZipFile(outbox, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for run in runs:
            try:
                archive.writestr(_path(run), run.content())
            except storage.DamagedFile as error:
                log.error("%s is left out of the archive. %s", run, error)
                archive.writestr(f"DAMAGED/run-{run.pk}.txt", f"{_path(run)} is left out. {error}\n")
                damaged.add(run.pk)
            yield outbox.collect()
        archive.writestr("manifest.csv", as_csv(_manifest(runs, published, damaged)))
    yield outbox.collect()


def _path(run: Run) -> str:
    ending = re.search(r"(\.[A-Za-z0-9]{1,8}){1,2}\Z", run.file_name)
    team = slugify(run.team.name) or "team"
    folders = [run.phase.slug, *_subtask_of(run).values(), run.track.slug]
    return "/".join([*folders, f"{run.pk}-{team}{ending[0] if ending else ''}"])


def _subtask_of(run: Run) -> dict[str, str]:
    return {"subtask": run.subtask.slug} if run.task.has_subtasks else {}


def _revisions_of_runs(task: Task) -> dict[int | None, list[str]]:
    published: dict[int | None, list[str]] = {}
    for part in (
        RevisionPart.objects.filter(revision__phase__task=task)
        .select_related("revision")
        .order_by("revision")
    ):
        for entry in part.entries:
            published.setdefault(entry.run_id, []).append(str(part.revision.number))
    return published


def _manifest(runs: list[Run], published: dict[int | None, list[str]], damaged: set[int]) -> Table:
    records = [
        {
            "path": "" if run.pk in damaged else _path(run),
            "run_id": run.pk,
            "team": run.team.name,
            "kind": run.team.kind,
            "phase": run.phase.slug,
            **_subtask_of(run),
            "track": run.track.slug,
            "run_name": run.name,
            "file_name": run.file_name,
            "encoding": run.encoding or "utf-8",
            "received_at": run.received_at.isoformat(),
            "sha256": run.sha256,
            "status": run.status,
            "withdrawn_at": run.withdrawn_at.isoformat() if run.withdrawn_at else "",
            "disqualified_for": run.disqualified_for,
            "counts_in_revisions": " ".join(published.get(run.pk, [])),
            "column": run.column,
        }
        for run in runs
    ]
    rows: list[list[Any]] = [list(record.values()) for record in records]
    return Table("Manifest", list(records[0]) if records else ["path"], rows)
