"""The one row builder. Page, API, exports and analyses all show a `Board`."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple, TypeVar

from django.db.models import prefetch_related_objects
from django.http import Http404

import nerscore
from nerboard.competitions.access import BoardAccess, Sight, Viewer, phases_on_same_text
from nerboard.competitions.models import Gold, Phase, Task, Track
from nerboard.results.contents import LiveContents
from nerboard.results.entries import Entry, Role, ranked
from nerboard.results.models import Revision
from nerboard.runs.models import Metrics

LIVE = "live"
Named = TypeVar("Named", Phase, Track)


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


@dataclass(frozen=True)
class Board:
    sight: Sight
    track: Track
    metric: str
    revision: Revision | None

    @property
    def phase(self) -> Phase:
        return self.sight.phase

    @property
    def task(self) -> Task:
        return self.sight.viewer.task

    @cached_property
    def access(self) -> BoardAccess:
        return BoardAccess(self.sight, self.revision)

    @cached_property
    def contents(self) -> Revision | LiveContents:
        """Unfiltered. Whatever a page or file shows of the board comes from here, never from the task."""
        return self.revision or LiveContents(self.phase)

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
        """The names of the board's "task", "phase" and "track"."""
        names = self.contents.names
        track = names["tracks"].get(str(self.track.pk), self.track.name)  # it may be newer than the revision
        return {"task": names["task"], "phase": names["phase"], "track": track}

    @property
    def revision_name(self) -> str:
        return str(self.revision.number) if self.revision else LIVE

    @property
    def file_stem(self) -> str:
        """Every file made from the board names its revision."""
        revision = f"revision-{self.revision.number}" if self.revision else LIVE
        return f"{self.task.slug}-{self.phase.slug}-{self.track.slug}-{revision}"

    @cached_property
    def metrics(self) -> list[nerscore.Metric]:
        return list(self.task.metrics.values())

    @cached_property
    def entries(self) -> list[Entry]:
        """Unfiltered: never hand these to a page."""
        contents = self.contents
        entries = stored_entries(contents) if isinstance(contents, Revision) else contents.entries
        return [entry for entry in entries if entry.track_id == self.track.pk]

    @cached_property
    def rows(self) -> list[Row]:
        sight = self.sight
        if sight.can_view_ranking:
            return [row_for(sight, rank, entry) for rank, entry in ranked(self.entries, self.metric)]
        if not sight.own_scores:
            return []
        return [
            row_for(sight, None, entry) for entry in self.entries if sight.viewer.belongs_to(entry.team_id)
        ]

    def row_of(self, run_id: int) -> Row | None:
        return next((row for row in self.rows if row.run_id == run_id), None)

    def column(self, metric: str, figure: str = "") -> list[float | None]:
        """One value per row. `figure` is "precision" or "recall"; by default what the metric ranks by."""
        key = figure or self.task.metrics[metric].figure
        return [row.metrics[metric].get(key) if metric in row.metrics else None for row in self.rows]

    def median(self, metric: str, figure: str = "") -> float | None:
        """Of the participants."""
        values = zip(self.column(metric, figure), self._is_participant, strict=True)
        present = [value for value, counts in values if counts and value is not None]
        return statistics.median(present) if present and self.sight.can_view_ranking else None

    @cached_property
    def _is_participant(self) -> list[bool]:
        return [row.role == Role.PARTICIPANT for row in self.rows]


def stored_entries(revision: Revision) -> list[Entry]:
    return [Entry(**fields) for fields in revision.entries]


def row_for(sight: Sight, rank: int | None, entry: Entry) -> Row:
    known = sight.can_identify(entry.team_id, entry.role)
    return Row(
        rank=rank,
        team=entry.name if known else sight.alias(entry.alias_seed),
        role=entry.role,
        metrics=entry.metrics,
        run_id=entry.run_id,
        run_name=entry.run_name if known else "",
        received_at=datetime.fromisoformat(entry.received_at) if known and entry.received_at else None,
        url=entry.url,
        own=sight.viewer.belongs_to(entry.team_id),
        known=known,
        team_id=entry.team_id,
        score_id=entry.score_id,
    )


def find_board(
    viewer: Viewer, phase: str = "", track: str = "", metric: str = "", revision: str = ""
) -> Board:
    """The board with these names. What is left out takes its default; what is unknown is not found."""
    task = viewer.task
    prefetch_related_objects([task], "phases", "tracks")
    phases, tracks = list(task.phases.all()), list(task.tracks.all())
    found_phase = _named(phases, phase, "phase") if phase or not phases else main_phase(phases)
    found_track = _named(tracks, track, "track") if track else tracks[0]
    if metric and metric not in task.metrics:
        raise Http404(f"No such metric. The task has: {', '.join(task.metrics)}.")
    return board_of(viewer.sight(found_phase), found_track, metric, revision)


def board_of(sight: Sight, track: Track, metric: str = "", revision: str = "") -> Board:
    shown = shown_revision(sight, revision)
    ranking_metric = shown.ranking_metric if shown else sight.viewer.task.ranking_metric
    return Board(sight, track, metric or ranking_metric, shown)


def shown_revision(sight: Sight, name: str = "") -> Revision | None:
    """The revision of this name, by default the latest. None stands for the live board."""
    revisions = sight.phase.revisions.all()
    if name.isdecimal() and len(name) < 9 and (found := revisions.filter(number=int(name)).first()):
        return found
    if name == LIVE and sight.can_view_live_board:
        return None
    if name:
        raise Http404("No such revision.")
    return revisions.last() if sight.phase.published_at else None


def main_phase(phases: Sequence[Phase]) -> Phase:
    """The latest phase to have opened. Endless post-evaluation does not displace the final ranking."""
    opened = [phase for phase in phases if phase.has_opened] or phases[:1]
    if len(opened) > 1 and opened[-1].deadline is None:
        same_text = phases_on_same_text(opened[-1])
        opened = [phase for phase in opened if phase.deadline and phase in same_text] or opened
    return opened[-1]


def _named(options: Sequence[Named], slug: str, kind: str) -> Named:
    for option in options:
        if option.slug == slug:
            return option
    raise Http404(
        f"No such {kind}. The task has: {', '.join(option.slug for option in options) or 'none yet'}."
    )
