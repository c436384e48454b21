"""Moves a phase to a new gold or scorer version: rescore every run, then switch the board at once."""

from django.db import transaction
from django.db.models import Q, QuerySet

import nerscore
from nerboard import storage
from nerboard.accounts.models import User
from nerboard.competitions.golds import copy_gold, show_gold
from nerboard.competitions.models import Gold, Phase
from nerboard.competitions.rereading import outdated_files, reread
from nerboard.errors import NotAllowed
from nerboard.jobs.attempts import Attempt, Superseded
from nerboard.jobs.kinds import JobKind, chore
from nerboard.jobs.models import Job, Queue
from nerboard.jobs.work import mail
from nerboard.runs.models import Run, Score
from nerboard.runs.scoring import measure, score_of

NOT_RESCORED = [{"line": None, "message": "The site failed to rescore this run. An organizer can try again."}]


def phases_to_fix_too(fix: Gold) -> list[Phase]:
    """Those with the file that this one corrects. Another text replaces a gold only in its own phase."""
    phase = fix.phase
    if phase.gold is None:
        return []
    same_file = phase.task.phases.filter(gold__sha256=phase.gold.sha256, gold__same_text=fix)
    return list(same_file.exclude(pk=phase.pk))


def apply_gold(gold: Gold, actor: User | None, also: list[Phase]) -> None:
    _require_preview(gold, gold.phase)
    for version in [gold, *(copy_gold(gold, phase, actor) for phase in also)]:
        with transaction.atomic():
            phase = Phase.objects.locked(version.phase_id)
            _require_preview(version, phase)
            phase.next_gold = version
            phase.save(update_fields=["next_gold"])
            phase.task.log(actor, f"Applied {version} of {phase}")
            _catch_up(phase)


def _require_preview(gold: Gold, phase: Phase) -> None:
    newest = phase.newest_gold
    if newest and gold.version <= newest.version:
        raise NotAllowed(f"{phase} already uses {newest}. To go back, upload the earlier file again.")


def is_rescoring(phase: Phase) -> bool:
    return phase.next_gold_id is not None or phase.scorer_version not in ("", nerscore.SCORER_VERSION)


def runs_to_rescore(phase: Phase) -> QuerySet[Run]:
    done = _target_scores(phase).values("run")
    return phase.runs.filter(status=Run.Status.SCORED).exclude(pk__in=done)


def flagged_runs(phase: Phase) -> QuerySet[Run]:
    """Runs that would count, but have no score on the live board's gold."""
    return Run.objects.standing().filter(pk__in=Score.objects.flags(phase).values("run")).order_by("pk")


def _target_scores(phase: Phase) -> QuerySet[Score]:
    gold_id = phase.next_gold_id or phase.gold_id or 0
    return Score.objects.filter(gold_id=gold_id, scorer_version=nerscore.SCORER_VERSION)


def _catch_up(phase: Phase) -> None:
    """Queue what the locked phase still lacks or, if that is nothing, switch its board."""
    missing = runs_to_rescore(phase)
    if missing.exists():
        queued = Job.objects.filter(kind=RESCORE.name).exclude(state=Job.State.FAILED).values("subject")
        RESCORE.enqueue(missing.exclude(pk__in=queued).values_list("pk", flat=True), phase.task_id)
    elif is_rescoring(phase) and _may_switch(phase) and (gold := phase.newest_gold):
        was_aligned = set(
            Score.objects.filter(gold=phase.gold, headline__isnull=False).values_list("run", flat=True)
        )
        show_gold(phase, gold)
        for team in {run.team for run in flagged_runs(phase).select_related("team") if run.pk in was_aligned}:
            mail(team.addresses(), "runs_flagged", phase=phase, team=team)
        phase.task.log(None, f"The board of {phase} now uses {gold} and scorer {phase.scorer_version}")


def _may_switch(phase: Phase) -> bool:
    # A queued run is first scored on both versions, or a change of text would reject it, not flag it.
    return not phase.runs.pending().exists() and not outdated_files(phase.task)


@chore
def switch_rescored_boards() -> None:
    behind = Q(next_gold__isnull=False) | ~Q(scorer_version__in=["", nerscore.SCORER_VERSION])
    for phase_id in Phase.objects.filter(behind).values_list("pk", flat=True):
        with transaction.atomic():
            _catch_up(Phase.objects.locked(phase_id))


def _rescore(attempt: Attempt) -> None:
    run = Run.objects.select_related("phase__gold", "phase__next_gold").get(pk=attempt.subject)
    gold = run.phase.newest_gold
    assert gold is not None
    reread(gold)
    readings = (
        run.scores.filter(scorer_version=nerscore.SCORER_VERSION).exclude(arrays="").select_related("gold")
    )
    # A fix of labels alone leaves the run's reading as it was.
    same_text = (each for each in readings.defer("metrics") if each.gold.text_file() == gold.text_file())
    if earlier := next(same_text, None):
        score = score_of(run, gold, earlier.corpus(), earlier.arrays)
    else:
        score, _ = measure(run, gold)
    with storage.discarding_on(Superseded, "" if earlier else score.arrays), attempt.finishing():
        Phase.objects.locked(run.phase_id)
        Score.objects.bulk_create([score], ignore_conflicts=True)


def _flag(job: Job) -> None:
    """One run that cannot be rescored is flagged, so that it does not hold back the whole board."""
    run = Run.objects.get(pk=job.subject)
    gold = run.phase.newest_gold
    run.scores.get_or_create(
        gold=gold, scorer_version=nerscore.SCORER_VERSION, defaults={"problems": NOT_RESCORED}
    )
    run.task.log(None, f"Rescoring {run} failed: {job.error}")
    mail(run.task.addresses(), "run_failed", run=run)


def _unflag(job: Job) -> None:
    run = Run.objects.get(pk=job.subject)
    _target_scores(run.phase).filter(run=run, headline__isnull=True).delete()


RESCORE = JobKind("rescore", Queue.BULK, _rescore, _flag, _unflag)
