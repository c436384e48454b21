"""An overall board as a table and a heatmap of teams by subtasks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from nerscore.comparison.exhibits import FEW, Exhibit, Heatmap
from nerscore.findings.ranking import OverallRow
from nerscore.findings.resampling import RESAMPLES
from nerscore.tables import Cell


@dataclass(frozen=True)
class OverallBoard:
    # Names its exhibits and their files: letters, digits and hyphens.
    key: str
    title: str
    # What each subtask's figure is, such as the `score_name` of its metric.
    figure_name: str
    subtasks: Sequence[str]
    # From `rank_by_mean` or `rank_by_points`, with the name to show as each row's team.
    rows: Sequence[OverallRow[str]]
    # What each rank earns; empty if the board ranks by mean.
    points: Sequence[float] = ()
    # From `find_mean_intervals`: each team's interval by its name, or why there are none.
    intervals: Mapping[str, Sequence[float] | None] = field(default_factory=dict)
    unavailable: str = ""


def overall_exhibits(board: OverallBoard) -> list[Exhibit]:
    """The ranking with each subtask's figure, and the heatmap. Nothing for a board without rows."""
    return [_ranking(board), _heatmap(board)] if board.rows and board.subtasks else []


def _ranking(board: OverallBoard) -> Exhibit:
    intervals = [board.intervals.get(row.team) for row in board.rows]
    interval_columns = ["95% from", "95% to"] if any(intervals) else []
    rows: list[list[Cell]] = []
    for row, interval in zip(board.rows, intervals, strict=True):
        ends = (interval or (None, None)) if interval_columns else ()
        rows.append([row.rank, row.team, row.value, *ends, *_figures(row)])
    if board.points:
        caption = (
            f"In each subtask, the ranks by {board.figure_name} earn "
            f"{', '.join(f'{each:g}' for each in board.points)} points, and tied teams earn the same."
        )
    else:
        caption = f"The mean of {board.figure_name} over the subtasks. A team that lacks one has no rank."
    caption += f" Each subtask's column has {board.figure_name}, or a dash for a team without a run."
    if interval_columns:
        caption += (
            f" The 95% percentile bootstrap interval is from {RESAMPLES:,} resamples, "
            "which are drawn from each test set independently."
        )
    columns = ["Rank", "Team", "Points" if board.points else "Mean", *interval_columns, *board.subtasks]
    return Exhibit(
        f"overall-{board.key}", board.title, f"{caption} {board.unavailable}".strip(), columns, rows, stub=2
    )


def _heatmap(board: OverallBoard) -> Exhibit:
    values = [_figures(row) for row in board.rows]
    details = [["" if each is None else f"{each:.2f}" for each in figures] for figures in values]
    for row, cells in zip(board.rows, details, strict=True):
        for subtask, points in enumerate(row.points):
            cells[subtask] += "" if points is None else f", {points:g} points"
    texts = [["" if each is None else f"{each:.1f}" for each in figures] for figures in values]
    teams, has_room = [row.team for row in board.rows], len(board.subtasks) <= FEW
    figure = Heatmap(
        teams, board.subtasks, values, details, texts if has_room else None, board.figure_name, (0, 100)
    )
    caption = f"{board.figure_name} in each subtask. A cell is empty where a team has no run."
    return Exhibit(
        f"overall-{board.key}-subtasks", f"{board.title}: teams by subtasks", caption, figure=figure
    )


def _figures(row: OverallRow[str]) -> list[float | None]:
    """As floats, since a table prints a whole number without decimals."""
    return [None if figure is None else float(figure) for figure in row.figures]
