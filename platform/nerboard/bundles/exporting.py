"""Writes a task as a bundle. The same task always gives the same bytes."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from itertools import count
from typing import Any
from unicodedata import normalize

from django.db import models

import nerscore
from nerboard.accounts.models import User
from nerboard.bundles import contents
from nerboard.competitions.models import Dataset, Gold, Overall, Phase, Subtask, Task
from nerboard.errors import NotAllowed
from nerboard.pages.zones import ANYWHERE_ON_EARTH
from nerboard.results.models import Reference

Table = dict[str, Any]

LONGEST_NAME = 60


def export_bundle(task: Task, actor: User | None) -> bytes:
    """The task's bundle as a zip. It holds the gold, so the export is logged."""
    writer = _Writer(task)
    settings = nerscore.toml_text(writer.task_table()).encode()
    packed = nerscore.pack_members({contents.SETTINGS_FILE: settings, **dict(sorted(writer.files.items()))})
    task.log(actor, "Exported the task as a bundle, with its gold")
    return packed


class _Writer:
    """Makes the tables of task.toml, and collects the files that they name."""

    def __init__(self, task: Task) -> None:
        self.task, self.phases = task, list(task.phases.all())
        self.files: dict[str, bytes] = {}
        self.taken: set[str] = set()
        self.data_bytes = 0

    def task_table(self) -> Table:
        task, subtasks = self.task, self.task.subtask_list
        table = _fields(task, contents.TASK_FIELDS)
        for key in contents.TEXTS:
            if text := getattr(task, key).replace("\r\n", "\n").strip():
                table[key] = self._add([f"{key}.md"], f"{text}\n".encode())
        table |= {key: getattr(task, key) for key in contents.LISTS}
        if all(each.scheme == subtasks[0].scheme for each in subtasks):
            table["scheme"] = self._scheme(subtasks[0].scheme, ["scheme.toml"])
        tables = {
            "track": [_fields(each, contents.TRACK_FIELDS) for each in task.tracks.all()],
            "phase": [_phase_table(each) for each in self.phases],
            "subtask": [self._subtask_table(each, "scheme" not in table) for each in subtasks],
            "overall": [_overall_table(each) for each in task.overalls.all()],
        }
        return table | _drop_empty(tables)

    def _subtask_table(self, subtask: Subtask, with_scheme: bool) -> Table:
        table = _fields(subtask, contents.SUBTASK_FIELDS) | {"language": subtask.language}
        if with_scheme:
            table["scheme"] = self._scheme(subtask.scheme, ["schemes", f"{subtask.slug}.toml"])
        table["ranking_metric"] = subtask.ranking_metric
        datasets = list(subtask.datasets.all())
        for key, kind in contents.DATASET_KEYS.items():
            entries = [self._entry(each, ["data", subtask.slug]) for each in datasets if each.kind == kind]
            if entries:
                table[key] = _shorten(entries)[0] if kind in Dataset.LABELLED else _shorten(entries)
        golds = {
            phase.slug: _shorten([self._entry(gold, ["gold", subtask.slug, phase.slug])])[0]
            for phase in self.phases
            if (gold := phase.evaluation_of(subtask.pk).newest_gold)
        }
        references = [_reference_table(each, subtask.scheme) for each in subtask.references.all()]
        return table | _drop_empty(
            {"gold": golds, "reference": [each for each in references if each["figures"]]}
        )

    def _scheme(self, scheme: nerscore.Scheme, parts: list[str]) -> str:
        """A built-in scheme's name, or else the path of its file."""
        content = nerscore.write_scheme(scheme)
        scheme = nerscore.read_scheme(content)
        return scheme.name if scheme == nerscore.SCHEMES.get(scheme.name) else self._add(parts, content)

    def _entry(self, upload: Gold | Dataset, folder: list[str]) -> Table:
        content, name = upload.content(), upload.file_name or "file"
        if members := _packed_folder(name, content):
            path = self._free_path([*folder, name.removesuffix(".zip")])
            self.files |= {f"{path}/{inner}": data for inner, data in members.items()}
        else:
            path = self._add([*folder, name], content)
        self.data_bytes += sum(map(len, members.values())) if members else len(content)
        if self.data_bytes > nerscore.MOST_BYTES:
            raise NotAllowed(
                f"With {upload.title}, the task has more than the {nerscore.MOST_BYTES // 1_000_000} MB "
                "that a bundle may hold. Upload its large files gzipped, or link to them."
            )
        is_named_by_path = name == path.rpartition("/")[2] + (".zip" if members else "")
        columns = [index + 1 for index in upload.text_columns] if isinstance(upload, Gold) else []
        entry = {"file": path, "name": "" if is_named_by_path else name, "encoding": upload.encoding}
        return _drop_empty(entry | {"text_columns": columns})

    def _add(self, parts: list[str], content: bytes) -> str:
        path = self._free_path(parts)
        self.files[path] = content
        return path

    def _free_path(self, parts: list[str]) -> str:
        """A path that every system can unpack, that no reader hides, and that differs by more than case."""
        *folders, name = map(_plain_name, parts)
        paths = ("/".join([*folders, name if number == 1 else f"{number}-{name}"]) for number in count(1))
        path = next(each for each in paths if each.casefold() not in self.taken)
        self.taken.add(path.casefold())
        return path


def _plain_name(name: str) -> str:
    plain = re.sub(r"[^\w .+-]", "-", normalize("NFC", name))[-LONGEST_NAME:].strip("._ ") or "file"
    return f"file-{plain}" if plain.lower() in ("thumbs.db", "desktop.ini") else plain


def _packed_folder(name: str, content: bytes) -> dict[str, bytes]:
    """The files of a zip that packing them gives again, as is so for a folder that was imported."""
    with suppress(nerscore.Refusal):
        if (
            name.endswith(".zip")
            and nerscore.pack_members(members := nerscore.read_members(content)) == content
        ):
            return members
    return {}


def _shorten(entries: list[Table]) -> list[Any]:
    """Paths alone, if no entry has more to say."""
    return entries if any(len(each) > 1 for each in entries) else [each["file"] for each in entries]


def _drop_empty(table: Table) -> Table:
    """Without what an absent key says as well. A quota of 0 is not the same as none."""
    return {key: value for key, value in table.items() if value or type(value) is int}


def _fields(row: models.Model, names: Iterable[str]) -> Table:
    return _drop_empty({name: getattr(row, name) for name in names})


def _phase_table(phase: Phase) -> Table:
    def local(moment: datetime) -> datetime:
        """With its offset only in the hour that the clocks repeat."""
        moment = moment.astimezone(phase.zone)
        return moment if moment.fold else moment.replace(tzinfo=None)

    times = {
        "time_zone": contents.AOE if phase.time_zone == ANYWHERE_ON_EARTH else phase.time_zone,
        "opens_at": local(phase.opens_at),
        "deadline": phase.deadline and local(phase.deadline),
    }
    return _fields(phase, ("slug", "name")) | _drop_empty(times) | _fields(phase, contents.PHASE_RULES)


def _reference_table(reference: Reference, scheme: nerscore.Scheme) -> Table:
    """With the figures of the metrics that the scheme has now."""
    figures = {each.name: reference.headline.get(each.name, {}).get(each.figure) for each in scheme.metrics}
    place = {"phase": reference.phase.slug, "track": reference.track and reference.track.slug}
    return (
        _fields(reference, ("name", "url"))
        | _drop_empty(place)
        | {"figures": {name: value for name, value in figures.items() if value is not None}}
    )


def _overall_table(overall: Overall) -> Table:
    subtasks = [each.slug for each in overall.subtasks.all()]
    return _fields(overall, ("slug", "name")) | {"subtasks": subtasks} | _fields(overall, ("points",))
