"""Moves a board to a new gold or scorer version: rescore every run, then switch at once."""

from collections.abc import Iterable
from dataclasses import replace

from django.db import transaction
from django.db.models import Q, QuerySet

import nerscore
from nerboard import storage
from nerboard.accounts.models import User
from nerboard.competitions.golds import adding_previews, read_copies, same_columns, show_gold
from nerboard.competitions.leaks import Atomic
from nerboard.competitions.models import Evaluation, Gold, Phase
from nerboard.competitions.readings import outdated_files, reread
from nerboard.competitions.uploads import require_scheme, why_unranked
from nerboard.errors import NotAllowed
from nerboard.jobs.attempts import Attempt, Superseded
from nerboard.jobs.kinds import JobKind, chore
from nerboard.jobs.models import Job, Queue
from nerboard.jobs.work import mail
from nerboard.runs.models import Run, Score
from nerboard.runs.scoring import lock_run_of, measure, score_of

NOT_RESCORED = [{"line": None, "message": "The site failed to rescore this run. An organizer can try again."}]
SHIFTED = "the text of document {!r} was corrected, so the offsets of this run no longer mark the same words"


def evaluations_to_fix_too(fix: Gold) -> list[Evaluation]:
    """The subtask's other phases with the file that this corrects. Another text replaces only its own."""
    if (gold := fix.evaluation.newest_gold) is None:
        return []
    same_file = fix.same_text.filter(subtask=fix.subtask, sha256=gold.sha256)
    using = Q(next_gold__in=same_file) | Q(next_gold=None, gold__in=same_file)
    return list(fix.subtask.evaluations.filter(using).select_related("phase").order_by("phase"))


def apply_gold(
    gold: Gold, actor: User | None, also: Iterable[Evaluation], atomic: Atomic = transaction.atomic
) -> None:
    """Put a preview to use in its own evaluation and, as a copy, in the others: in all or in none."""
    require_preview(gold, gold.evaluation)
    if reason := why_unranked(gold.corpus(), gold.evaluation.subtask.ranking_metric):
        raise NotAllowed(reason)
    current = gold.evaluation.gold  # its test file may have been changed since the upload
    columns = same_columns(current, gold.corpus()) if current else gold.text_columns
    with adding_previews(gold.task, read_copies(gold, also), actor, atomic) as copies:
        Gold.objects.filter(pk=gold.pk).update(text_columns=columns)
        for version in [gold, *copies]:
            move_to(version, actor)


@transaction.atomic
def move_to(preview: Gold, actor: User | None) -> None:
    """Rescore the runs on this version. Its board switches when that is done, or now if it had no gold."""
    evaluation = preview.evaluation.locked()
    require_preview(preview, evaluation)
    preview.task.log(actor, f"Applied {preview.title}")
    if evaluation.gold is None:
        show_gold(evaluation, preview)
        return
    evaluation.next_gold = preview
    evaluation.save(update_fields=["next_gold"])
    _catch_up(evaluation)


def require_preview(gold: Gold, evaluation: Evaluation) -> None:
    newest = evaluation.newest_gold
    if newest and gold.version <= newest.version:
        raise NotAllowed(f"{evaluation} already uses {newest}. To go back, upload the earlier file again.")
    require_scheme(evaluation.subtask, gold.scheme)


def runs_to_rescore(evaluation: Evaluation) -> QuerySet[Run]:
    done = _target_scores(evaluation).values("run")
    return evaluation.runs.filter(status=Run.Status.SCORED).exclude(pk__in=done)


def flagged_runs(evaluations: Iterable[Evaluation]) -> QuerySet[Run]:
    """Runs that would count, but have no score on their live board's gold."""
    return Run.objects.standing().filter(pk__in=Score.objects.flags(evaluations).values("run")).order_by("pk")


def has_rescoring_jobs(phase: Phase) -> bool:
    """Whether a run waits to be rescored. One that is tried again does so after its board has switched."""
    return _unfinished_jobs().filter(subject__in=phase.runs.values("pk")).exists()


def _unfinished_jobs() -> QuerySet[Job]:
    return Job.objects.filter(kind=RESCORE.name).exclude(state=Job.State.FAILED)


def _target_scores(evaluation: Evaluation) -> QuerySet[Score]:
    gold_id = evaluation.next_gold_id or evaluation.gold_id or 0
    return Score.objects.filter(gold_id=gold_id, scorer_version=nerscore.SCORER_VERSION)


def _catch_up(evaluation: Evaluation) -> None:
    """Queue what the locked evaluation still lacks or, if that is nothing, switch its board."""
    missing, task = runs_to_rescore(evaluation), evaluation.phase.task
    if missing.exists():
        queued = _unfinished_jobs().values("subject")
        RESCORE.enqueue(missing.exclude(pk__in=queued).values_list("pk", flat=True), task.pk)
    elif evaluation.is_rescoring and _may_switch(evaluation) and (gold := evaluation.newest_gold):
        aligned = Score.objects.at([evaluation]).filter(headline__isnull=False)
        was_aligned = set(aligned.values_list("run", flat=True))
        show_gold(evaluation, gold)
        flagged = flagged_runs([evaluation]).select_related("team")
        for team in {run.team for run in flagged if run.pk in was_aligned}:
            mail(team.addresses(), "runs_flagged", evaluation=evaluation, team=team)
        task.log(None, f"The board of {evaluation} now uses {gold} and scorer {evaluation.scorer_version}")


def _may_switch(evaluation: Evaluation) -> bool:
    # A queued run is first scored on both versions, or a change of text would reject it, not flag it.
    return not evaluation.runs.pending().exists() and not outdated_files(evaluation.phase.task)


@chore
def switch_rescored_boards() -> None:
    behind = Q(next_gold__isnull=False) | ~Q(scorer_version__in=["", nerscore.SCORER_VERSION])
    for evaluation in Evaluation.objects.filter(behind):
        with transaction.atomic():
            _catch_up(evaluation.locked())


def _rescore(attempt: Attempt) -> None:
    run = Run.objects.select_related("phase__task").get(pk=attempt.subject)
    gold = run.evaluation.newest_gold
    assert gold is not None
    reread(gold)
    readings = list(run.scores.exclude(arrays="").select_related("gold").defer("metrics").order_by("-pk"))
    if earlier := next((each for each in readings if _is_read_alike(each, gold)), None):
        score = _score_reading(earlier, gold)
    else:
        score, corpus = measure(run, gold)
        if score.problems and (earlier := next((each for each in readings if _fits(each, gold)), None)):
            score = _score_as_accepted(earlier, gold, score.problems[0]["message"])
        elif corpus and readings and (document := _shifted_document(readings[-1], corpus)):
            storage.discard(score.arrays)
            problems = [{"line": None, "message": SHIFTED.format(document)}]
            score = Score(run=run, gold=gold, scorer_version=nerscore.SCORER_VERSION, problems=problems)
    is_shared = score.arrays in [each.arrays for each in readings]
    with storage.discarding_on(Superseded, "" if is_shared else score.arrays), attempt.finishing():
        Phase.objects.lock(run.phase_id, [run.subtask_id])
        Score.objects.bulk_create([score], ignore_conflicts=True)


def _reading_rules(scheme: nerscore.Scheme) -> tuple[object, ...]:
    """What reading a run depends on. Metrics are no part of it."""
    return scheme.structure, scheme.column, scheme.classes, scheme.other_classes


def _is_read_alike(earlier: Score, gold: Gold) -> bool:
    """Whether reading the run again would change nothing, as after a change of labels or metrics alone."""
    old = earlier.gold
    return (
        earlier.scorer_version == nerscore.SCORER_VERSION
        and _reading_rules(old.scheme) == _reading_rules(gold.scheme)
        and old.corpus().classes == gold.corpus().classes
        and old.text_file() == gold.text_file()
    )


def _fits(earlier: Score, gold: Gold) -> bool:
    """Whether the run was accepted for this very text, under the same rules."""
    old, new = earlier.gold_corpus(), gold.corpus()
    return (
        _reading_rules(earlier.gold.scheme) == _reading_rules(gold.scheme)
        and old.text.characters == new.text.characters
        and (old.text.document_ids == new.text.document_ids or not new.text.is_raw)
        and old.sentences() == new.sentences()
    )


def _shifted_document(first: Score, run: nerscore.Corpus) -> str | None:
    """The id of a raw document that has another length by now, so that the run's offsets mark other words.

    Reading cannot tell, if the run has neither its text nor quotes.
    """
    old_text = first.gold_corpus().text
    if not (old_text.is_raw and run.text.is_raw):
        return None
    old, new = old_text.documents(), run.text.documents()
    old_starts = dict(zip(old, old_text.document_marks.tolist(), strict=True))
    as_sent = {span[:2] for span in first.corpus().spans}  # a run of tokens is placed anew, and moves along
    for start, end, *_ in run.spans:
        document = run.text.document_of(start)
        name, offset = run.text.document_ids[document], int(run.text.document_marks[document])
        marked = slice(start - offset, end - offset)
        if name in old and len(old[name]) != len(new[name]) and old[name][marked] != new[name][marked]:
            shift = old_starts[name] - offset
            if (start + shift, end + shift) in as_sent:
                return name
    return None


def _score_reading(earlier: Score, gold: Gold) -> Score:
    """The run as it was read before. Stored arrays hold their scheme, so only the same one shares them."""
    run, scheme = earlier.corpus(), gold.corpus().scheme
    return score_of(
        earlier.run, gold, replace(run, scheme=scheme), earlier.arrays if run.scheme == scheme else ""
    )


def _score_as_accepted(earlier: Score, gold: Gold, problem: str) -> Score:
    """A stricter scorer or another class list must not cost a team a run that it can no longer send again."""
    score = _score_reading(earlier, gold)
    score.warnings.append(
        f"the run is scored as it was first read, though it would now be refused: {problem}"
    )
    return score


def _flag(job: Job) -> None:
    """One run that cannot be rescored is flagged, so that it does not hold back the whole board."""
    run = lock_run_of(job)
    gold = run.evaluation.newest_gold
    run.scores.get_or_create(
        gold=gold, scorer_version=nerscore.SCORER_VERSION, defaults={"problems": NOT_RESCORED}
    )
    run.task.log(None, f"Rescoring {run} failed: {job.error}")
    mail(run.task.addresses(), "run_failed", run=run)


def _unflag(job: Job) -> None:
    run = lock_run_of(job)
    _target_scores(run.evaluation).filter(run=run, headline__isnull=True).delete()


RESCORE = JobKind("rescore", Queue.BULK, _rescore, _flag, _unflag)
