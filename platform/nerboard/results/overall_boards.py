"""An overall board as one viewer may see it. Page, API, exports and analyses all show an `OverallBoard`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import prefetch_related_objects
from django.http import Http404

from nerboard.competitions.access import BoardAccess, PhaseAccess, Viewer
from nerboard.competitions.models import Evaluation, Phase, Task, Track
from nerboard.results.boards import (
    BOARD_CHOICES,
    BaseBoard,
    Board,
    boards_of,
    find_board,
    find_named,
    main_phase,
    shown_revision,
)
from nerboard.results.contents import LivePhase
from nerboard.results.entries import live_entries
from nerboard.results.models import Revision
from nerboard.results.overall_rankings import (
    Column,
    OverallEntry,
    OverallRanking,
    empty_rankings,
    fill_ranking,
)

# The arguments of `find_any_board`.
ANY_BOARD_CHOICES = (*BOARD_CHOICES, "overall")


class OverallRow(NamedTuple):
    """An `OverallEntry` as one viewer may see it. Ids of scores are for lookups and are never shown."""

    rank: int | None
    team: str
    role: str
    value: float | None
    figures: Sequence[float | None]
    points: Sequence[float | None]
    run_ids: Sequence[int | None]
    score_ids: Sequence[int | None]
    url: str
    own: bool


@dataclass(frozen=True)
class OverallBoard(BaseBoard):
    """The ranking over several subtasks in one phase and track."""

    phase_access: PhaseAccess
    ranking: OverallRanking
    """Unfiltered: never hand its entries to a page."""
    track: Track
    revision: Revision | None

    @cached_property
    def access(self) -> BoardAccess:
        return BoardAccess(self.phase_access, self.revision)

    @property
    def columns(self) -> Sequence[Column]:
        return self.ranking.columns

    @cached_property
    def names(self) -> dict[str, str]:
        """The names of its "task", "phase" and "track"."""
        return self._common_names((self.revision or LivePhase(self.phase, [])).names)

    @property
    def place(self) -> str:
        return f"{self.names['phase']}, {self.ranking.name}"

    @property
    def query(self) -> str:
        """The query string that leads to it, in the latest revision."""
        return f"?phase={self.phase.slug}&overall={self.ranking.slug}&track={self.track.slug}"

    @property
    def file_stem(self) -> str:
        return f"{self.task.slug}-overall-{self.ranking.slug}-{self.file_suffix}"

    @property
    def has_one_metric(self) -> bool:
        return len({column.score_name for column in self.columns}) == 1

    @property
    def figure_name(self) -> str:
        return self.columns[0].score_name if self.has_one_metric else "each subtask's ranking metric"

    @property
    def headings(self) -> list[str]:
        """The subtasks' names, each with its metric if those differ."""
        if self.has_one_metric:
            return [column.name for column in self.columns]
        return [f"{column.name} ({column.score_name})" for column in self.columns]

    @cached_property
    def live_evaluations(self) -> list[Evaluation]:
        """Those that its figures come from. None for a revision, which nothing changes."""
        return [] if self.revision else [self.phase.evaluation_of(each.subtask_id) for each in self.columns]

    @property
    def rescoring(self) -> list[Evaluation]:
        """Those whose figures are about to be replaced. Each switches when its own last run is done."""
        return [each for each in self.live_evaluations if each.is_rescoring] if self.rows else []

    @property
    def caveats(self) -> list[str]:
        """Sentences that must go wherever its figures go."""
        caveats = []
        if self.ranking.left_out:
            caveats.append(f"This phase does not use {', '.join(self.ranking.left_out)}.")
        if names := ", ".join(each.subtask.name for each in self.rescoring):
            caveats.append(f"This ranking is provisional: the runs of {names} are being rescored.")
        return caveats

    @cached_property
    def entries(self) -> list[OverallEntry]:
        """The entries of its track, unfiltered."""
        return [entry for entry in self.ranking.entries if entry.track_id == self.track.pk]

    @cached_property
    def rows(self) -> list[OverallRow]:
        access = self.phase_access
        if access.can_view_ranking:
            return [self._row_for(entry) for entry in self.entries]
        if not access.can_view_own_scores:
            return []
        # Points are made of ranks, so they are as secret as the ranking. A team can work out its own mean.
        return [
            self._row_for(entry)._replace(
                rank=None, value=None if entry.points else entry.value, points=[None] * len(entry.points)
            )
            for entry in self.entries
            if access.viewer.belongs_to(entry.team_id)
        ]

    def _row_for(self, entry: OverallEntry) -> OverallRow:
        access = self.phase_access
        is_known = access.can_identify(entry.team_id, entry.role)
        return OverallRow(
            entry.rank,
            entry.name if is_known else access.alias(entry.alias_seed),
            entry.role,
            entry.value,
            entry.figures,
            entry.points,
            entry.run_ids,
            entry.score_ids,
            entry.url,
            own=access.viewer.belongs_to(entry.team_id),
        )


def find_any_board(viewer: Viewer, overall: str = "", **names: str) -> Board | OverallBoard:
    """The overall board of this name or, without one, what `find_board` finds."""
    if not overall:
        return find_board(viewer, **names)
    if any([names.pop("subtask", ""), names.pop("metric", "")]):
        raise Http404("An overall board has no choice of subtask or metric.")
    return find_overall_board(viewer, overall, **names)


def find_overall_board(
    viewer: Viewer, overall: str, phase: str = "", track: str = "", revision: str = ""
) -> OverallBoard:
    """The board with these names. It is empty in a phase without its subtasks, or in an earlier revision."""
    task = viewer.task
    prefetch_related_objects([task], "phases", "tracks")
    phases, tracks = list(task.phases.all()), list(task.tracks.all())
    if phase or not phases:
        found_phase = find_named(phases, phase, "phase")
    else:
        used = Evaluation.objects.filter(phase__in=phases, subtask__overalls__slug=overall).exclude(gold=None)
        using = set(used.values_list("phase", flat=True))
        found_phase = main_phase([each for each in phases if each.pk in using] or phases)
    access = viewer.access_to(found_phase)
    found_track = find_named(tracks, track, "track") if track else tracks[0]
    shown = shown_revision(access, revision)
    rankings = rankings_of(found_phase, shown, overall)
    ranking = rankings[0] if rankings else _absent_ranking(task, overall)
    return OverallBoard(access, ranking, found_track, shown)


def overall_boards_of(access: PhaseAccess, track: Track, revision: Revision | None) -> list[OverallBoard]:
    """All that a revision or the live phase has, in a fixed number of queries."""
    return [OverallBoard(access, each, track, revision) for each in rankings_of(access.phase, revision)]


def all_boards_of(access: PhaseAccess, track: Track) -> list[Board | OverallBoard]:
    """The phase's overall boards and then its subtasks', in the latest revision."""
    boards = boards_of(access, track)
    return [*overall_boards_of(access, track, boards[0].revision), *boards] if boards else []


def rankings_of(phase: Phase, revision: Revision | None, slug: str = "") -> list[OverallRanking]:
    """All of a revision's or of the live phase's, or else only the one with this slug."""
    if revision:
        return [OverallRanking.load(each) for each in revision.overall if slug in ("", each["slug"])]
    rankings = [each for each in empty_rankings(phase) if slug in ("", each.slug)]
    entries = live_entries(phase, phase.evaluations_with_gold) if rankings else {}
    return [fill_ranking(each, entries) for each in rankings]


def overall_names(phase: Phase, revision: Revision | None) -> dict[str, str]:
    """By slug, the names of the overall boards that a revision or the live phase has."""
    if revision:
        return {each["slug"]: each["name"] for each in revision.overall}
    if not phase.task.has_subtasks:
        return {}
    used = {each.subtask_id for each in phase.evaluations_with_gold}
    members = phase.task.overalls.values_list("slug", "name", "subtasks")
    return {slug: name for slug, name, subtask_id in members if subtask_id in used}


def _absent_ranking(task: Task, slug: str) -> OverallRanking:
    """An empty one for a board that the task has elsewhere, if only in a revision."""
    known = {each.slug: OverallRanking(each.slug, each.name, each.points) for each in task.overalls.all()}
    if slug in known:
        return known[slug]
    for stored in Revision.objects.filter(phase__task=task).values_list("overall", flat=True):
        for each in stored:
            if each["slug"] == slug:
                return OverallRanking(slug, each["name"], each["points"])
    raise Http404(f"No such overall board. The task has: {', '.join(known) or 'none'}.")
