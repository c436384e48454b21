"""Boards and runs as JSON, for the API and the JSON export."""

from typing import Any

from nerboard.results.boards import Board
from nerboard.results.overall_boards import OverallBoard
from nerboard.results.reports import RunReport


def serialize_place(board: Board | OverallBoard) -> dict[str, Any]:
    """What the boards of a phase, track and revision have in common."""
    latest = board.revision.superseded_by if board.revision else None
    return {
        "task": board.task.slug,
        "synthetic": board.task.synthetic,
        "phase": board.phase.slug,
        "track": board.track.slug,
        "hidden": not board.phase_access.can_view_ranking,
        "revision": board.revision_name,
        "revision_label": board.revision.label if board.revision else None,
        "superseded_by": latest.number if latest else None,
    }


def serialize_board(board: Board) -> dict[str, Any]:
    is_visible = board.phase_access.can_view_ranking or bool(board.rows)
    return {
        **serialize_place(board),
        "subtask": board.subtask.slug,
        "metric": board.metric,
        "gold_version": board.gold.version if is_visible and board.gold else None,
        "scorer_version": board.scorer_version or None,
        "rows": [
            {
                "rank": row.rank,
                "team": row.team,
                "role": row.role,
                "run_id": row.run_id,
                "run_name": row.run_name,
                "received_at": row.received_at.isoformat() if row.received_at else None,
                "metrics": {
                    each.name: row.metrics[each.name] for each in board.metrics if each.name in row.metrics
                },
            }
            for row in board.rows
        ],
    }


def serialize_run(report: RunReport, headline_only: bool = False) -> dict[str, Any]:
    run, score = report.run, report.score
    metrics = score.headline if score and headline_only else report.metrics
    document = {
        "id": run.pk,
        "status": run.status,
        "task": report.access.viewer.task.slug,
        "phase": run.phase.slug,
        "subtask": run.subtask.slug,
        "track": run.track.slug,
        "team": report.team,
        "name": run.name if report.known else "",
        "received_at": run.received_at.isoformat() if report.known else None,
        "metrics": metrics,
        "signature": score.signature if score else None,
    }
    if report.private:
        document |= {
            "sha256": run.sha256,
            "encoding": run.encoding or None,
            "column": run.column or None,
            "layout": run.layout or None,
            "problems": report.problems,
            "warnings": report.warnings,
            "chosen": run.chosen,
            "withdrawn": run.withdrawn_at is not None,
            "disqualified_for": run.disqualified_for or None,
        }
    return document
