"""Starting and cancelling baselines."""

import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from django.db import transaction
from django.utils import timezone

import nerbaselines
from nerbaselines.languages import NO_LANGUAGE
from nerbaselines.recipes import DEFAULT_ENCODER
from nerboard.accounts.models import User
from nerboard.competitions.datasets import offered_datasets
from nerboard.competitions.models import Dataset, Subtask, Task
from nerboard.competitions.uploads import Incoming
from nerboard.errors import NotAllowed
from nerboard.training.models import Baseline
from nerboard.training.work import BASELINE

DEFAULT_RECIPE = "fast"
HUB_NAME = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", re.ASCII)


def recode_gazetteer(incoming: Incoming) -> Incoming:
    """The list as UTF-8, which is what training reads, here and at home. Raises `nerscore.Refusal`."""
    from nerbaselines.features.gazetteers import read_gazetteer

    try:
        content = incoming.content.decode(incoming.encoding or "utf-8-sig").encode()
        incoming.refuse_garbling(
            lambda: content.decode("utf-8-sig"), lambda: incoming.content.decode("utf-8-sig")
        )
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "gazetteer").write_bytes(content)
            read_gazetteer(Path(folder) / "gazetteer")
    except (UnicodeError, LookupError):
        message = "A gazetteer is plain text, not packed. Save it as UTF-8, or name its encoding."
        raise incoming.refusal(message) from None
    except nerbaselines.BaselineError as error:
        raise incoming.refusal(str(error)) from None
    return Incoming(incoming.name, content)


def start_baselines(
    data: Mapping[Subtask, Subtask],
    recipe: str,
    actor: User | None,
    *,
    language: str | None = None,
    encoder: str = "",
    on_any_data: bool = False,
) -> list[Baseline]:
    """The queued baselines: one for each key of `data`, on the training data of its value.

    Those that are already being trained are left out. Without `language`, each has its subtask's.
    """
    if not data:
        raise NotAllowed("A baseline needs training data. Upload it first.")
    if not nerbaselines.RECIPES[recipe].available:
        raise NotAllowed(f"The {recipe} recipe needs nerboard's encoder extra, which this site lacks.")
    encoder = _choose_encoder(recipe, encoder)
    for lender in dict.fromkeys(data.values()):
        _require_training_data(lender, on_any_data)
    task, now = next(iter(data)).task, timezone.now()
    with transaction.atomic():
        task.lock()
        active = task.baselines.filter(recipe=recipe, state__in=Baseline.ACTIVE)
        busy = set(active.values_list("subtask", flat=True))
        started = [
            task.baselines.create(
                subtask=subtask,
                trained_on=lender,
                recipe=recipe,
                language=_language(subtask, lender) if language is None else language,
                encoder=encoder,
                file_name=f"{subtask.slug}-{recipe}.model" if task.has_subtasks else "baseline.model",
                created_at=now,
            )
            for subtask, lender in data.items()
            if subtask.pk not in busy
        ]
        if not started:
            raise NotAllowed("This baseline is already being trained.")
        BASELINE.enqueue([each.pk for each in started], task.pk)
        for baseline in started:
            task.log(actor, baseline.subtask.qualify(f"Started to train the {baseline}"))
    return started


def _choose_encoder(recipe: str, name: str) -> str:
    if not nerbaselines.RECIPES[recipe].uses_encoder:
        if name:
            raise NotAllowed(f"The {recipe} recipe uses no encoder. Choose one that does, or name none.")
        return ""
    if name and not HUB_NAME.fullmatch(name):
        raise NotAllowed(
            f"Name the encoder as Hugging Face does, such as {DEFAULT_ENCODER}: no path or address."
        )
    return name or DEFAULT_ENCODER


def _require_training_data(subtask: Subtask, on_any_data: bool) -> None:
    train = subtask.datasets.filter(kind=Dataset.Kind.TRAIN).first()
    if train is None:
        raise NotAllowed("A baseline needs training data. Upload it first.")
    if not on_any_data and train not in offered_datasets(subtask.task):
        raise NotAllowed(
            f"{subtask.qualify('The training data')} holds much of a hidden gold, "
            "so a baseline's score would mean nothing."
        )


def _language(subtask: Subtask, lender: Subtask) -> str:
    """The language of both, or none if they differ: one's dictionary would mislead on the other."""
    stated = {subtask.language, lender.language} - {""}
    return NO_LANGUAGE if len(stated) > 1 else next(iter(stated), "")


@transaction.atomic
def cancel_baselines(baselines: Sequence[Baseline], actor: User) -> None:
    cancelled = 0
    for baseline in baselines:
        # The job's row is locked before the baseline's, as in the worker.
        with transaction.atomic():
            BASELINE.cancel(baseline.pk)
            if (
                Baseline.objects.unfinished()
                .filter(pk=baseline.pk)
                .update(state=Baseline.State.CANCELLED, stage="")
            ):
                cancelled += 1
                baseline.task.log(actor, baseline.subtask.qualify(f"Cancelled the {baseline}"))
            else:
                transaction.set_rollback(True)
    if not cancelled:
        raise NotAllowed("The training has already ended.")


@transaction.atomic
def tag_again(task: Task, subtask: Subtask | None = None) -> None:
    """Give a new track, or a subtask's new gold, its runs from the baselines that are already trained."""
    for baseline in task.baselines.current():
        if subtask and baseline.subtask_id != subtask.pk:
            continue
        if (
            task.baselines.filter(pk=baseline.pk)
            .exclude(state__in=Baseline.ACTIVE)
            .update(state=Baseline.State.QUEUED, error="")
        ):
            BASELINE.enqueue([baseline.pk], task.pk)
