"""The job that trains a baseline, tags its subtask's text in each phase and submits the runs."""

import hashlib
import json
import select
import subprocess
from pathlib import Path

from django.db import transaction

import nerscore
from nerbaselines import BaselineError
from nerboard import storage
from nerboard.children import kill_child, start_child
from nerboard.competitions.models import Dataset, Gold, Subtask, Team
from nerboard.competitions.readings import outdated_files, reread
from nerboard.competitions.teams import house_team
from nerboard.competitions.uploads import Incoming
from nerboard.jobs.attempts import Attempt, Superseded
from nerboard.jobs.kinds import JobKind
from nerboard.jobs.models import Job, Queue
from nerboard.jobs.scratch import scratch_folder
from nerboard.runs.submission import accept_run
from nerboard.training.folders import lasting_folder
from nerboard.training.inputs import Inputs, classes_to_keep, inputs_of
from nerboard.training.models import Baseline

LONGEST_RUN_NAME, LONGEST_STAGE = 80, 120


def _train_and_submit(attempt: Attempt) -> None:
    active = Baseline.objects.filter(pk=attempt.subject, state__in=Baseline.ACTIVE)
    baseline = Baseline.objects.get(pk=attempt.subject)
    active.update(state=Baseline.State.WORKING, percent=0, stage="Starting")
    for file in outdated_files(baseline.task):
        reread(file)
    golds = _golds_to_tag(baseline.subtask)
    with scratch_folder(attempt.job) as folder:
        try:
            model_file = _fill_folder(folder, baseline, golds)
            _watch_child(folder, attempt)
        except BaselineError as refusal:
            with attempt.finishing():
                active.update(state=Baseline.State.FAILED, error=str(refusal))
            return
        runs = {gold: (folder / f"{gold.pk}.run").read_bytes() for gold in golds}
        model = baseline.model or storage.store(baseline.task_id, model_file.read_bytes())
    # From here on it is too late to cancel, and a repeat of the job only submits what is missing.
    with storage.discarding_on(Superseded, "" if baseline.model else model):
        if not attempt.held().exists() or not active.update(model=model, percent=100, stage="Submitting"):
            raise Superseded
    _retire_earlier(baseline)
    _submit(baseline, runs)
    with attempt.finishing():
        if _have_same_texts(_golds_to_tag(baseline.subtask), golds):
            active.update(state=Baseline.State.DONE, stage="")
        else:
            BASELINE.enqueue([baseline.pk], baseline.task_id)


def _golds_to_tag(subtask: Subtask) -> list[Gold]:
    evaluations = subtask.evaluations.select_related("gold", "next_gold").order_by("phase")
    return [gold for each in evaluations if (gold := each.newest_gold)]


def _have_same_texts(golds: list[Gold], others: list[Gold]) -> bool:
    return golds == others and [each.text_columns for each in golds] == [each.text_columns for each in others]


@transaction.atomic
def _retire_earlier(baseline: Baseline) -> None:
    """Delete the models that this one replaces, with their jobs, whose runs would displace its own."""
    earlier = baseline.subtask.baselines.filter(recipe=baseline.recipe, pk__lt=baseline.pk)
    Job.objects.filter(kind=BASELINE.name, subject__in=earlier.values("pk")).delete()
    models = list(earlier.values_list("model", flat=True))
    earlier.unfinished().update(state=Baseline.State.CANCELLED, stage="")
    earlier.filter(state__in=Baseline.ACTIVE).update(state=Baseline.State.DONE, stage="")
    earlier.update(model="")
    transaction.on_commit(lambda: storage.discard(*models))


def _fill_folder(folder: Path, baseline: Baseline, golds: list[Gold]) -> Path:
    """Where the model is, or where the child is to write it."""
    for gold in golds:
        (folder / f"{gold.pk}.text").write_bytes(gold.text().to_bytes())
    model_file, stored = folder / "model", baseline.model
    if not stored:
        inputs = inputs_of(baseline, golds)
        baseline.inputs, baseline.command = inputs.to_json(), inputs.command(baseline.file_name)
        baseline.only_classes = classes_to_keep(baseline, inputs.train)
        Baseline.objects.unfinished().filter(pk=baseline.pk).update(
            inputs=baseline.inputs, command=baseline.command, only_classes=baseline.only_classes
        )
        stored = _same_model(baseline)
    if stored:
        model_file.write_bytes(storage.load(stored))
    else:
        _write_files(folder, inputs)
        model_file = lasting_folder(baseline) / "model"
    job = {
        "model_file": str(model_file.absolute()),
        "inputs": baseline.inputs,
        "only_classes": baseline.only_classes,
    }
    (folder / "job.json").write_text(json.dumps(job))
    return model_file


def _same_model(baseline: Baseline) -> str:
    """The stored model of another baseline of the same click with the same inputs, such as its lender's."""
    together = baseline.task.baselines.filter(created_at=baseline.created_at).exclude(model="")
    return next((each.model for each in together if each.inputs == baseline.inputs), "")


def _write_files(folder: Path, inputs: Inputs) -> None:
    for number, dataset in enumerate([inputs.train, *inputs.further_files]):
        if dataset.kind in Dataset.LABELLED:
            (folder / dataset.kind).write_bytes(dataset.corpus().to_bytes())
        else:
            file = folder / "gazetteers" / f"{number:04}" / Path(dataset.file_name).name
            file.parent.mkdir(parents=True)
            file.write_bytes(dataset.content())


def _watch_child(folder: Path, attempt: Attempt) -> None:
    child = start_child(
        "nerboard.training.child", [str(folder)], {"TMPDIR": str(folder)}, stdout=subprocess.PIPE, bufsize=0
    )
    assert child.stdout is not None
    working = Baseline.objects.filter(pk=attempt.subject, state=Baseline.State.WORKING)
    shown = None
    try:
        while not attempt.lost.is_set():
            if not select.select([child.stdout], [], [], 0.5)[0]:
                continue
            if not (line := child.stdout.readline()):
                if child.wait():
                    raise ChildProcessError
                return
            message = json.loads(line)
            if "refusal" in message:
                raise BaselineError(message["refusal"])
            if "warnings" in message:
                working.update(warnings=message["warnings"])
                continue
            progress = {
                "percent": min(99, int(100 * message["share"])),
                "stage": message["stage"][:LONGEST_STAGE],
            }
            if progress != shown:
                working.update(**(shown := progress))
        raise Superseded
    finally:
        kill_child(child)


def _submit(baseline: Baseline, runs: dict[Gold, bytes]) -> None:
    team = house_team(baseline.task, Team.Kind.BASELINE, str(baseline))
    name = baseline.details[:LONGEST_RUN_NAME]
    for gold, content in runs.items():
        for track in baseline.task.tracks.all():
            last = team.runs.filter(phase=gold.phase, subtask=gold.subtask_id, track=track).first()
            if last is None or last.sha256 != hashlib.sha256(content).hexdigest():
                incoming = Incoming(f"baseline-{baseline.recipe}{nerscore.file_ending(gold.text())}", content)
                accept_run(incoming, team, gold.evaluation, track, name=name, by_organizers=True)


def _give_up(job: Job) -> None:
    error = (
        f"The training crashed {job.failures} times ({job.error}). The server may be short of memory or disk."
    )
    Baseline.objects.filter(pk=job.subject).update(state=Baseline.State.FAILED, error=error)


def _revive(job: Job) -> None:
    Baseline.objects.filter(pk=job.subject).update(state=Baseline.State.QUEUED, error="")


BASELINE = JobKind("baseline", Queue.TRAIN, _train_and_submit, _give_up, _revive)
