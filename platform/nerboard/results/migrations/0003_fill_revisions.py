"""Gives each stored revision what its pages used to look up afresh.

The audit log tells which runs stood at publication. Names, descriptions and data are taken as they are now.
"""

import re
from collections import defaultdict
from contextlib import suppress
from typing import Any

from django.core.files.storage import default_storage
from django.db import migrations
from django.db.models import F

DESCRIPTION_FIELDS = ("system_name", "institution", "paper_url", "code_url", "methods", "features")


def fill_revisions(apps: Any, schema_editor: Any) -> None:
    for revision in apps.get_model("results", "Revision").objects.all():
        task = revision.phase.task
        tracks = {str(track.pk): track.name for track in task.tracks.all()}
        revision.names = {"task": task.title, "phase": revision.phase.name, "tracks": tracks}
        revision.spreads = _spreads(revision)
        teams = task.teams.filter(pk__in=[entry["team_id"] or 0 for entry in revision.entries])
        described = {str(team.pop("pk")): team for team in teams.values("pk", *DESCRIPTION_FIELDS)}
        revision.descriptions = {pk: fields for pk, fields in described.items() if any(fields.values())}
        offered = {dataset.kind: dataset for dataset in _offered_datasets(apps, task)}
        revision.splits = [
            [kind.title(), offered[kind].statistics] for kind in ("train", "dev") if kind in offered
        ]
        # A lost file must not stop the upgrade.
        with suppress(FileNotFoundError):
            revision.training = [_copy(apps, offered["train"])] if "train" in offered else []
        revision.save()


def _spreads(revision: Any) -> dict[str, list[float]]:
    left_out, counting = _runs_left_out(revision), {entry["run_id"] for entry in revision.entries}
    scores = revision.gold.scores.filter(scorer_version=revision.scorer_version, headline__isnull=False)
    figures = defaultdict(list)
    for score in scores.select_related("run").defer("metrics"):
        run, metric = score.run, score.headline.get(revision.ranking_metric)
        stood = run.received_at <= revision.published_at and not run.withdrawn_at and run.pk not in left_out
        if metric and (stood or run.pk in counting):
            figures[run.track_id, run.team_id].append(float(metric.get("f1", metric.get("accuracy"))))
    return {
        str(entry["run_id"]): sorted(figures[entry["track_id"], entry["team_id"]])
        for entry in revision.entries
        if entry["role"] not in ("baseline", "reference")
    }


def _runs_left_out(revision: Any) -> set[int]:
    """The runs that were disqualified or rejected when the revision was published."""
    left_out = set()
    for entry in revision.phase.task.audit_log.order_by("pk"):
        if found := re.match(r"(Disqualified|Restored|Had the rejected) run (\d+) of team", entry.text):
            action, run_id, is_later = found[1], int(found[2]), entry.created_at > revision.published_at
            if action == ("Had the rejected" if is_later else "Disqualified"):
                left_out.add(run_id)
            elif action == "Restored" and not is_later:
                left_out.discard(run_id)
    return left_out


def _offered_datasets(apps: Any, task: Any) -> Any:
    leaks = apps.get_model("competitions", "Overlap").objects.filter(
        waived=False, gold__released_at=None, gold__version__gte=F("gold__phase__gold__version")
    )
    return task.datasets.filter(unchecked=False).exclude(pk__in=leaks.values("dataset"))


def _copy(apps: Any, dataset: Any) -> str:
    name: str = dataset.arrays
    with default_storage.open(name) as file:
        fields = {"task_id": dataset.task_id, "arrays": file.read()}
    apps.get_model("results", "TrainingCopy").objects.get_or_create(name=name, defaults=fields)
    return name


class Migration(migrations.Migration):
    dependencies = [("results", "0002_revision_contents"), ("runs", "0001_initial")]

    operations = [migrations.RunPython(fill_revisions, migrations.RunPython.noop)]
