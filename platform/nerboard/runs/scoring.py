"""The job that scores a new run."""

import hashlib
import logging
import zlib
from dataclasses import replace
from typing import Any

import numpy as np

import nerscore
from nerboard import storage
from nerboard.competitions.models import Evaluation, Gold, Phase
from nerboard.competitions.readings import reread
from nerboard.jobs.attempts import Attempt, Superseded
from nerboard.jobs.kinds import JobKind
from nerboard.jobs.models import Job, Queue
from nerboard.jobs.work import mail
from nerboard.runs.models import Metrics, Run, Score, without_text

log = logging.getLogger(__name__)

Measured = tuple[Score, nerscore.Corpus | None]


class GoldChanged(Exception):
    """The subtask took a new gold version while the run was being scored."""


def measure(run: Run, gold: Gold) -> Measured:
    """An unsaved score, and the run as it was read, unless it was refused."""
    reread(gold)
    try:
        corpus = run.read(gold)
    except nerscore.Refusal as refusal:
        problems = problems_of(refusal)
        return Score(run=run, gold=gold, scorer_version=nerscore.SCORER_VERSION, problems=problems), None
    return score_of(run, gold, corpus), corpus


def score_of(run: Run, gold: Gold, corpus: nerscore.Corpus, arrays: str = "") -> Score:
    """`arrays` names the stored corpus, if it is stored already."""
    labelled = gold.corpus()
    result = nerscore.score(labelled, replace(corpus, text=labelled.text))
    metrics = result.to_json()["metrics"]
    return Score(
        run=run,
        gold=gold,
        scorer_version=nerscore.SCORER_VERSION,
        metrics=metrics,
        headline=_headline(metrics),
        signature=result.signature,
        warnings=[each for each in result.score_warnings if each not in gold.warnings],
        arrays=arrays or storage.store(run.task_id, without_text(result.run).to_bytes()),
    )


def problems_of(refusal: nerscore.Refusal) -> list[dict[str, Any]]:
    return [{"line": problem.line, "message": problem.message} for problem in refusal.problems]


def _headline(metrics: Metrics) -> Metrics:
    return {
        name: {key: value for key, value in figures.items() if not isinstance(value, dict)}
        for name, figures in metrics.items()
    }


def _hash_of_spans(corpus: nerscore.Corpus) -> str:
    spans = corpus.spans
    names = np.array([zlib.crc32(name.encode()) for name in corpus.classes], dtype=np.int64)
    table = np.array([spans.start, spans.end, spans.level, names[spans.label]], dtype=np.int64)
    return hashlib.sha256(table[:, np.lexsort(table)].tobytes()).hexdigest()


def _score_new_run(attempt: Attempt) -> None:
    runs = Run.objects.filter(pk=attempt.subject)
    runs.pending().update(status=Run.Status.RUNNING)
    while True:
        run = runs.select_related("phase__task").get()
        measured = [measure(run, gold) for gold in run.evaluation.golds_in_use]
        arrays = [score.arrays for score, _ in measured]
        try:
            with storage.discarding_on((GoldChanged, Superseded), *arrays), attempt.finishing():
                _store(run, measured)
        except GoldChanged:
            continue
        log.info("run %s is %s (job %s)", run.pk, run.status, attempt.job.pk)
        return


def _store(run: Run, measured: list[Measured]) -> None:
    scored_on = run.evaluation
    Phase.objects.lock(run.phase_id, [run.subtask_id])
    in_use = Evaluation.objects.values_list("gold", "next_gold").get(pk=scored_on.pk)
    if in_use != (scored_on.gold_id, scored_on.next_gold_id):
        raise GoldChanged
    aligned = [corpus for _, corpus in measured if corpus is not None]
    if aligned:
        Score.objects.bulk_create(score for score, _ in measured)
        run.status, run.warnings, run.layout = Run.Status.SCORED, list(aligned[0].warnings), aligned[0].layout
        run.predictions = _hash_of_spans(aligned[0])
    else:
        run.status, run.problems = Run.Status.REJECTED, measured[0][0].problems
        mail(run.team.addresses(), "run_rejected", run=run)
    run.save(update_fields=["status", "warnings", "layout", "predictions", "problems"])


def lock_run_of(job: Job) -> Run:
    """The run that a job is for, under its phase's lock, so that no publication overlooks the change."""
    run = Run.objects.get(pk=job.subject)
    Phase.objects.lock(run.phase_id, [run.subtask_id])
    return run


def _give_up(job: Job) -> None:
    run = lock_run_of(job)
    Run.objects.filter(pk=run.pk).update(status=Run.Status.FAILED)
    run.task.log(None, f"Scoring {run} failed: {job.error}")
    mail([*run.team.addresses(), *run.task.addresses()], "run_failed", run=run)


def _revive(job: Job) -> None:
    Run.objects.filter(pk=lock_run_of(job).pk).update(status=Run.Status.QUEUED)


SCORE = JobKind("score", Queue.SCORE, _score_new_run, _give_up, _revive)
