"""Freezing a phase's ranking as numbered revisions."""

import hashlib
import json
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from nerboard.accounts.models import User
from nerboard.competitions.models import Phase, Team
from nerboard.errors import NotAllowed
from nerboard.jobs.backlog import has_backlog_from
from nerboard.jobs.kinds import chore
from nerboard.jobs.models import Job
from nerboard.jobs.work import mail
from nerboard.pages.zones import format_moment
from nerboard.results.contents import PART_CONTENTS, PHASE_CONTENTS, LivePhase, keep_training_data
from nerboard.results.models import Revision, RevisionPart
from nerboard.results.overall_rankings import OverallRanking
from nerboard.runs.models import Run
from nerboard.runs.rescoring import RESCORE, flagged_runs, has_rescoring_jobs
from nerboard.runs.scoring import SCORE

# Time for a web process to store a punctual upload, or to report that it still holds one.
IN_FLIGHT = timedelta(seconds=10)


def waiting_for(phase: Phase) -> str:
    """Why the ranking cannot be frozen yet, or nothing if it can."""
    last = phase.last_deadline
    if not phase.evaluations_with_gold:
        return "the gold"
    if not phase.published_at:
        if last is None:
            return "a deadline to be set"
        if timezone.now() <= last + IN_FLIGHT:
            kind = "the deadline" if last == phase.deadline else "the last extension"
            return f"{kind} ({format_moment(last, phase.time_zone)})"
        if has_backlog_from(last):
            return "uploads that arrived in time to be stored"
    if phase.task.gold_requests.changing_boards().filter(evaluations__phase=phase).exists():
        return "a change of the gold to be applied"
    if any(each.is_rescoring for each in phase.evaluation_list) or has_rescoring_jobs(phase):
        return "the rescoring to finish"
    if phase.runs.pending().exists():
        return "the last runs to be scored"
    return ""


def count_failed_runs(phase: Phase) -> int:
    """How many runs might count, had the site not failed to score them on the gold in use."""
    failed = Job.objects.filter(state=Job.State.FAILED, kind__in=[SCORE.name, RESCORE.name])
    runs = phase.runs.filter(pk__in=failed.values("subject"), withdrawn_at=None, disqualified_for="")
    lacks_score = Q(status=Run.Status.FAILED) | Q(pk__in=flagged_runs(phase.evaluation_list))
    return runs.filter(lacks_score, team__kind=Team.Kind.PARTICIPANT).count()


def draft_revision(phase: Phase) -> Revision:
    """The live boards, in the form that publishing would store. Its parts are in `part_list`."""
    live = LivePhase(phase, phase.evaluations_with_gold)
    contents = {name: getattr(live, name) for name in PHASE_CONTENTS}
    revision = Revision(phase=phase, number=phase.revisions.count() + 1, overall=live.overall, **contents)
    revision.part_list = [
        RevisionPart(
            revision=revision,
            subtask=part.subtask,
            gold=part.gold,
            scorer_version=part.scorer_version,
            ranking_metric=part.ranking_metric,
            metric_names=[metric.name for metric in part.scheme.metrics],
            rows=[entry._asdict() for entry in part.entries],
            **{name: getattr(part, name) for name in PART_CONTENTS},
        )
        for part in live.parts
    ]
    return revision


def fingerprint(revision: Revision) -> str:
    """A hash that is equal for two revisions that say the same."""
    content = [list(_beside_rows(revision).values()), *map(_ranking, revision.part_list), *revision.overall]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _ranking(part: RevisionPart) -> list[object]:
    rows = sorted(json.dumps(row, sort_keys=True) for row in part.rows)
    return [part.gold_id, part.scorer_version, part.ranking_metric, rows]


def _beside_rows(revision: Revision) -> dict[str, object]:
    """What it holds besides its rankings, by the name that a reader knows it by."""
    return {text: getattr(revision, name) for name, text in PHASE_CONTENTS.items()} | {
        text: [getattr(part, name) for part in revision.part_list] for name, text in PART_CONTENTS.items()
    }


def changed_parts(earlier: Revision, later: Revision) -> list[tuple[RevisionPart | None, RevisionPart]]:
    """Each part of the later one whose ranking differs, after that subtask's part in the earlier."""
    before = {part.subtask_id: part for part in earlier.part_list}
    pairs = [(before.get(part.subtask_id), part) for part in later.part_list]
    return [(old, new) for old, new in pairs if old is None or _ranking(old) != _ranking(new)]


def changed_overalls(
    earlier: Revision, later: Revision
) -> list[tuple[OverallRanking | None, OverallRanking | None]]:
    """Each overall board that differs, as the earlier and the later one have it, if they do."""
    before, after = (
        {each["slug"]: OverallRanking.load(each) for each in revision.overall}
        for revision in (earlier, later)
    )
    return [
        (before.get(slug), after.get(slug)) for slug in after | before if before.get(slug) != after.get(slug)
    ]


def changes_beside_rows(earlier: Revision, later: Revision) -> list[str]:
    """What else differs between the two, in words."""
    before = _beside_rows(earlier)
    return [text for text, value in _beside_rows(later).items() if value != before[text]]


def has_unpublished_changes(phase: Phase) -> bool:
    latest = phase.revisions.last()
    return latest is not None and fingerprint(latest) != fingerprint(draft_revision(phase))


@transaction.atomic
def publish(phase: Phase, organizer: User) -> Revision | None:
    """Publish now or, if something is still awaited, as soon as it has happened."""
    phase = Phase.objects.locked(phase.pk)
    if phase.published_at:
        raise NotAllowed("The results are already published. A change needs a revision.")
    if phase.deadline is None or not phase.evaluations_with_gold:
        raise NotAllowed("Only a phase with gold and a deadline has final results.")
    if waiting := waiting_for(phase):
        phase.publish_at = timezone.now()
        phase.save(update_fields=["publish_at"])
        phase.task.log(organizer, f"Asked to publish {phase}, waiting for {waiting}")
        return None
    return _store(draft_revision(phase), "Final results", organizer)


@transaction.atomic
def cancel_publication(phase: Phase, organizer: User) -> None:
    if not Phase.objects.filter(pk=phase.pk, published_at=None).update(publish_at=None):
        raise NotAllowed("The results are already published.")
    phase.task.log(organizer, f"Called off the publication of {phase}")


@transaction.atomic
def revise(phase: Phase, label: str, previewed: str, organizer: User) -> Revision:
    phase = Phase.objects.locked(phase.pk)
    if waiting := waiting_for(phase):
        raise NotAllowed(f"A revision has to wait for {waiting}.")
    if not has_unpublished_changes(phase):
        raise NotAllowed("Nothing has changed since the last revision.")
    revision = draft_revision(phase)
    if fingerprint(revision) != previewed:
        raise NotAllowed("The ranking changed after your preview. Please look at it again.")
    return _store(revision, label, organizer)


def _store(revision: Revision, label: str, organizer: User | None) -> Revision:
    phase = revision.phase
    revision.label = label
    revision.save()
    RevisionPart.objects.bulk_create(revision.part_list)
    keep_training_data(revision)
    phase.published_at = phase.published_at or revision.published_at
    phase.save(update_fields=["published_at"])
    phase.task.log(organizer, f"Published {revision} of {phase}: {label}")
    if phase.task.published:
        members = phase.task.memberships.filter(team__status=Team.Status.APPROVED)
        mail(members.values_list("user__email", flat=True), "results_published", revision=revision)
    return revision


@chore
def publish_what_is_due() -> None:
    """Only an organizer, who is told of them, may publish without the runs that failed."""
    due = Phase.objects.filter(published_at=None, publish_at__lte=timezone.now())
    for phase_id in [phase.pk for phase in due if not waiting_for(phase)]:
        with transaction.atomic():
            phase = Phase.objects.locked(phase_id)
            if due.filter(pk=phase_id).exists() and not waiting_for(phase) and not count_failed_runs(phase):
                _store(draft_revision(phase), "Final results", None)
