"""Who moved between two rankings: after a gold fix, or in the preview of a revision."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from nerboard.competitions.access import Sight
from nerboard.competitions.models import Gold, Phase, Track
from nerboard.results.boards import Board, Row, row_for, stored_entries
from nerboard.results.counting import remembered, standing_scores
from nerboard.results.entries import Entry, entries_of, figure_of, ranked
from nerboard.runs.models import Score


@dataclass(frozen=True)
class Move:
    """A row of the later ranking, or of the earlier one if the team has dropped out."""

    row: Row
    rank: int | None
    figure: float | None
    earlier_rank: int | None
    earlier_figure: float | None

    @property
    def places_up(self) -> int:
        return self.earlier_rank - self.rank if self.rank and self.earlier_rank else 0

    @property
    def places(self) -> int:
        return abs(self.places_up)

    @property
    def gain(self) -> float | None:
        return (
            None if self.figure is None or self.earlier_figure is None else self.figure - self.earlier_figure
        )


Ranking = tuple[Sequence[Entry], str]
"""Entries, and the metric that ranks them."""


def moves(sight: Sight, track: Track, earlier: Ranking, later: Ranking) -> list[Move]:
    before, after = _places(earlier, track), _places(later, track)
    found = []
    for key in [*after, *(key for key in before if key not in after)]:
        rank, figure, entry = after.get(key) or (None, None, before[key][2])
        earlier_rank, earlier_figure, _ = before.get(key) or (None, None, entry)
        found.append(Move(row_for(sight, rank, entry), rank, figure, earlier_rank, earlier_figure))
    return found


def _places(ranking: Ranking, track: Track) -> dict[int | str, tuple[int | None, float | None, Entry]]:
    entries, metric = ranking
    return {
        entry.team_id or entry.name: (rank, figure_of(entry.metrics, metric), entry)
        for rank, entry in ranked((entry for entry in entries if entry.track_id == track.pk), metric)
    }


def previous_gold(board: Board) -> Gold | None:
    if board.gold is None or board.gold.version == 1:
        return None
    return board.phase.golds.filter(version__lt=board.gold.version, shown_since__isnull=False).last()


def what_changed(board: Board) -> str:
    """What the board can be compared with, as a heading; nothing if there is no earlier state."""
    if not board.sight.board:
        return ""
    if board.revision:
        return f"Changes since revision {board.revision.number - 1}" if board.revision.number > 1 else ""
    return "Who moved when the gold was corrected" if previous_gold(board) else ""


def latest_moves(board: Board) -> list[Move]:
    """Only for a board that `what_changed` names."""
    phase, metric = board.phase, board.ranking_metric
    if board.revision:
        before = phase.revisions.get(number=board.revision.number - 1)
        return moves(
            board.sight, board.track, (stored_entries(before), before.ranking_metric), (board.entries, metric)
        )
    gold = previous_gold(board)
    assert gold is not None
    # Both rankings use the runs that existed before the fix, so every move is the fix's own doing.
    later = remembered(phase, _scored_on_both, gold.pk)
    if not later:
        return []  # another text, whose old scores may be another phase's secret
    versions = gold.scores.order_by("pk").values_list("scorer_version", flat=True)
    earlier = remembered(phase, standing_scores, gold.pk, versions.last())
    return moves(
        board.sight, board.track, (entries_of(phase, earlier), metric), (entries_of(phase, later), metric)
    )


def _scored_on_both(phase: Phase, old_gold_id: int) -> QuerySet[Score]:
    return standing_scores(phase).filter(run__in=Score.objects.filter(gold=old_gold_id).values("run"))
