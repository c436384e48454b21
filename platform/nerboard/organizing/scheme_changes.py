"""Scoring a subtask under another scheme. Each of its golds gets a new version, as in a correction."""

import hashlib
import json
from dataclasses import dataclass

from django.db import transaction

import nerscore
from nerboard import storage
from nerboard.accounts.models import User
from nerboard.competitions.golds import NewGold, adding_previews
from nerboard.competitions.leaks import Atomic
from nerboard.competitions.models import Dataset, Gold, Subtask
from nerboard.competitions.uploads import ROW_REFUSED, Incoming, store_reading
from nerboard.errors import NotAllowed
from nerboard.runs.rescoring import move_to

CHANGED_MEANWHILE = (
    "The scoring or the data changed after you opened this page, so nothing was applied. Look at it again."
)


@dataclass(frozen=True)
class NewReading:
    file: Gold | Dataset
    upload: Incoming
    corpus: nerscore.Corpus


def labelled_files(subtask: Subtask) -> list[Gold | Dataset]:
    """The newest gold of each phase, then the training and development data."""
    evaluations = subtask.evaluations.select_related("gold__phase", "next_gold__phase").order_by("phase")
    golds = [each.newest_gold for each in evaluations if each.newest_gold]
    return [*golds, *subtask.datasets.filter(kind__in=Dataset.LABELLED)]


def state_of(subtask: Subtask) -> str:
    """A digest of the stored scheme and files. A page sends back the one that it showed."""
    stored = Subtask.objects.get(pk=subtask.pk)
    state = [stored.scheme_definition, stored.ranking_metric, [each.file for each in labelled_files(stored)]]
    return hashlib.sha256(json.dumps(state, sort_keys=True).encode()).hexdigest()[:16]


def read_under(subtask: Subtask, scheme: nerscore.Scheme, ranking_metric: str) -> list[NewReading]:
    """The subtask's labelled files under this scheme. Raises `nerscore.Refusal` if it refuses one."""
    readings, corpora = [], {}
    for file in labelled_files(subtask):
        upload, is_gold = Incoming.from_upload(file), isinstance(file, Gold)
        if (key := (file.text_key, is_gold)) not in corpora:  # phases often share a gold
            corpora[key] = (
                upload.read_gold(scheme, ranking_metric) if is_gold else upload.read_labelled(scheme)
            )
        readings.append(NewReading(file, upload, corpora[key]))
    return readings


def change_scheme(
    subtask: Subtask,
    scheme: nerscore.Scheme,
    ranking_metric: str,
    actor: User | None,
    seen: str,
    atomic: Atomic = transaction.atomic,
) -> None:
    """Apply it to all of the subtask's files or, raising `nerscore.Refusal` or `NotAllowed`, to none.

    `seen` is the `state_of` the subtask that the organizer was shown.
    """
    readings = read_under(subtask, scheme, ranking_metric)
    if scheme == subtask.scheme:
        readings = []
    require_state(subtask, seen)
    golds = {
        old: NewGold(old.evaluation, each.upload, each.corpus, "The scoring changed", source=old)
        for each in readings
        if isinstance(old := each.file, Gold)
    }
    datasets = {
        each.file: store_reading(subtask.task, each.corpus)
        for each in readings
        if isinstance(each.file, Dataset)
    }
    with (
        storage.discarding_on(ROW_REFUSED, *(fields["arrays"] for fields in datasets.values())),
        adding_previews(subtask.task, list(golds.values()), actor, atomic) as previews,
    ):
        require_state(subtask, seen)
        for old, new in zip(golds, previews, strict=True):
            _replace_gold(old, new, subtask.ranking_metric)
        subtask.scheme, subtask.ranking_metric = scheme, ranking_metric
        subtask.save(update_fields=["scheme_definition", "ranking_metric"])
        for dataset, fields in datasets.items():
            stored = {"scheme_definition": subtask.scheme_definition, "problems": []}
            Dataset.objects.filter(pk=dataset.pk).update(**stored, **fields)
        metrics = ", ".join(metric.name for metric in scheme.metrics)
        news = f"Changed the scoring to {scheme.title}: {metrics}, ranked by {ranking_metric}"
        subtask.task.log(actor, subtask.qualify(news))
        for new in previews:
            move_to(new, actor)
    storage.discard(*(dataset.arrays for dataset in datasets))


def require_state(subtask: Subtask, seen: str) -> None:
    if state_of(subtask) != seen:
        raise NotAllowed(CHANGED_MEANWHILE)


def _replace_gold(old: Gold, new: Gold, ranking_metric: str) -> None:
    """The file is the same, so its release holds. The board keeps its metric until it switches."""
    for gold in old.evaluation.locked().golds_in_use:
        gold.scheme_definition.setdefault("ranked_by", ranking_metric)
        gold.save(update_fields=["scheme_definition"])
        if gold == old and gold.released_at:
            Gold.objects.filter(pk=new.pk).update(released_at=gold.released_at)
            new.leaks.update(waived=True)
