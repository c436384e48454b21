"""Starting and cancelling baselines."""

import shlex
import tempfile
from pathlib import Path

from django.db import transaction

import nerbaselines
from nerboard.accounts.models import User
from nerboard.competitions.datasets import offered_datasets
from nerboard.competitions.models import Dataset, Subtask, Task
from nerboard.competitions.uploads import Incoming
from nerboard.errors import NotAllowed
from nerboard.training.models import Baseline
from nerboard.training.work import BASELINE, may_use_columns

DEFAULT_RECIPE = "fast"
OPTIONS = {Dataset.Kind.DEV.value: "--dev", Dataset.Kind.GAZETTEER.value: "--gazetteer"}


def checked_gazetteer(incoming: Incoming) -> Incoming:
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


def start_baseline(
    subtask: Subtask, recipe: str, language: str, actor: User | None, on_any_data: bool = False
) -> Baseline:
    task, train = subtask.task, subtask.datasets.filter(kind=Dataset.Kind.TRAIN).first()
    if train is None:
        raise NotAllowed("A baseline needs training data. Upload it first.")
    if not on_any_data and train not in offered_datasets(task):
        raise NotAllowed(
            "The training data holds much of a hidden gold, so a baseline's score would mean nothing."
        )
    if not nerbaselines.RECIPES[recipe].available:
        raise NotAllowed(f"The {recipe} recipe needs nerboard's encoder extra, which this site lacks.")
    command = _command(train, recipe, language)
    with transaction.atomic():
        task.lock()
        if subtask.baselines.filter(recipe=recipe, state__in=Baseline.ACTIVE).exists():
            raise NotAllowed("This baseline is already being trained.")
        baseline = task.baselines.create(subtask=subtask, recipe=recipe, language=language, command=command)
        BASELINE.enqueue([baseline.pk], task.pk)
        task.log(actor, subtask.qualify(f"Started to train the {baseline}"))
    return baseline


def _command(train: Dataset, recipe: str, language: str) -> str:
    words = [
        "nerbaselines",
        "train",
        f"./{train.download_name}",
        "--model",
        "baseline.model",
        "--recipe",
        recipe,
    ]
    subtask = train.subtask
    words += _scheme_options(subtask) + (["--language", language] if language else [])
    words += [] if may_use_columns(subtask) else ["--columns", "none"]
    words += ["--encoding", train.encoding] if train.encoding else []
    for dataset in offered_datasets(train.task).filter(subtask=subtask, kind__in=OPTIONS):
        words += [OPTIONS[dataset.kind], f"./{dataset.download_name}"]
    return shlex.join(words)


def _scheme_options(subtask: Subtask) -> list[str]:
    stored = subtask.scheme_definition
    if "file" in stored:
        return ["--scheme", f"./{subtask.stem('scheme')}.toml"]
    return [
        "--scheme",
        stored["name"],
        *(["--classes", ",".join(stored["classes"])] if "classes" in stored else []),
    ]


@transaction.atomic
def cancel_baseline(baseline: Baseline, actor: User) -> None:
    BASELINE.cancel(baseline.pk)
    unfinished = Baseline.objects.filter(pk=baseline.pk, state__in=Baseline.ACTIVE, model="")
    if not unfinished.update(state=Baseline.State.CANCELLED, stage=""):
        raise NotAllowed("The training has already ended.")
    baseline.task.log(actor, baseline.subtask.qualify(f"Cancelled the {baseline}"))


def current_baselines(task: Task) -> list[Baseline]:
    """The newest trained model of each subtask and recipe."""
    trained = task.baselines.exclude(model="").reverse()
    return list({(each.subtask_id, each.recipe): each for each in trained}.values())


@transaction.atomic
def tag_again(task: Task, subtask: Subtask | None = None) -> None:
    """Give a new track, or a subtask's new gold, its runs from the baselines that are already trained."""
    for baseline in current_baselines(task):
        if subtask and baseline.subtask_id != subtask.pk:
            continue
        if (
            task.baselines.filter(pk=baseline.pk)
            .exclude(state__in=Baseline.ACTIVE)
            .update(state=Baseline.State.QUEUED, error="")
        ):
            BASELINE.enqueue([baseline.pk], task.pk)
