"""A board as a file, with the rows of its page."""

import json

from django.core.exceptions import PermissionDenied
from django.http import FileResponse

from nerboard.results.boards import Board
from nerboard.results.exports import format_named
from nerboard.results.exports.cells import caption_of, figure_cell, team_cell
from nerboard.results.exports.overall import overall_sheet, overall_table, serialize_overall
from nerboard.results.exports.sheets import as_csv, as_xlsx, send_export
from nerboard.results.overall_boards import OverallBoard
from nerboard.results.serializers import serialize_board
from nerscore.tables import Cell, Table, latex_definitions, latex_text, render

LATEX_TABLE = r"""% Needs \usepackage{{booktabs}} and \usepackage[T1]{{fontenc}}.
\begin{{table}}
\centering
{tabular}\caption{{{caption}}}
\end{{table}}
"""


def results_file(board: Board | OverallBoard, extension: str) -> tuple[str, bytes]:
    """The file's name, which gives the revision, and its content."""
    extension = format_named(extension).extension
    name = f"{board.file_stem}{board.access.file_mark()}.{extension}"
    if extension == "json":
        document = serialize_board(board) if isinstance(board, Board) else serialize_overall(board)
        return name, json.dumps(document, indent=2, ensure_ascii=False).encode() + b"\n"
    if extension == "tex":
        table = _paper_table(board) if isinstance(board, Board) else overall_table(board)
        caption = latex_text(table.title)
        tabular = latex_definitions(caption) + render(table, "latex")
        return name, LATEX_TABLE.format(tabular=tabular, caption=caption).encode()
    sheet = _sheet(board) if isinstance(board, Board) else overall_sheet(board)
    return name, (as_csv if extension == "csv" else as_xlsx)(sheet)


def send_results(board: Board | OverallBoard, extension: str, *, for_script: bool = False) -> FileResponse:
    if not board.phase_access.can_view_own_scores:
        raise PermissionDenied("The results of this phase are hidden until they are published.")
    return send_export(*results_file(board, extension), for_script)


def _sheet(board: Board) -> Table:
    figures = [
        (metric.name, key)
        for metric in board.metrics
        for key in (("precision", "recall", "f1") if not metric.is_accuracy else ("accuracy",))
    ]
    document = serialize_board(board)
    about_run = ["rank", "team", "role", "run_id", "run_name", "received_at"]
    about_board = ["task", "phase", "track", "revision", "gold_version", "scorer_version"]
    if board.names["subtask"]:
        about_board.insert(2, "subtask")
    names = [metric if metric == key else f"{metric}_{key}" for metric, key in figures]
    rows = [
        [
            *(row[key] for key in about_run),
            *(figure_cell(row["metrics"].get(metric, {}).get(key)) for metric, key in figures),
            board.metric,
            *(document[key] for key in about_board),
        ]
        for row in document["rows"]
    ]
    return Table("Results", [*about_run, *names, "ranked_by", *about_board], rows)


def _paper_table(board: Board) -> Table:
    rows: list[list[Cell]] = [
        [
            row.rank,
            team_cell(row),
            *(figure_cell(row.figure(metric.name)) for metric in board.metrics),
        ]
        for row in board.rows
    ]
    if board.median(board.metric) is not None:
        rows.append([None, "Median", *(board.median(metric.name) for metric in board.metrics)])
    title = caption_of(board, board.metric)
    return Table(title, ["Rank", "Team", *(metric.title for metric in board.metrics)], rows)
