"""A board with its analysis, as one viewer may see them. The site's tables and figures all come from this."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from nerboard.analysis.current import Current, current
from nerboard.competitions.datasets import offered_datasets
from nerboard.competitions.models import Dataset
from nerboard.results.boards import Board, Row
from nerboard.results.counting import figure_key
from nerboard.results.entries import Role
from nerboard.runs.models import Run, Score
from nerscore.comparison.sections import findings_for
from nerscore.comparison.study import Attempts, Description, Study, System, distinct_names

# These have something to show without detail.
HEADLINE_SECTIONS = ("results", "data")


def sees_detail(board: Board) -> bool:
    """Whatever is computed from more than the headline counts, intervals included."""
    return board.sight.board and board.sight.detail


def is_public(board: Board) -> bool:
    """Whether a visitor sees this board with detail. After publication, only organizers see the live one."""
    is_shown = board.revision is not None or board.phase.published_at is None
    return is_shown and sees_detail(as_visitor(board))


def is_confidential(board: Board) -> bool:
    """Whether an organizer sees figures or names here that a visitor does not."""
    return board.sight.viewer.organizes and (not is_public(board) or board.sight.anonymous)


def file_name(board: Board, ending: str, *, quotes_gold: bool = False) -> str:
    """Marked like an export of the board's results, and wherever it quotes the gold."""
    mark = "-CONFIDENTIAL" if quotes_gold or board.sight.confidential else ""
    return f"{board.file_stem}{mark}-{ending}"


def as_visitor(board: Board) -> Board:
    return Board(board.sight.public, board.track, board.metric, board.revision)


def sees_labels(board: Board) -> bool:
    return board.gold is not None and board.sight.labels(board.gold)


def sees_section(board: Board, key: str) -> bool:
    if key in HEADLINE_SECTIONS:
        return board.sight.board
    return sees_detail(board) and (key != "suspects" or sees_labels(board))


def study_of(board: Board, sections: Collection[str]) -> tuple[Study, Current]:
    """Loads only what these sections show, which the viewer must be allowed to see."""
    assert all(sees_section(board, key) for key in sections)
    has_detail, rows = sees_detail(board), board.rows
    state = current(board, findings_for(sections)) if has_detail else Current([], {}, [])
    positions: Mapping[int | None, int] = {score_id: i for i, score_id in enumerate(state.score_ids)}
    scores = Score.objects.filter(pk__in=state.score_ids if "classes" in sections else [])
    metrics: Mapping[int | None, Any] = dict(scores.values_list("pk", "metrics"))
    attempts = _attempts(board) if has_detail and "results" in sections else {}
    descriptions = _descriptions(board) if "data" in sections else {}
    systems = [
        System(
            name,
            metrics.get(row.score_id, row.metrics),
            positions.get(row.score_id),
            "" if row.role == Role.PARTICIPANT else row.role,
            attempts.get(row.team_id),
            descriptions.get(row.team_id),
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
    title = f"{board.task}: {board.phase}, {board.track} track"
    study = Study(title, board.task.scheme, board.ranking_metric, systems, state.ready, splits, sources, gold)
    return study, state


def name_of(row: Row) -> str:
    says_so = row.role == Role.BASELINE and Role.BASELINE in row.team
    return row.team if row.role == Role.PARTICIPANT or says_so else f"{row.team} ({row.role})"


def _attempts(board: Board) -> dict[int | None, Attempts | None]:
    """Of a rival's runs, a viewer learns only how many there are, the worst and the best."""
    if board.gold is None:
        return {}
    metric = board.task.metrics[board.ranking_metric]
    runs = Run.objects.standing().filter(phase=board.phase, track=board.track)
    scores = board.gold.scores.filter(scorer_version=board.scorer_version, run__in=runs)
    if board.revision:
        scores = scores.filter(run__received_at__lte=board.revision.published_at)
    others = defaultdict(list)
    figure = f"headline__{metric.name}__{figure_key(metric)}"
    for team_id, value in scores.exclude(pk__in=[row.score_id or 0 for row in board.rows]).values_list(
        "run__team", figure
    ):
        others[team_id].append(value)
    found: dict[int | None, Attempts | None] = {}
    for row in board.rows:
        if row.known and row.role != Role.BASELINE:
            figures = [row.figure(metric.name), *others[row.team_id]]
            attempts = Attempts.of(float(value) for value in figures if value is not None)
            sees_each = row.own or board.sight.viewer.organizes
            found[row.team_id] = attempts if sees_each or not attempts else attempts._replace(figures=())
    return found


def _descriptions(board: Board) -> dict[int | None, Description]:
    teams = board.task.teams.filter(pk__in=[row.team_id for row in board.rows if row.known and row.team_id])
    return {
        t.pk: Description(t.system_name, t.institution, t.paper_url, t.code_url, t.methods, t.features)
        for t in teams
        if t.is_described
    }


def _splits(board: Board) -> list[tuple[str, Mapping[str, Any]]]:
    offered: dict[str, Any] = dict(offered_datasets(board.task).values_list("kind", "statistics"))
    splits = [(kind.title(), offered[kind]) for kind in Dataset.LABELLED if kind in offered]
    if board.gold and sees_detail(board) and (board.phase.has_opened or board.sight.viewer.organizes):
        splits.append((board.phase.name, board.gold.reading_by(board.scorer_version).statistics))
    return splits


def _sources(board: Board) -> list[str]:
    revision = board.revision
    sources = [
        f"{revision.label}: revision {revision.number}, published on {revision.published_at:%Y-%m-%d}."
        if revision
        else "The live leaderboard. These results are not final."
    ]
    if board.gold:
        sources.append(f"Gold version {board.gold.version}, scorer {board.scorer_version}.")
    if board.task.synthetic:
        sources.append("The task and its runs are synthetic.")
    if is_confidential(board):
        sources.append("Confidential: teams and visitors cannot see all of this yet.")
    return sources
