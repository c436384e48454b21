"""A board with its analysis, as one viewer may see them. The site's tables and figures all come from this."""

from collections.abc import Collection, Mapping
from typing import Any

from nerboard.analysis.current import AnalysisState, find_analysis
from nerboard.results.boards import Board, Row
from nerboard.results.contents import DESCRIPTION_FIELDS
from nerboard.results.entries import Role
from nerboard.results.overall_boards import OverallRow
from nerboard.results.templatetags.tracks import track_title
from nerboard.runs.models import Score
from nerscore import Attempts, Comparison, Description, System, distinct_names
from nerscore.comparison.sections import findings_for


def file_name(board: Board, ending: str, *, quotes_gold: bool = False) -> str:
    return f"{board.file_stem}{board.access.file_mark(analysis=True, quotes_gold=quotes_gold)}-{ending}"


def comparison_of(board: Board, sections: Collection[str]) -> tuple[Comparison, AnalysisState]:
    """The board's comparison and the state of its analysis, for sections that the viewer may see."""
    assert all(board.access.can_view_section(key) for key in sections)
    has_detail, rows = board.access.can_view_analysis, board.rows
    state = find_analysis(board, findings_for(sections)) if has_detail else AnalysisState([], {}, [])
    positions: Mapping[int | None, int] = {score_id: i for i, score_id in enumerate(state.score_ids)}
    scores = Score.objects.filter(pk__in=state.score_ids if "classes" in sections else [])
    metrics: Mapping[int | None, Any] = dict(scores.values_list("pk", "metrics"))
    systems = [
        System(
            name,
            metrics.get(row.score_id, row.metrics),
            positions.get(row.score_id),
            "" if row.role == Role.PARTICIPANT else row.role,
            _attempts(board, row) if row.known and has_detail and "results" in sections else None,
            _description(board, row) if row.known and "data" in sections else None,
        )
        for row, name in zip(rows, distinct_names(map(name_of, rows)), strict=True)
    ]
    splits = _splits(board) if "data" in sections else []
    gold = (
        board.gold.reading_by(board.scorer_version).corpus()
        if board.gold and "suspects" in sections
        else None
    )
    signatures = Score.objects.filter(pk__in=state.score_ids[:1] if "data" in sections else [])
    sources = [
        *_sources(board),
        *(f"Signature: {each}" for each in signatures.values_list("signature", flat=True)),
    ]
    title = f"{board.names['task']}: {board.place}, {track_title(board.names['track'])}"
    comparison = Comparison(
        title, board.scheme, board.ranking_metric, systems, state.ready, splits, sources, gold
    )
    return comparison, state


def name_of(row: Row | OverallRow) -> str:
    says_so = row.role == Role.BASELINE and Role.BASELINE in row.team
    return row.team if row.role == Role.PARTICIPANT or says_so else f"{row.team} ({row.role})"


def _attempts(board: Board, row: Row) -> Attempts | None:
    attempts = Attempts.of(board.contents.spreads.get(str(row.run_id), []))
    if attempts and not board.phase_access.can_view_all_runs_of(row.team_id):
        return attempts._replace(figures=())
    return attempts


def _description(board: Board, row: Row) -> Description | None:
    fields = board.contents.descriptions.get(str(row.team_id))
    return Description(*(fields[name] for name in DESCRIPTION_FIELDS)) if fields else None


def _splits(board: Board) -> list[tuple[str, Mapping[str, Any]]]:
    splits = [(title, statistics) for title, statistics in board.contents.splits]
    if board.gold and board.access.can_view_gold_statistics:
        splits.append((board.names["phase"], board.gold.reading_by(board.scorer_version).statistics))
    return splits


def _sources(board: Board) -> list[str]:
    revision = board.revision
    sources = [
        f"Results of {revision.caption}, published on {revision.published_at:%Y-%m-%d}."
        if revision
        else "The live leaderboard. These results are not final."
    ]
    if board.gold:
        sources.append(f"Gold version {board.gold.version}, scorer {board.scorer_version}.")
    if board.task.synthetic:
        sources.append("The task and its runs are synthetic.")
    if board.access.is_analysis_confidential:
        sources.append("Confidential: teams and visitors cannot see all of this yet.")
    return sources
