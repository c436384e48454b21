"""Who moved between two rankings: after a gold fix, or in the preview of a revision."""

from collections.abc import Sequence
from dataclasses import dataclass

import nerscore
from nerboard.competitions.access import PhaseAccess
from nerboard.competitions.models import Evaluation, Gold, Track
from nerboard.results.boards import Board, Contents, Row, contents_of, row_for
from nerboard.results.entries import Entry, entries_of, rank_entries
from nerboard.results.overall_rankings import OverallRanking
from nerboard.results.selection import Candidates


@dataclass(frozen=True)
class Move:
    """A row of the later ranking, or of the earlier one if the team has dropped out."""

    row: Row
    rank: int | None
    figure: float | None
    earlier_rank: int | None
    earlier_figure: float | None
    is_new: bool
    has_dropped_out: bool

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


def find_moves(access: PhaseAccess, track: Track, earlier: Ranking, later: Ranking) -> list[Move]:
    """Each team's move. The ranks are each ranking's own, and both figures are of the later metric."""
    before, after, metric = _places(earlier, track), _places(later, track), later[1]
    found = []
    for key in [*after, *(key for key in before if key not in after)]:
        (earlier_rank, old), (rank, new) = before.get(key, (None, None)), after.get(key, (None, None))
        found.append(
            Move(
                row_for(access, rank, new or before[key][1]),
                rank,
                nerscore.value_of(new.metrics, metric) if new else None,
                earlier_rank,
                nerscore.value_of(old.metrics, metric) if old else None,
                is_new=old is None or (rank is not None and earlier_rank is None),
                has_dropped_out=new is None or (rank is None and earlier_rank is not None),
            )
        )
    return found


def overall_moves(
    access: PhaseAccess, track: Track, earlier: OverallRanking | None, later: OverallRanking
) -> list[Move]:
    """Each team's move, without its earlier value if the board changed between mean and points."""
    return find_moves(access, track, earlier.as_entries if earlier else ([], later.method), later.as_entries)


def _places(ranking: Ranking, track: Track) -> dict[int | str, tuple[int | None, Entry]]:
    entries, metric = ranking
    in_track = (entry for entry in entries if entry.track_id == track.pk)
    return {entry.team_id or entry.name: (rank, entry) for rank, entry in rank_entries(in_track, metric)}


def previous_contents(board: Board) -> Contents | None:
    """The board's subtask in the revision before the board's."""
    before = board.revision and board.phase.revisions.filter(number__lt=board.revision.number).last()
    return contents_of(board.phase, before, board.subtask.pk) if before else None


def previous_gold(board: Board) -> Gold | None:
    if board.gold is None or board.gold.version == 1:
        return None
    shown = board.phase.golds.filter(subtask=board.subtask, shown_since__isnull=False)
    return shown.filter(version__lt=board.gold.version).last()


def what_changed(board: Board) -> str:
    """What the board can be compared with, as a heading; nothing if there is no earlier state."""
    if not board.phase_access.can_view_ranking:
        return ""
    if board.revision:
        return f"Changes since revision {board.revision.number - 1}" if board.revision.number > 1 else ""
    return "Who moved when the gold was corrected" if previous_gold(board) else ""


def latest_moves(board: Board) -> list[Move] | None:
    """The moves on a board that `what_changed` names, or None if the earlier ranking is a secret."""
    phase, metric = board.phase, board.ranking_metric
    if before := previous_contents(board):
        return find_moves(
            board.phase_access, board.track, (before.entries, before.ranking_metric), (board.entries, metric)
        )
    gold = previous_gold(board)
    assert gold is not None
    # Both rankings use the runs that existed before the fix, so every move is the fix's own doing.
    now = Candidates.of(phase.evaluation_of(board.subtask.pk))
    later = entries_of(phase, [now._replace(also_on=gold.pk)])[now.gold_id]
    if not later and not board.phase_access.can_view_ranking_on(gold):
        return None
    version = gold.scores.order_by("pk").values_list("scorer_version", flat=True).last() or ""
    then = Evaluation(subtask=board.subtask, gold_id=gold.pk, scorer_version=version, stamp=now.stamp)
    earlier = entries_of(phase, [Candidates.of(then)])[gold.pk]
    return find_moves(board.phase_access, board.track, (earlier, then.ranking_metric), (later, metric))
