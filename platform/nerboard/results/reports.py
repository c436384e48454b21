"""Runs as one viewer may see them, for the run page, the lists of runs and the API."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.http import Http404

import nerscore
from nerboard.competitions.access import PhaseAccess, Viewer
from nerboard.competitions.models import Phase, Track
from nerboard.results.boards import Contents, all_contents, board_of, contents_of, shown_revision
from nerboard.results.entries import Entry
from nerboard.runs.models import Metrics, Run, Score


@dataclass(frozen=True)
class RunReport:
    """Templates read the run's own fields only where `private` or `known` allows."""

    run: Run
    access: PhaseAccess
    score: Score | None
    """None while there is no score, or the viewer may not see it."""
    problems: list[dict[str, Any]]
    team_name: str
    """As the board has it, since a revision keeps the name of its day."""
    ranking_metric: nerscore.Metric
    board_run_id: int | None = None
    """The team's run on the board. Unfiltered: pages ask `counts` and `counting_instead`."""

    @property
    def is_on_board(self) -> bool:
        return self.board_run_id == self.run.pk

    @property
    def tells_which_counts(self) -> bool:
        return self.private and self.access.can_view_which_run_counts

    @property
    def counts(self) -> bool:
        """Whether to say that it counts: not of a run that a revision keeps, but that is disqualified now."""
        return self.is_on_board and self.tells_which_counts and self.run.is_standing

    @property
    def counting_instead(self) -> int | None:
        """The id of the team's other run that counts, if the viewer may know it."""
        return self.board_run_id if self.tells_which_counts and not self.is_on_board else None

    @property
    def private(self) -> bool:
        return self.access.can_view_file_of(self.run)

    @property
    def known(self) -> bool:
        return self.access.can_identify(self.run.team_id, self.run.team.kind)

    @property
    def team(self) -> str:
        return self.team_name if self.known else self.access.alias(self.run.team.alias_seed)

    @property
    def metrics(self) -> Metrics | None:
        if self.score is None:
            return None
        metrics: Metrics | None = self.score.metrics if self.access.can_view_detail else self.score.headline
        return metrics

    @property
    def figure(self) -> float | None:
        return nerscore.value_of(self.score.headline if self.score else None, self.ranking_metric.name)

    @property
    def warnings(self) -> list[str]:
        about_labels = self.score.warnings if self.score and self.access.can_view_detail else []
        return [*self.run.warnings, *about_labels] if self.private else []

    @property
    def is_flagged(self) -> bool:
        """It was scored, but does not align with the corrected gold."""
        return self.run.status == Run.Status.SCORED and bool(self.problems)

    @property
    def is_late(self) -> bool:
        return self.access.viewer.organizes and self.run.is_late_for(self.access.phase)

    @property
    def may_change(self) -> bool:
        viewer = self.access.viewer
        is_open = self.access.phase.state_for(viewer.team) == Phase.State.OPEN
        return is_open and viewer.belongs_to(self.run.team_id) and self.run.is_standing

    @property
    def may_choose(self) -> bool:
        by_choice = self.access.phase.counting == Phase.Counting.CHOSEN
        return by_choice and self.may_change and not self.run.chosen and not self.is_flagged


def report_on(viewer: Viewer, run: Run, revision: str = "") -> RunReport:
    """The run as the viewer may see it. Another team's is not found unless a visible board shows it."""
    access = viewer.access_to(run.phase)
    board = board_of(access, run.subtask_id, run.track, revision=revision)
    if board.revision:
        run.track = _published_track(viewer, run, board.contents.entries)
        board = replace(board, track=run.track)
    if not access.can_view_file_of(run) and not access.can_view_score(
        run, on_board=board.row_of(run.pk) is not None
    ):
        raise Http404
    score = run.scores.all().at([board.contents]).first()
    if score is None and viewer.organizes:
        score = run.scores.order_by("pk").last()  # an upload after publication and a gold fix
    return _report(run, access, score, board.contents, board.entries if board.revision else [])


def reports_on(
    viewer: Viewer, runs: Sequence[Run], revision_name: str = "", in_detail: bool = False
) -> list[RunReport]:
    """The reports on a team's own runs, or on any for an organizer. Queries grow with phases, not runs."""
    reports: dict[int, RunReport] = {}
    for phase in viewer.task.phases.with_state():
        own = [run for run in runs if run.phase_id == phase.pk]
        if not own:
            continue
        access = viewer.access_to(phase)
        revision = shown_revision(access, revision_name)
        parts = {each.subtask.pk: each for each in all_contents(phase, revision)}
        scores = Score.objects.at(parts.values()).filter(run__in=own)
        by_run = {score.run_id: score for score in (scores if in_detail else scores.defer("metrics"))}
        for run in own:
            assert access.can_view_file_of(run)
            if run.subtask_id not in parts:  # an upload to a subtask that the revision lacks
                parts[run.subtask_id] = contents_of(phase, revision, run.subtask_id)
            part = parts[run.subtask_id]
            run.subtask = part.subtask
            if revision:
                run.track = _published_track(viewer, run, part.entries)
            reports[run.pk] = _report(run, access, by_run.get(run.pk), part, part.entries)
    return [reports[run.pk] for run in runs]


def _published_track(viewer: Viewer, run: Run, entries: Sequence[Entry]) -> Track:
    """The track in which a revision has the run. An organizer may have corrected the run's own since."""
    track_id = next((each.track_id for each in entries if each.run_id == run.pk), run.track_id)
    return run.track if track_id == run.track_id else viewer.task.tracks.get(pk=track_id)


def run_on_board(run: Run, entries: Sequence[Entry]) -> int | None:
    """The id of the run that stands among these entries for this run's team and track."""
    place = (run.team_id, run.track_id)
    return next((each.run_id for each in entries if (each.team_id, each.track_id) == place), None)


def _report(
    run: Run, access: PhaseAccess, score: Score | None, contents: Contents, entries: Sequence[Entry]
) -> RunReport:
    """The caller has made sure that the run is the viewer's own or on their board."""
    problems = run.problems or (score.problems if score else [])
    is_visible = score is not None and not score.problems and access.can_view_score(run, on_board=True)
    of_team = [entry for entry in entries if entry.team_id == run.team_id]
    return RunReport(
        run,
        access,
        score if is_visible else None,
        problems if access.can_view_file_of(run) else [],
        team_name=of_team[0].name if of_team else run.team.name,
        ranking_metric=contents.scheme.metric(contents.ranking_metric),
        board_run_id=run_on_board(run, of_team),
    )
