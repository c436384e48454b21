"""A phase's overall boards as a chapter, which opens the analysis, the report and the paper kit."""

from dataclasses import dataclass
from typing import Any

import nerscore
from nerboard.analysis.comparisons import name_of
from nerboard.analysis.mean_intervals import BoardIntervals, current_intervals
from nerboard.results.boards import Board
from nerboard.results.overall_boards import OverallBoard, overall_boards_of

KEY, TITLE = "overall", "Overall boards"


@dataclass(frozen=True)
class OverallChapter:
    boards: list[nerscore.OverallBoard]
    sources: list[str]
    is_complete: bool = True
    """False while a job has yet to find intervals."""

    @property
    def exhibits(self) -> list[nerscore.Exhibit]:
        return [exhibit for board in self.boards for exhibit in nerscore.overall_exhibits(board)]

    @property
    def content(self) -> list[Any]:
        """All that it says, as JSON values."""
        return [self.sources, *(vars(board) for board in self.boards)]

    def before(self, comparison: nerscore.Comparison) -> nerscore.Document:
        """The comparison's usual sections, after this chapter if it has anything to show."""
        document = nerscore.document_of(comparison)
        own = [nerscore.Chapter(KEY, TITLE, self.exhibits)] if self.boards else []
        return nerscore.Document(
            document.title, [*document.sources, *self.sources], [*own, *document.chapters]
        )


def overall_chapter(board: Board) -> OverallChapter:
    """The overall boards of this board's phase, track and revision, as its viewer may see them."""
    if not board.task.has_subtasks or not board.access.can_view_ranking:
        return OverallChapter([], [])
    boards = [
        each for each in overall_boards_of(board.phase_access, board.track, board.revision) if each.rows
    ]
    intervals = current_intervals(boards)
    return OverallChapter(
        [_for_the_scorer(*pair) for pair in zip(boards, intervals, strict=True)],
        [_source(each) for each in boards],
        is_complete=not any(each.is_awaited for each in intervals),
    )


def _for_the_scorer(board: OverallBoard, intervals: BoardIntervals) -> nerscore.OverallBoard:
    names = nerscore.distinct_names(map(name_of, board.rows))
    return nerscore.OverallBoard(
        # The method keeps a board named "a-subtasks" from taking the key of the heatmap of "a".
        f"{board.ranking.slug}-{board.ranking.method}",
        board.ranking.name,
        board.figure_name,
        board.headings,
        [
            nerscore.OverallRow(row.rank, name, row.value, row.figures, row.points)
            for row, name in zip(board.rows, names, strict=True)
        ],
        board.ranking.points,
        {names[position]: ends for position, ends in intervals.by_row.items()},
        " ".join(filter(None, [intervals.unavailable, *board.caveats])),
    )


def _source(board: OverallBoard) -> str:
    """Which golds it rests on. Only corrected ones are named, since there may be dozens."""
    golds = [f"{each.gold_version} for {each.name}" for each in board.columns if each.gold_version > 1]
    if len(golds) < len(board.columns):
        golds.append("1 for the other subtasks" if golds else "1 for every subtask")
    return f"Gold versions of the overall board {board.ranking.name}: {'; '.join(golds)}."
