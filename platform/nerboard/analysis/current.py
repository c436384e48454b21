"""Finding a board's analysis. It is looked up by all that it depends on, so a stale one is never found."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from nerboard.analysis.computation import ANALYSE, TEST
from nerboard.analysis.models import Analysis
from nerboard.results.boards import Board
from nerboard.results.entries import Role, rank_entries
from nerscore import FINDINGS_VERSION, Finding


@dataclass(frozen=True)
class AnalysisState:
    """The findings that were asked for: those that are `ready`, and the names of the `missing`."""

    score_ids: list[int]
    ready: dict[str, Finding]
    missing: list[str]
    analysis_id: int | None = None
    failed: bool = False

    @property
    def is_complete(self) -> bool:
        return bool(self.score_ids) and not self.missing

    @property
    def progress(self) -> str:
        """Changes as the jobs get on, and is empty once there is nothing more to wait for."""
        return "" if self.failed else " ".join(self.missing)


def inputs_of(board: Board) -> dict[str, Any]:
    # In the ranking's order, which anyone who sees the analysis knows. The order of arrival may be a secret.
    entries = [entry for _, entry in rank_entries(board.entries, board.ranking_metric) if entry.score_id]
    return {
        "version": FINDINGS_VERSION,
        "metric": board.ranking_metric,
        # A score is of one run, one gold version and one scorer version.
        "scores": [entry.score_id for entry in entries],
        "ranked": [position for position, entry in enumerate(entries) if entry.role == Role.PARTICIPANT],
        "training": board.contents.training,
    }


def find_analysis(board: Board, findings: Iterable[str] = (), *, queue: bool = True) -> AnalysisState:
    """These findings, as far as they are ready. If the board has runs and no analysis, one is queued."""
    inputs, names = inputs_of(board), list(findings)
    if not inputs["scores"]:
        return AnalysisState([], {}, [])
    fingerprint = digest(inputs)
    rows = Analysis.objects.filter(phase=board.phase, track=board.track, fingerprint=fingerprint)
    row = rows.values("pk", "failed", "published", *names).first()
    if row is None:
        return AnalysisState(
            inputs["scores"], {}, names, _queue(board, inputs, fingerprint) if queue else None
        )
    if board.revision and not row["published"]:
        rows.update(published=True)
    ready = {name: row[name] for name in names if row[name] is not None}
    return AnalysisState(
        inputs["scores"], ready, [name for name in names if name not in ready], row["pk"], row["failed"]
    )


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


@transaction.atomic
def _queue(board: Board, inputs: dict[str, Any], fingerprint: str) -> int:
    fields = {"inputs": inputs, "gold": board.gold, "published": board.revision is not None}
    place = {"phase": board.phase, "track": board.track}
    analysis, is_new = Analysis.objects.get_or_create(**place, fingerprint=fingerprint, defaults=fields)
    if not is_new:
        return analysis.pk
    ANALYSE.enqueue([analysis.pk], board.task.pk)
    others = (
        Analysis.objects.filter(**place, gold__subtask=board.subtask)
        .exclude(pk=analysis.pk)
        .only("published", "inputs")
    )
    for old in others:
        if old.inputs["version"] != inputs["version"] or not (old.published or board.revision):
            ANALYSE.cancel(old.pk)
            TEST.cancel(old.pk)
            old.delete()
    return analysis.pk
