"""Paper kits, for organizers. Drawing the figures takes seconds, so a job does it."""

from dataclasses import asdict

from django.db import transaction
from django.db.models import QuerySet

from nerboard.analysis.comparisons import comparison_of
from nerboard.analysis.current import AnalysisState, digest
from nerboard.analysis.job_kinds import declare_job
from nerboard.analysis.models import Kit
from nerboard.analysis.overall import OverallChapter, overall_chapter
from nerboard.competitions.access import Viewer
from nerboard.jobs.attempts import Attempt
from nerboard.results.boards import Board, board_of
from nerscore import Comparison, paper_kit
from nerscore.comparison.sections import USUAL_SECTIONS


def current_kit(board: Board) -> QuerySet[Kit]:
    """The kit that shows the board as it is now, if there is one."""
    comparison, state = comparison_of(board, USUAL_SECTIONS)
    return _kits(board, state).filter(fingerprint=_fingerprint(comparison, overall_chapter(board)))


def kit_state(board: Board, state: AnalysisState) -> str:
    """One of "making", "ready" and "failed", or nothing if there is no current kit."""
    # Telling whether a kit is current takes the whole comparison, so first see if there is one at all.
    if not _kits(board, state).exists() or not (kit := current_kit(board)).exists():
        return ""
    if kit.filter(failed=True).exists():
        return "failed"
    return "making" if kit.filter(content=None).exists() else "ready"


def order_kit(board: Board) -> None:
    """Queue the board's kit, unless the analysis is incomplete or the kit is there or on its way."""
    comparison, state = comparison_of(board, USUAL_SECTIONS)
    overall = overall_chapter(board)
    if not state.is_complete or not overall.is_complete:
        return
    fingerprint = _fingerprint(comparison, overall)
    place = {"analysis_id": state.analysis_id, "revision": board.revision_name}
    with transaction.atomic():
        _kits(board, state).exclude(fingerprint=fingerprint, failed=False).delete()
        kit, is_new = Kit.objects.get_or_create(**place, defaults={"fingerprint": fingerprint})
        if is_new:
            MAKE_KIT.enqueue([kit.pk], board.task.pk)


def _kits(board: Board, state: AnalysisState) -> QuerySet[Kit]:
    return Kit.objects.filter(analysis=state.analysis_id or 0, revision=board.revision_name)


def _fingerprint(comparison: Comparison, overall: OverallChapter) -> str:
    # The analysis stands for the findings and the scores.
    systems = [
        (s.name, s.attempts, s.description and asdict(s.description), s.metrics if s.run is None else s.run)
        for s in comparison.systems
    ]
    return digest([comparison.title, comparison.sources, comparison.splits, systems, overall.content])


def _make(attempt: Attempt) -> None:
    rows = Kit.objects.filter(pk=attempt.subject)
    fields = {}
    if kit := rows.select_related("analysis__phase__task", "analysis__track", "analysis__gold").first():
        analysis = kit.analysis
        access = Viewer(analysis.phase.task, organizes=True).access_to(analysis.phase)
        board = board_of(access, analysis.gold.subtask_id, analysis.track, revision=kit.revision)
        comparison, state = comparison_of(board, USUAL_SECTIONS)
        overall = overall_chapter(board)
        if state.analysis_id == kit.analysis_id and not state.missing and overall.is_complete:
            fields = {
                "content": paper_kit(overall.before(comparison)),
                "fingerprint": _fingerprint(comparison, overall),
            }
    with attempt.finishing():
        if fields:
            rows.update(**fields)
        else:
            rows.delete()  # the board has moved on


MAKE_KIT = declare_job("paper kit", _make, Kit)
