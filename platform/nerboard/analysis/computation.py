"""The jobs that fill an analysis: first all that is quick, then the significance tests."""

from collections.abc import Callable, Sequence
from functools import partial
from time import monotonic

from nerboard.analysis.job_kinds import declare_job
from nerboard.analysis.models import Analysis
from nerboard.jobs.attempts import Attempt, Superseded
from nerboard.jobs.models import Job, Queue
from nerboard.results.contents import training_corpus
from nerboard.runs.models import Score
from nerscore import FINDINGS, ComparisonInput, Corpus, find_significance, pack_runs

# The tests of a large board take several seconds, and must not hold up mail or rescoring for long.
GIVE_WAY_SECONDS = 3.0


class GiveWay(Exception):
    """Other work waits in the queue."""


def load_runs(score_ids: Sequence[int], attempt: Attempt) -> tuple[Corpus, Sequence[Corpus]]:
    """The gold and the runs of these scores of one board, which are all of one reading.

    An attempt that was superseded ends at its next look at a run, and so frees its memory for the new one.
    """
    scores = Score.objects.only("arrays").in_bulk(score_ids)
    gold, check = scores[score_ids[0]].gold_corpus(), partial(_end_if_superseded, attempt)

    def load(pk: int) -> Corpus:
        check()
        return scores[pk].corpus()

    return gold, pack_runs(gold, map(load, score_ids), before_each=check)


def _end_if_superseded(attempt: Attempt) -> None:
    if attempt.lost.is_set():
        raise Superseded


def _comparison_input(analysis: Analysis, attempt: Attempt) -> ComparisonInput:
    inputs = analysis.inputs
    gold, runs = load_runs(inputs["scores"], attempt)
    training = [training_corpus(name) for name in inputs["training"]]
    return ComparisonInput(gold, runs, inputs["metric"], inputs["ranked"], training)


def _find_the_quick(attempt: Attempt) -> None:
    rows = Analysis.objects.filter(pk=attempt.subject)
    all_inputs = [_comparison_input(analysis, attempt) for analysis in rows]  # none, if it was deleted
    found = {
        name: find(each)
        for each in all_inputs
        for name, find in FINDINGS.items()
        if find is not find_significance
    }
    with attempt.finishing():
        if found and rows.update(**found):
            TEST.enqueue([attempt.subject], attempt.job.task_id)


def _test_the_pairs(attempt: Attempt) -> None:
    rows = Analysis.objects.filter(pk=attempt.subject, significance__isnull=True)
    try:
        found = [
            find_significance(_comparison_input(analysis, attempt), after_block=_lookout(attempt))
            for analysis in rows
        ]
    except GiveWay:
        with attempt.finishing():
            TEST.enqueue([attempt.subject], attempt.job.task_id)
        return
    with attempt.finishing():
        for each in found:
            rows.update(significance=each)


def _lookout(attempt: Attempt) -> Callable[[], None]:
    next_look = monotonic() + GIVE_WAY_SECONDS

    def look() -> None:
        nonlocal next_look
        _end_if_superseded(attempt)
        if monotonic() >= next_look:
            next_look = monotonic() + GIVE_WAY_SECONDS
            waiting = Job.objects.filter(queue=Queue.BULK, state=Job.State.WAITING, attempts=0)
            if waiting.exclude(kind=TEST.name).exists():
                raise GiveWay

    return look


ANALYSE = declare_job("analysis", _find_the_quick, Analysis)
TEST = declare_job("significance", _test_the_pairs, Analysis)
