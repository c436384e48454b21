"""The runs that a viewer may open in the error browser: those on a board's gold, in any track."""

from contextlib import suppress
from dataclasses import replace

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from nerboard.analysis.comparisons import name_of
from nerboard.results.boards import Board
from nerboard.results.reports import RunReport, report_on
from nerboard.results.templatetags.tracks import track_title
from nerboard.runs.models import Score

# By the title of a group, the names of its runs by their ids.
Choices = dict[str, dict[int, str]]


def run_choices(board: Board) -> Choices:
    """The runs on this board, those on the other tracks' boards, and the rest of the viewer's own."""
    tracks = [board.track, *(each for each in board.task.tracks.all() if each != board.track)]
    choices: Choices = {}
    for each in (board, *(replace(board, track=track) for track in tracks[1:])):
        title = f"On the board, {track_title(each.names['track'])}" if len(tracks) > 1 else "On the board"
        choices.setdefault(title, {}).update({row.run_id: name_of(row) for row in each.rows if row.run_id})
    listed = {pk for runs in choices.values() for pk in runs}
    teams = filter(board.phase_access.can_view_all_runs_of, board.task.teams.values_list("pk", flat=True))
    runs = board.phase.runs.filter(team__in=list(teams))
    scores = Score.objects.at([board.contents]).filter(run__in=runs, headline__isnull=False)
    others = scores.order_by("run__team__name", "-run").values_list("run", "run__team__name", "run__name")
    choices["Runs that do not count"] = {
        pk: f"{team}: {name} (run {pk})" if name else f"{team}: run {pk}"
        for pk, team, name in others
        if pk not in listed
    }
    return {title: runs for title, runs in choices.items() if runs}


def options_html(choices: Choices, chosen: int | None, without: int | None = None) -> SafeString:
    """The content of a <select>. A template would be slow for an organizer's thousands of runs."""
    lines = []
    for title, runs in choices.items():
        options = "".join(
            f'<option value="{pk}"{" selected" if pk == chosen else ""}>{escape(name)}</option>'
            for pk, name in runs.items()
            if pk != without
        )
        if options:
            lines.append(f'<optgroup label="{escape(title)}">{options}</optgroup>')
    return mark_safe("".join(lines))


def chosen_report(board: Board, run_id: str) -> RunReport | None:
    """The run's report, if the run has a score on this board's gold and the viewer may see it."""
    if run_id.isdecimal() and len(run_id) < 18:
        with suppress(Http404):
            run = get_object_or_404(board.phase.runs, subtask=board.subtask, pk=int(run_id))
            report = report_on(board.phase_access.viewer, run, board.revision_name)
            score = report.score
            if score and (score.gold, score.scorer_version) == (board.gold, board.scorer_version):
                return report
    return None
