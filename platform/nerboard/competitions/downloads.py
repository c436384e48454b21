"""What a viewer can download from a task, for the data page and the API alike."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import IO, Any

from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404

import nerscore
from nerboard import storage
from nerboard.competitions.access import PhaseAccess, Viewer
from nerboard.competitions.datasets import offered_datasets, scheme_for_teams
from nerboard.competitions.models import Evaluation, Gold, Phase, Subtask, Task


@dataclass(frozen=True)
class Download:
    subtask: Subtask | None
    """None for the zip of a phase's texts."""
    key: str
    kind: str
    title: str
    file_name: str
    content: Callable[[], bytes | IO[bytes]]
    statistics: dict[str, Any] | None = None
    holds_gold: bool = False


def downloads(viewer: Viewer) -> list[Download]:
    """The zips of texts, then by subtask: its datasets, each phase's text and released gold, its models."""
    if not viewer.may_download:
        return []
    found = [
        Download(
            dataset.subtask,
            key=f"file-{dataset.pk}",
            kind=dataset.kind,
            title=dataset.get_kind_display(),
            file_name=dataset.download_name,
            content=dataset.content,
            statistics=dataset.statistics or None,
        )
        for dataset in offered_datasets(viewer.task).select_related("subtask")
    ]
    for phase in viewer.task.phases.all():
        access = viewer.access_to(phase)
        released = {
            gold.subtask_id: gold for gold in phase.golds.exclude(released_at=None).select_related("subtask")
        }
        if viewer.task.has_subtasks and phase.evaluations_with_gold and access.can_download_text:
            found.append(_all_texts(phase))
        for evaluation in phase.evaluation_list:
            found += _of_evaluation(access, evaluation, released.get(evaluation.subtask_id))
    found += _models(viewer.task)
    return sorted(found, key=lambda each: each.subtask.pk if each.subtask else 0)


def _models(task: Task) -> list[Download]:
    """The models whose training data is all on offer, since a model knows the names in it."""
    offered = set(offered_datasets(task).values_list("pk", flat=True))
    return [
        Download(
            baseline.subtask,
            key=f"model-{baseline.pk}",
            kind="model",
            title=f"{baseline}: the model",
            file_name=baseline.file_name,
            content=partial(storage.open_file, baseline.model),
        )
        for baseline in task.baselines.current()
        if baseline.rests_on(offered)
    ]


def _all_texts(phase: Phase) -> Download:
    """The zip of a phase's texts, whose files are named as a zip of runs needs them."""
    golds = [each.gold for each in phase.evaluation_list if each.gold]
    return Download(
        None,
        key=f"texts-{phase.slug}",
        kind="texts",
        title=f"{phase}: all texts to label",
        file_name=f"{phase.task.slug}-{phase.slug}-unlabelled.zip",
        content=lambda: nerscore.pack_members(
            {gold.subtask.slug + gold.text_format.ending: gold.text_file() for gold in golds}
        ),
    )


def scheme_files(viewer: Viewer) -> list[Download]:
    """Each subtask's scheme, to check and score runs with at home."""
    return [
        Download(
            subtask,
            key=scheme_key(subtask),
            kind="scheme",
            title="Scheme",
            file_name=f"{subtask.stem('scheme')}.toml",
            content=partial(_scheme_file, subtask),
        )
        for subtask in (viewer.task.subtask_list if viewer.may_download else [])
    ]


def _scheme_file(subtask: Subtask) -> bytes:
    return nerscore.write_scheme(scheme_for_teams(subtask))


def scheme_key(subtask: Subtask) -> str:
    return f"scheme--{subtask.slug}" if subtask.task.has_subtasks else "scheme"


def download_key(kind: str, evaluation: Evaluation) -> str:
    subtask, key = evaluation.subtask, f"{kind}-{evaluation.phase.slug}"
    return f"{key}--{subtask.slug}" if subtask.task.has_subtasks else key


def _of_evaluation(access: PhaseAccess, evaluation: Evaluation, released: Gold | None) -> list[Download]:
    phase, subtask, found = evaluation.phase, evaluation.subtask, []
    if (gold := evaluation.gold) and access.can_download_text:
        found.append(
            Download(
                subtask,
                key=download_key("text", evaluation),
                kind="text",
                title=f"{phase}: text to label",
                file_name=f"{subtask.stem(phase.slug)}-unlabelled{gold.text_format.ending}",
                content=gold.text_file,
                statistics={name: gold.statistics[name] for name in ("documents", "sentences", "tokens")},
            )
        )
    if released and access.can_view_labels(released):
        found.append(
            Download(
                subtask,
                key=download_key("gold", evaluation),
                kind="gold",
                title=f"{phase}: {released}",
                file_name=released.download_name,
                content=released.content,
                statistics=released.statistics,
                holds_gold=True,
            )
        )
    return found


def require_may_download(viewer: Viewer) -> None:
    if not viewer.may_download:
        raise PermissionDenied("The data is for approved teams that have accepted the task's terms.")


def send_download(viewer: Viewer, key: str) -> FileResponse:
    require_may_download(viewer)
    for download in [*scheme_files(viewer), *downloads(viewer)]:
        if download.key == key:
            return attachment(download.content(), download.file_name)
    raise Http404


def attachment(
    content: bytes | IO[bytes], file_name: str, content_type: str = "application/octet-stream"
) -> FileResponse:
    """A file to save. Its type is never guessed from an uploaded name, so no upload is served as a page."""
    file = io.BytesIO(content) if isinstance(content, bytes) else content
    return FileResponse(file, as_attachment=True, filename=file_name or "file", content_type=content_type)
