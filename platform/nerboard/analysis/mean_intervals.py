"""The intervals of overall boards by mean. They are looked up by all that they depend on, so never stale."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from nerboard.analysis.computation import load_runs
from nerboard.analysis.current import digest
from nerboard.analysis.job_kinds import declare_job
from nerboard.analysis.models import MeanIntervals
from nerboard.jobs.attempts import Attempt
from nerboard.results.overall_boards import OverallBoard
from nerboard.runs.models import Score
from nerscore import FINDINGS_VERSION, ComparisonInput, find_mean_intervals


@dataclass(frozen=True)
class BoardIntervals:
    """What a viewer is told of one board's intervals."""

    by_row: dict[int, list[float]] = field(default_factory=dict)
    """The two ends, by the position of the board's row."""
    unavailable: str = ""
    """Why there are none, and will be none."""
    is_awaited: bool = False


def current_intervals(boards: Sequence[OverallBoard], *, queue: bool = True) -> list[BoardIntervals]:
    """The intervals of each of these boards of one phase and track. What is missing is queued."""
    all_inputs = [_inputs_of(board) for board in boards]
    fingerprints = [digest(inputs) if inputs else "" for inputs in all_inputs]
    if not any(fingerprints):
        return [BoardIntervals() for _ in boards]
    rows = MeanIntervals.objects.filter(phase=boards[0].phase, track=boards[0].track)
    stored = {
        (row.overall, row.fingerprint): row
        for row in rows.filter(fingerprint__in=fingerprints).defer("inputs")
    }
    found = []
    for board, inputs, fingerprint in zip(boards, all_inputs, fingerprints, strict=True):
        row = stored.get((board.ranking.slug, fingerprint))
        if inputs and row is None and queue:
            _queue(board, inputs, fingerprint)
        if row and board.revision and not row.published:
            rows.filter(pk=row.pk).update(published=True)
        found.append(_as_told(board, row) if inputs else BoardIntervals())
    return found


def _rows_with_interval(board: OverallBoard) -> list[int]:
    """The positions of the rows that have a mean of runs. A paper's figures cannot be resampled."""
    return [i for i, row in enumerate(board.rows) if row.value is not None and all(row.score_ids)]


def _inputs_of(board: OverallBoard) -> dict[str, Any]:
    """All that the board's intervals depend on, or nothing if the viewer gets none."""
    if board.ranking.points or not board.access.can_view_analysis:
        return {}
    teams = [board.rows[position].score_ids for position in _rows_with_interval(board)]
    metrics = [column.metric for column in board.columns]
    # A score is of one run, one gold version and one scorer version.
    return {"version": FINDINGS_VERSION, "metrics": metrics, "scores": teams} if teams else {}


def _as_told(board: OverallBoard, row: MeanIntervals | None) -> BoardIntervals:
    if row and row.failed:
        return BoardIntervals(unavailable="The intervals could not be computed. An organizer can try again.")
    if row is None or row.finding is None:
        return BoardIntervals(is_awaited=True)
    pairs = zip(_rows_with_interval(board), row.finding["intervals"], strict=True)
    return BoardIntervals({position: ends for position, ends in pairs if ends}, row.finding["unavailable"])


@transaction.atomic
def _queue(board: OverallBoard, inputs: dict[str, Any], fingerprint: str) -> None:
    place = {"phase": board.phase, "track": board.track, "overall": board.ranking.slug}
    fields = {"inputs": inputs, "published": board.revision is not None}
    row, is_new = MeanIntervals.objects.get_or_create(**place, fingerprint=fingerprint, defaults=fields)
    if not is_new:
        return
    FIND_MEAN_INTERVALS.enqueue([row.pk], board.task.pk)
    if board.revision is None:
        for old in MeanIntervals.objects.filter(**place, published=False).exclude(pk=row.pk).only("pk"):
            FIND_MEAN_INTERVALS.cancel(old.pk)
            old.delete()


def _each_subtask(inputs: dict[str, Any], attempt: Attempt) -> Iterator[ComparisonInput]:
    """Each subtask's gold and runs, one at a time, so that only those are in memory."""
    for metric, score_ids in zip(inputs["metrics"], zip(*inputs["scores"], strict=True), strict=True):
        yield ComparisonInput(*load_runs(score_ids, attempt), metric)


def _find(attempt: Attempt) -> None:
    rows, finding = MeanIntervals.objects.filter(pk=attempt.subject), None
    for inputs in rows.values_list("inputs", flat=True):
        score_ids = [pk for team in inputs["scores"] for pk in team]
        if Score.objects.filter(pk__in=score_ids).count() == len(score_ids):
            finding = find_mean_intervals(_each_subtask(inputs, attempt))
    with attempt.finishing():
        if finding:
            rows.update(finding=finding)
        else:
            rows.delete()  # a subtask was deleted meanwhile


FIND_MEAN_INTERVALS = declare_job("mean intervals", _find, MeanIntervals)
