"""The lines of a ranking. An entry is the whole truth; `boards` shows a viewer their part of it."""

from collections.abc import Iterable
from enum import StrEnum
from operator import itemgetter
from typing import Any, NamedTuple

from nerboard.competitions.models import Phase, Team
from nerboard.results.counting import CountingRun, comparable, live_counting_runs
from nerboard.runs.models import Metrics


class Role(StrEnum):
    """Only participants are ranked."""

    PARTICIPANT = "participant"
    ORGANIZERS = "organizers"
    BASELINE = "baseline"
    REFERENCE = "reference"


class Entry(NamedTuple):
    """Plain JSON values only: a revision stores its entries as they are."""

    track_id: int
    role: str
    name: str
    metrics: Metrics
    team_id: int | None = None
    alias_seed: str = ""
    run_id: int | None = None
    run_name: str = ""
    received_at: str = ""
    score_id: int | None = None
    url: str = ""


def figure_of(metrics: Metrics | None, metric: str) -> float | None:
    """The number that a metric ranks by, or nothing if the metric does not apply to the run."""
    figures = (metrics or {}).get(metric, {})
    value: float | None = figures.get("f1", figures.get("accuracy"))
    return value


def live_entries(phase: Phase) -> list[Entry]:
    return entries_of(phase, live_counting_runs(phase)) + _reference_entries(phase)


def entries_of(phase: Phase, counting: Iterable[CountingRun]) -> list[Entry]:
    """The counting runs of the teams that a board shows, with each team's present name and role."""
    task = phase.task
    shown = task.teams.filter(status=Team.Status.APPROVED).exclude(kind=Team.Kind.TRIAL).order_by()
    fields = shown.values_list("pk", "kind", "had_organizer", "name", "alias_seed")
    teams: dict[int, dict[str, Any]] = {
        pk: {"role": Role.ORGANIZERS.value if had_organizer else kind, "name": name, "alias_seed": alias_seed}
        for pk, kind, had_organizer, name, alias_seed in fields
    }
    return [Entry(**run._asdict(), **teams[run.team_id]) for run in counting if run.team_id in teams]


def _reference_entries(phase: Phase) -> list[Entry]:
    track_ids = [track.pk for track in phase.task.tracks.all()]
    return [
        Entry(track_id, Role.REFERENCE.value, reference.name, reference.headline, url=reference.url)
        for reference in phase.references.all()
        for track_id in track_ids
        if reference.track_id in (None, track_id)
    ]


def ranked(entries: Iterable[Entry], metric: str) -> list[tuple[int | None, Entry]]:
    """One track's entries, best first. Ties share a rank, and the ranks after them are skipped."""

    valued = [(-comparable(figure_of(entry.metrics, metric)), entry.run_id or 0, entry) for entry in entries]
    result: list[tuple[int | None, Entry]] = []
    ranks: dict[float, int] = {}
    ahead = 0
    for value, _, entry in sorted(valued, key=itemgetter(0, 1)):
        if entry.role == Role.PARTICIPANT and metric in entry.metrics:
            ahead += 1
            result.append((ranks.setdefault(value, ahead), entry))
        else:
            result.append((None, entry))
    return result
