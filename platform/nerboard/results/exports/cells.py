"""What the tables of a subtask's board and of an overall board write alike."""

from nerboard.results.boards import Board, Row
from nerboard.results.entries import Role
from nerboard.results.overall_boards import OverallBoard, OverallRow
from nerboard.results.templatetags.tracks import track_title


def caption_of(board: Board | OverallBoard, ranked_by: str) -> str:
    state = board.revision.caption if board.revision else "live, not published"
    task, track = board.names["task"], track_title(board.names["track"])
    return f"{task}, {board.place}, {track}, ranked by {ranked_by}: {state}."


def team_cell(row: Row | OverallRow) -> str:
    """The team's name, with its role unless it is a participant."""
    return row.team if row.role == Role.PARTICIPANT else f"{row.team} ({row.role})"


def figure_cell(value: float | None) -> float | None:
    """The figure as a float, since a table prints a whole number without decimals."""
    return None if value is None else float(value)
