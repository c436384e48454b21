"""Which run counts for each team. An entry is the whole truth; `boards` shows a viewer their part of it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from nerboard.competitions.models import Phase, Team
from nerboard.runs.models import Metrics, Run, Score


class Role(StrEnum):
    """Only participants are ranked."""

    PARTICIPANT = "participant"
    ORGANIZERS = "organizers"
    BASELINE = "baseline"
    REFERENCE = "reference"


@dataclass(frozen=True)
class Entry:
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


class _Candidate(NamedTuple):
    track_id: int
    team_id: int
    chosen: bool
    score_id: int
    metrics: Any


def figure_of(metrics: Metrics | None, metric: str) -> float | None:
    """The number that a metric ranks by, or nothing if the metric does not apply to the run."""
    figures = (metrics or {}).get(metric, {})
    value: float | None = figures.get("f1", figures.get("accuracy"))
    return value


def comparable(value: float | None) -> float:
    # Equal fractions can differ in a float's last bit, and must still tie.
    return -1.0 if value is None else round(value, 10)


def standing_scores(phase: Phase, gold_id: int | None = None, scorer_version: str = "") -> QuerySet[Score]:
    """The scores that may count, by default at the versions of the live board."""
    runs = Run.objects.standing().filter(phase=phase, team__status=Team.Status.APPROVED)
    return Score.objects.filter(
        run__in=runs.exclude(team__kind=Team.Kind.TRIAL),
        gold_id=gold_id or phase.gold_id or 0,
        scorer_version=scorer_version or phase.scorer_version,
        headline__isnull=False,
    )


def live_entries(phase: Phase) -> list[Entry]:
    return counting_entries(phase, standing_scores(phase)) + _reference_entries(phase)


def counting_entries(phase: Phase, scores: QuerySet[Score]) -> list[Entry]:
    """One entry for each team and track that has a run among these scores."""
    task = phase.task
    by_team: dict[tuple[int, int], list[_Candidate]] = defaultdict(list)
    oldest_first = scores.order_by("run__received_at", "run_id")
    for values in oldest_first.values_list("run__track_id", "run__team_id", "run__chosen", "pk", "headline"):
        by_team[values[:2]].append(_Candidate(*values))
    teams = {team.pk: team for team in task.teams.only("task", "name", "kind", "alias_seed")}
    metrics = [task.ranking_metric, *task.metrics]
    counting = [
        # A retrained baseline replaces the earlier one. Keeping the best would be tuning on the test set.
        runs[-1] if teams[team_id].kind == Team.Kind.BASELINE else _counting(runs, phase.counting, metrics)
        for (_, team_id), runs in by_team.items()
    ]
    details = Score.objects.filter(pk__in=[each.score_id for each in counting])
    runs_by_score = {
        pk: rest for pk, *rest in details.values_list("pk", "run_id", "run__name", "run__received_at")
    }
    insiders = Q(user__organized_tasks=task) | Q(user__is_superuser=True)
    with_organizer = set(task.memberships.filter(insiders).values_list("team_id", flat=True))
    return [
        _entry(each, teams[each.team_id], each.team_id in with_organizer, runs_by_score[each.score_id])
        for each in counting
    ]


def _counting(runs: Sequence[_Candidate], rule: str, metrics: Sequence[str]) -> _Candidate:
    if rule == Phase.Counting.BEST:
        # Flat runs lack CNEC's ranking metric, so the first metric that some run has decides.
        metric = next(name for name in metrics if any(name in run.metrics for run in runs))
        return max(runs, key=lambda run: comparable(figure_of(run.metrics, metric)))
    chosen = [run for run in runs if run.chosen] if rule == Phase.Counting.CHOSEN else []
    return (chosen or runs)[-1]


def _entry(counting: _Candidate, team: Team, has_organizer: bool, run: Sequence[Any]) -> Entry:
    run_id, run_name, received_at = run
    role = Role.ORGANIZERS if has_organizer else Role(team.kind)
    return Entry(
        track_id=counting.track_id,
        role=role.value,
        name=team.name,
        metrics=counting.metrics,
        team_id=team.pk,
        alias_seed=team.alias_seed,
        run_id=run_id,
        run_name=run_name,
        received_at=received_at.isoformat(),
        score_id=counting.score_id,
    )


def _reference_entries(phase: Phase) -> list[Entry]:
    track_ids = list(phase.task.tracks.values_list("pk", flat=True))
    return [
        Entry(track_id, Role.REFERENCE.value, reference.name, reference.headline, url=reference.url)
        for reference in phase.references.all()
        for track_id in track_ids
        if reference.track_id in (None, track_id)
    ]


def ranked(entries: Iterable[Entry], metric: str) -> list[tuple[int | None, Entry]]:
    """One track's entries, best first. Ties share a rank, and the ranks after them are skipped."""

    def value(entry: Entry) -> float:
        return comparable(figure_of(entry.metrics, metric))

    result: list[tuple[int | None, Entry]] = []
    ranks: dict[float, int] = {}
    ahead = 0
    for entry in sorted(entries, key=lambda entry: (-value(entry), entry.run_id or 0)):
        if entry.role == Role.PARTICIPANT and metric in entry.metrics:
            ahead += 1
            result.append((ranks.setdefault(value(entry), ahead), entry))
        else:
            result.append((None, entry))
    return result
