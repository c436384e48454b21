from typing import Any

from nerboard.results.boards import Board
from nerboard.results.overall_boards import OverallBoard, overall_names


def switches(board: Board | OverallBoard) -> dict[str, Any]:
    """The context of `results/_switches.html` and `results/_hidden.html`."""
    revisions = board.phase.revisions.only("phase", "number", "label") if board.phase.published_at else []
    shown = board.subtask if isinstance(board, Board) else None
    return {
        "board": board,
        "phases": list(board.task.phases.all()),
        "overalls": list(overall_names(board.phase, board.revision).items()),
        "subtasks": [
            each.subtask for each in board.phase.evaluation_list if each.gold_id or each.subtask == shown
        ],
        "tracks": list(board.task.tracks.all()),
        "revisions": list(revisions),
    }
