"""The job that trains a baseline, tags its subtask's text in each phase and submits the runs."""

import hashlib
import json
import select
import subprocess
from pathlib import Path

from django.db.models import Q

from nerbaselines import BaselineError
from nerboard import storage
from nerboard.children import kill_child, start_child
from nerboard.competitions.datasets import offered_datasets
from nerboard.competitions.models import Dataset, Gold, Subtask, Team
from nerboard.competitions.readings import outdated_files, reread
from nerboard.competitions.teams import house_team
from nerboard.competitions.uploads import Incoming
from nerboard.jobs.attempts import Attempt, Superseded
from nerboard.jobs.kinds import JobKind
from nerboard.jobs.models import Job, Queue
from nerboard.jobs.scratch import scratch_folder
from nerboard.runs.submission import accept_run
from nerboard.training.models import Baseline


def _train_and_submit(attempt: Attempt) -> None:
    active = Baseline.objects.filter(pk=attempt.subject, state__in=Baseline.ACTIVE)
    baseline = Baseline.objects.get(pk=attempt.subject)
    active.update(state=Baseline.State.WORKING, percent=0, stage="starting")
    for file in outdated_files(baseline.task):
        reread(file)
    golds = _golds_to_tag(baseline.subtask)
    with scratch_folder(attempt.job) as folder:
        try:
            _fill_folder(folder, baseline, golds)
            _watch_child(folder, attempt)
        except BaselineError as refusal:
            with attempt.finishing():
                active.update(state=Baseline.State.FAILED, error=str(refusal))
            return
        runs = {gold: (folder / f"{gold.pk}.run").read_bytes() for gold in golds}
        model = baseline.model or storage.store(baseline.task_id, (folder / "model").read_bytes())
    # From here on it is too late to cancel, and a repeat of the job only submits what is missing.
    if not attempt.held().exists() or not active.update(model=model, percent=100, stage="submitting"):
        raise Superseded
    _submit(baseline, runs)
    with attempt.finishing():
        if _golds_to_tag(baseline.subtask) == golds:
            active.update(state=Baseline.State.DONE, stage="")
        else:
            BASELINE.enqueue([baseline.pk], baseline.task_id)


def _golds_to_tag(subtask: Subtask) -> list[Gold]:
    evaluations = subtask.evaluations.select_related("gold", "next_gold").order_by("phase")
    return [gold for each in evaluations if (gold := each.newest_gold)]


def _datasets_to_use(subtask: Subtask) -> list[Dataset]:
    return list(
        subtask.datasets.filter(Q(kind=Dataset.Kind.TRAIN) | Q(pk__in=offered_datasets(subtask.task)))
    )


def may_use_columns(subtask: Subtask) -> bool:
    """Whether the labelled data and each text that teams get have the same number of further columns."""
    labelled = [each.corpus() for each in _datasets_to_use(subtask) if each.kind in Dataset.LABELLED]
    texts = [gold.text() for gold in _golds_to_tag(subtask)]
    return len({len(corpus.columns) for corpus in [*labelled, *texts]}) == 1


def _fill_folder(folder: Path, baseline: Baseline, golds: list[Gold]) -> None:
    for gold in golds:
        (folder / f"{gold.pk}.text").write_bytes(gold.text().to_bytes())
    if baseline.model:
        (folder / "model").write_bytes(storage.load(baseline.model))
        return
    datasets = _datasets_to_use(baseline.subtask)
    labelled = [dataset for dataset in datasets if dataset.kind in Dataset.LABELLED]
    if not any(dataset.kind == Dataset.Kind.TRAIN for dataset in labelled):
        raise BaselineError("The training data was removed before the training began.")
    for dataset in labelled:
        (folder / dataset.kind).write_bytes(dataset.corpus().to_bytes())
    for number, dataset in enumerate(each for each in datasets if each.kind == Dataset.Kind.GAZETTEER):
        file = folder / "gazetteers" / f"{number:04}" / Path(dataset.file_name).name
        file.parent.mkdir(parents=True)
        file.write_bytes(dataset.content())
    options: dict[str, object] = {
        "recipe": baseline.recipe,
        "language": baseline.language or None,
        "columns": None if may_use_columns(baseline.subtask) else [],
    }
    (folder / "options").write_text(json.dumps(options))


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
            progress = {"percent": min(99, int(100 * message["share"])), "stage": message["stage"][:120]}
            if progress != shown:
                working.update(**(shown := progress))
        raise Superseded
    finally:
        kill_child(child)


def _submit(baseline: Baseline, runs: dict[Gold, bytes]) -> None:
    team = house_team(baseline.task, Team.Kind.BASELINE, str(baseline))
    for gold, content in runs.items():
        for track in baseline.task.tracks.all():
            last = team.runs.filter(phase=gold.phase, subtask=gold.subtask_id, track=track).first()
            if last is None or last.sha256 != hashlib.sha256(content).hexdigest():
                incoming = Incoming(f"baseline-{baseline.recipe}.txt", content)
                accept_run(incoming, team, gold.evaluation, track, by_organizers=True)


def _give_up(job: Job) -> None:
    error = (
        f"The training crashed {job.failures} times ({job.error}). The server may be short of memory or disk."
    )
    Baseline.objects.filter(pk=job.subject).update(state=Baseline.State.FAILED, error=error)


def _revive(job: Job) -> None:
    Baseline.objects.filter(pk=job.subject).update(state=Baseline.State.QUEUED, error="")


BASELINE = JobKind("baseline", Queue.TRAIN, _train_and_submit, _give_up, _revive)
