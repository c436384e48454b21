"""The one row builder. Page, API, exports and analyses all show a `Board`."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from django.db.models import prefetch_related_objects
from django.http import Http404

import nerscore
from nerboard.competitions.access import BoardAccess, PhaseAccess, Viewer, phases_on_same_text
from nerboard.competitions.models import Gold, Phase, Subtask, Task, Track
from nerboard.results.contents import LivePart, LivePhase
from nerboard.results.entries import Entry, Role, rank_entries
from nerboard.results.models import Revision, RevisionPart
from nerboard.runs.models import Metrics

LIVE = "live"
MOST_REVISION_DIGITS = 8  # a longer number may not fit the database's integer
# The arguments of `find_board`, which pages, the API and the command take by the same names.
BOARD_CHOICES = ("phase", "subtask", "track", "metric", "revision")
Named = TypeVar("Named", Phase, Subtask, Track)
Contents = RevisionPart | LivePart


class Row(NamedTuple):
    """An entry as one viewer may see it. Ids of hidden teams are for lookups and are never shown."""

    rank: int | None
    team: str
    role: str
    metrics: Metrics
    run_id: int | None
    run_name: str
    received_at: datetime | None
    url: str
    own: bool
    known: bool
    team_id: int | None
    score_id: int | None

    def figure(self, metric: str) -> float | None:
        return nerscore.value_of(self.metrics, metric)


class BaseBoard:
    """What a subtask's board and an overall board have in common."""

    phase_access: PhaseAccess
    track: Track
    revision: Revision | None

    @property
    def phase(self) -> Phase:
        return self.phase_access.phase

    @property
    def task(self) -> Task:
        return self.phase_access.viewer.task

    @property
    def revision_name(self) -> str:
        return str(self.revision.number) if self.revision else LIVE

    @property
    def file_suffix(self) -> str:
        """The end of a file's stem: phase, track and revision."""
        revision = f"revision-{self.revision.number}" if self.revision else LIVE
        return f"{self.phase.slug}-{self.track.slug}-{revision}"

    def _common_names(self, stored: dict[str, Any]) -> dict[str, str]:
        track = stored["tracks"].get(str(self.track.pk), self.track.name)  # it may be newer than the revision
        return {"task": stored["task"], "phase": stored["phase"], "track": track}


@dataclass(frozen=True)
class Board(BaseBoard):
    """The ranking of one subtask in one phase and track, as one viewer may see it."""

    phase_access: PhaseAccess
    contents: Contents
    """Unfiltered. Whatever a page or file shows of the board comes from here, never from the task."""
    track: Track
    metric: str
    revision: Revision | None

    @cached_property
    def access(self) -> BoardAccess:
        return BoardAccess(self.phase_access, self.revision, self.gold)

    @property
    def subtask(self) -> Subtask:
        return self.contents.subtask

    @cached_property
    def scheme(self) -> nerscore.Scheme:
        return self.contents.scheme

    @property
    def ranking_metric(self) -> str:
        return self.contents.ranking_metric

    @property
    def gold(self) -> Gold | None:
        return self.contents.gold

    @property
    def scorer_version(self) -> str:
        return self.contents.scorer_version

    @property
    def names(self) -> dict[str, str]:
        """The names of its "task", "phase", "track" and "subtask", which is empty for the only one."""
        names = self.contents.names
        return self._common_names(names) | {
            "subtask": names.get("subtasks", {}).get(str(self.subtask.pk), "")
        }

    @property
    def place(self) -> str:
        """The names of its phase and of its subtask, if there are several."""
        return ", ".join(filter(None, (self.names["phase"], self.names["subtask"])))

    @property
    def query(self) -> str:
        """The query string that leads to its phase, subtask and track, in the latest revision."""
        return f"?phase={self.phase.slug}{self.subtask.parameter}&track={self.track.slug}"

    @property
    def file_stem(self) -> str:
        return self.subtask.stem(self.file_suffix)

    @property
    def metrics(self) -> tuple[nerscore.Metric, ...]:
        return self.scheme.metrics

    @cached_property
    def entries(self) -> list[Entry]:
        """The entries of its track, unfiltered: never hand these to a page."""
        return [entry for entry in self.contents.entries if entry.track_id == self.track.pk]

    @cached_property
    def rows(self) -> list[Row]:
        access = self.phase_access
        if access.can_view_ranking:
            return [row_for(access, rank, entry) for rank, entry in rank_entries(self.entries, self.metric)]
        if not access.can_view_own_scores:
            return []
        return [
            row_for(access, None, entry) for entry in self.entries if access.viewer.belongs_to(entry.team_id)
        ]

    def row_of(self, run_id: int) -> Row | None:
        return next((row for row in self.rows if row.run_id == run_id), None)

    def column(self, metric: str, figure: str = "") -> list[float | None]:
        """One value per row. `figure` is "precision" or "recall"; by default what the metric ranks by."""
        key = figure or self.scheme.metric(metric).figure
        return [row.metrics[metric].get(key) if metric in row.metrics else None for row in self.rows]

    def median(self, metric: str, figure: str = "") -> float | None:
        """The participants' median, or None if the viewer may not see the ranking."""
        values = zip(self.column(metric, figure), self._is_participant, strict=True)
        present = [value for value, counts in values if counts and value is not None]
        return statistics.median(present) if present and self.phase_access.can_view_ranking else None

    @cached_property
    def _is_participant(self) -> list[bool]:
        return [row.role == Role.PARTICIPANT for row in self.rows]


def row_for(access: PhaseAccess, rank: int | None, entry: Entry) -> Row:
    known = access.can_identify(entry.team_id, entry.role)
    return Row(
        rank=rank,
        team=entry.name if known else access.alias(entry.alias_seed),
        role=entry.role,
        metrics=entry.metrics,
        run_id=entry.run_id,
        run_name=entry.run_name if known else "",
        received_at=datetime.fromisoformat(entry.received_at) if known and entry.received_at else None,
        url=entry.url,
        own=access.viewer.belongs_to(entry.team_id),
        known=known,
        team_id=entry.team_id,
        score_id=entry.score_id,
    )


def find_board(
    viewer: Viewer, phase: str = "", track: str = "", metric: str = "", revision: str = "", subtask: str = ""
) -> Board:
    """The board with these names. What is left out takes its default; what is unknown is not found."""
    task = viewer.task
    prefetch_related_objects([task], "phases", "tracks")
    phases, tracks = list(task.phases.all()), list(task.tracks.all())
    found_subtask = find_named(task.subtask_list, subtask, "subtask") if subtask else None
    if found_subtask and not phase:
        using = set(found_subtask.evaluations.exclude(gold=None).values_list("phase", flat=True))
        phases = [each for each in phases if each.pk in using] or phases
    found_phase = find_named(phases, phase, "phase") if phase or not phases else main_phase(phases)
    found_track = find_named(tracks, track, "track") if track else tracks[0]
    subtask_id = found_subtask.pk if found_subtask else None
    return board_of(viewer.access_to(found_phase), subtask_id, found_track, metric, revision)


def board_of(
    access: PhaseAccess, subtask_id: int | None, track: Track, metric: str = "", revision: str = ""
) -> Board:
    """The board of this subtask or, without one, of the first that the phase uses."""
    shown = shown_revision(access, revision)
    contents = contents_of(access.phase, shown, subtask_id)
    names = [each.name for each in contents.scheme.metrics]
    if metric and metric not in names:
        raise Http404(f"No such metric. The task has: {', '.join(names)}.")
    return Board(access, contents, track, metric or contents.ranking_metric, shown)


def boards_of(access: PhaseAccess, track: Track, revision: str = "") -> list[Board]:
    """The boards of all subtasks that the phase uses, in a fixed number of queries."""
    shown = shown_revision(access, revision)
    return [
        Board(access, each, track, each.ranking_metric, shown) for each in all_contents(access.phase, shown)
    ]


def contents_of(phase: Phase, revision: Revision | None, subtask_id: int | None) -> Contents:
    if subtask_id is None:
        evaluation = (phase.evaluations_with_gold or phase.evaluation_list)[0]
    else:
        evaluation = phase.evaluation_of(subtask_id)
    if revision is None:
        return LivePhase(phase, [evaluation]).parts[0]
    subtask = evaluation.subtask
    part = revision.parts.select_related("gold").filter(subtask=subtask).first()
    part = part or RevisionPart(revision=revision, ranking_metric=subtask.ranking_metric)
    part.subtask = subtask
    return part


def all_contents(phase: Phase, revision: Revision | None) -> Sequence[Contents]:
    if revision is None:
        return LivePhase(phase, phase.evaluations_with_gold).parts
    for part in revision.part_list:
        part.subtask.task = phase.task
    return revision.part_list


def shown_revision(access: PhaseAccess, name: str = "") -> Revision | None:
    """The revision of this name, by default the latest. None stands for the live board."""
    revisions = access.phase.revisions.all()
    if (
        name.isdecimal()
        and len(name) <= MOST_REVISION_DIGITS
        and (found := revisions.filter(number=int(name)).first())
    ):
        return found
    if name == LIVE and access.can_view_live_board:
        return None
    if name:
        raise Http404("No such revision.")
    return revisions.last() if access.phase.published_at else None


def main_phase(phases: Sequence[Phase]) -> Phase:
    """The latest phase to have opened. Endless post-evaluation does not displace the final ranking."""
    opened = [phase for phase in phases if phase.has_opened] or phases[:1]
    if len(opened) > 1 and opened[-1].deadline is None:
        same_text = phases_on_same_text(opened[-1])
        opened = [phase for phase in opened if phase.deadline and phase in same_text] or opened
    return opened[-1]


def find_named(options: Sequence[Named], slug: str, kind: str) -> Named:
    for option in options:
        if option.slug == slug:
            return option
    raise Http404(
        f"No such {kind}. The task has: {', '.join(option.slug for option in options) or 'none yet'}."
    )
