"""An overall board as JSON, as a sheet and as a table for a paper."""

from typing import Any

from nerboard.results.exports.cells import caption_of, figure_cell, team_cell
from nerboard.results.overall_boards import OverallBoard, OverallRow
from nerboard.results.serializers import serialize_place
from nerscore.tables import Cell, Table


def serialize_overall(board: OverallBoard) -> dict[str, Any]:
    is_visible = board.phase_access.can_view_ranking or bool(board.rows)
    return {
        **serialize_place(board),
        "overall": board.ranking.slug,
        "name": board.ranking.name,
        "method": board.ranking.method,
        "points": board.ranking.points,
        "subtasks": [
            {
                "slug": column.slug,
                "name": column.name,
                "metric": column.metric,
                "gold_version": column.gold_version if is_visible else None,
                "scorer_version": column.scorer_version,
            }
            for column in board.columns
        ],
        "rescoring": [each.subtask.slug for each in board.rescoring],
        "rows": [_serialize_row(board, row) for row in board.rows],
    }


def _serialize_row(board: OverallBoard, row: OverallRow) -> dict[str, Any]:
    points = row.points or [None] * len(row.figures)
    cells = zip(board.columns, row.figures, points, row.run_ids, strict=True)
    return {
        "rank": row.rank,
        "team": row.team,
        "role": row.role,
        "value": row.value,
        "subtasks": {
            column.slug: {"figure": figure, "points": earned, "run_id": run_id}
            for column, figure, earned, run_id in cells
            if figure is not None
        },
    }


def overall_sheet(board: OverallBoard) -> Table:
    """A subtask's columns are named "SLUG_METRIC" and, on a board by points, "SLUG_points"."""
    document = serialize_overall(board)
    about_board = ["task", "phase", "overall", "track", "revision"]
    names = [f"{column.slug}_{column.metric}" for column in board.columns]
    names += [f"{column.slug}_points" for column in board.columns if board.ranking.points]
    rows: list[list[Cell]] = [
        [
            *(row.rank, row.team, row.role, row.value, *map(figure_cell, row.figures), *row.points),
            board.ranking.method,
            *(document[key] for key in about_board),
            " ".join(board.caveats),
        ]
        for row in board.rows
    ]
    return Table(
        "Results", ["rank", "team", "role", "value", *names, "ranked_by", *about_board, "note"], rows
    )


def overall_table(board: OverallBoard) -> Table:
    method = "points for the ranks by" if board.ranking.points else "the mean of"
    rows: list[list[Cell]] = [
        [row.rank, team_cell(row), row.value, *map(figure_cell, row.figures)] for row in board.rows
    ]
    title = " ".join([caption_of(board, f"{method} {board.figure_name}"), *board.caveats])
    return Table(title, ["Rank", "Team", board.ranking.method.title(), *board.headings], rows)
