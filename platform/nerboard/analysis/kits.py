"""Paper kits, for organizers. Drawing the figures takes seconds, so a job does it."""

from dataclasses import asdict

from django.db import transaction
from django.db.models import QuerySet

from nerboard.analysis.current import Current, digest
from nerboard.analysis.models import Kit
from nerboard.analysis.studies import study_of
from nerboard.competitions.access import Viewer
from nerboard.jobs.attempts import Attempt
from nerboard.jobs.kinds import JobKind
from nerboard.jobs.models import Job, Queue
from nerboard.results.boards import Board, board_of
from nerscore.comparison.paper_kit import paper_kit
from nerscore.comparison.sections import USUAL_SECTIONS
from nerscore.comparison.study import Study


def current_kit(board: Board, study: Study, state: Current) -> QuerySet[Kit]:
    """At most one: the kit that shows just what this study does."""
    return _kits(board, state).filter(fingerprint=_fingerprint(study))


@transaction.atomic
def order_kit(board: Board, study: Study, state: Current) -> None:
    fingerprint = _fingerprint(study)
    _kits(board, state).exclude(fingerprint=fingerprint, failed=False).delete()
    place = {"analysis_id": state.analysis_id, "revision": board.revision_name}
    kit, is_new = Kit.objects.get_or_create(**place, defaults={"fingerprint": fingerprint})
    if is_new:
        MAKE_KIT.enqueue([kit.pk], board.task.pk)


def _kits(board: Board, state: Current) -> QuerySet[Kit]:
    return Kit.objects.filter(analysis=state.analysis_id or 0, revision=board.revision_name)


def _fingerprint(study: Study) -> str:
    # The analysis stands for the findings and the scores.
    systems = [
        (s.name, s.attempts, s.description and asdict(s.description), s.metrics if s.run is None else s.run)
        for s in study.systems
    ]
    return digest([study.title, study.sources, study.splits, systems])


def _make(attempt: Attempt) -> None:
    rows = Kit.objects.filter(pk=attempt.subject)
    fields = {}
    if kit := rows.select_related("analysis__phase__task", "analysis__track").first():
        phase = kit.analysis.phase
        board = board_of(
            Viewer(phase.task, organizes=True).sight(phase), kit.analysis.track, revision=kit.revision
        )
        study, state = study_of(board, USUAL_SECTIONS)
        if state.analysis_id == kit.analysis_id and not state.missing:
            fields = {"content": paper_kit(study), "fingerprint": _fingerprint(study)}
    with attempt.finishing():
        if fields:
            rows.update(**fields)
        else:
            rows.delete()  # the board has moved on


def _give_up(job: Job) -> None:
    Kit.objects.filter(pk=job.subject).update(failed=True)


def _revive(job: Job) -> None:
    Kit.objects.filter(pk=job.subject).update(failed=False)


MAKE_KIT = JobKind("paper kit", Queue.BULK, _make, _give_up, _revive)
