"""The lines of a ranking. An entry is the whole truth; `boards` shows a viewer their part of it."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from nerboard.competitions.models import Evaluation, Phase, Team
from nerboard.results.selection import Candidates, CountingRun, counting_runs
from nerboard.runs.models import Metrics
from nerscore import rank_by, value_of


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


def live_entries(phase: Phase, evaluations: Sequence[Evaluation]) -> dict[int, list[Entry]]:
    """By subtask id, the entries of all tracks."""
    by_gold = entries_of(phase, map(Candidates.of, evaluations))
    entries = {each.subtask_id: list(by_gold[each.gold_id]) for each in evaluations}
    track_ids = [track.pk for track in phase.task.tracks.all()]
    for reference in phase.references.filter(subtask__in=entries):
        entries[reference.subtask_id] += [
            Entry(track_id, Role.REFERENCE.value, reference.name, reference.headline, url=reference.url)
            for track_id in track_ids
            if reference.track_id in (None, track_id)
        ]
    return entries


def entries_of(phase: Phase, candidates: Iterable[Candidates]) -> Mapping[int | None, list[Entry]]:
    """By gold id, the counting runs of the teams that a board shows, with their present names and roles."""
    shown = phase.task.teams.filter(status=Team.Status.APPROVED).exclude(kind=Team.Kind.TRIAL).order_by()
    fields = shown.values_list("pk", "kind", "had_organizer", "name", "alias_seed")
    teams = {
        pk: (Role.ORGANIZERS.value if had_organizer else kind, name, alias_seed)
        for pk, kind, had_organizer, name, alias_seed in fields
    }
    return {
        gold_id: [_entry(run, *teams[run.team_id]) for run in runs if run.team_id in teams]
        for gold_id, runs in counting_runs(phase, candidates).items()
    }


def _entry(run: CountingRun, role: str, name: str, alias_seed: str) -> Entry:
    track_id, team_id, run_id, run_name, score_id, metrics, received_at = run
    return Entry(track_id, role, name, metrics, team_id, alias_seed, run_id, run_name, received_at, score_id)


def rank_entries(entries: Iterable[Entry], metric: str) -> list[tuple[int | None, Entry]]:
    """One track's entries, best first. Ties share a rank, and the ranks after them are skipped."""
    return rank_by(
        sorted(entries, key=lambda entry: entry.run_id or 0),
        lambda entry: value_of(entry.metrics, metric),
        lambda entry: entry.role == Role.PARTICIPANT,
    )
