from collections import defaultdict

from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import Count, F, Min, Q, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from nerboard.competitions.access import Viewer
from nerboard.competitions.models import Evaluation, Task, Team
from nerboard.competitions.views.guards import back, organizer_view, page
from nerboard.jobs.kinds import retry
from nerboard.jobs.models import Job, Queue
from nerboard.jobs.worker import served_queues
from nerboard.organizing.checklist import checklist
from nerboard.runs.models import Run
from nerboard.serving.health import free_space, is_short

SHOWN_AT_MOST = 50


@organizer_view
def dashboard(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    task = viewer.task
    prefetch_related_objects([task], "phases__extensions")  # the checklist and the table share their golds
    steps, free_bytes = checklist(task), min(free_space().values())
    teams = task.teams.filter(kind=Team.Kind.PARTICIPANT).aggregate(
        **{status: Count("pk", filter=Q(status=status)) for status in Team.Status.values}
    )
    runs = task.runs.aggregate(
        **{status: Count("pk", filter=Q(status=status)) for status in Run.Status.values}
    )
    return page(
        request,
        viewer,
        "organizing/dashboard.html",
        steps=steps,
        all_done=all(step.done for step in steps),
        teams=teams,
        runs=runs,
        phases=task.phases.all(),
        queues=_queues(task),
        free_bytes=free_bytes,
        is_short_of_space=is_short(free_bytes),
        has_object_store=settings.HAS_OBJECT_STORE,
        failed_jobs=task.jobs.filter(state=Job.State.FAILED).order_by("-pk")[:SHOWN_AT_MOST],
        identical=_identical_runs(task),
    )


def _queues(task: Task) -> list[dict[str, object]]:
    waiting = Q(state=Job.State.WAITING)
    figures = task.jobs.values("queue").annotate(
        waiting=Count("pk", filter=waiting),
        running=Count("pk", filter=Q(state=Job.State.RUNNING)),
        oldest=Min("created_at", filter=waiting),
    )
    by_queue, served = {each["queue"]: dict(each) for each in figures}, served_queues()
    titles = {Queue.SCORE: "Scoring", Queue.BULK: "Rescoring and analyses", Queue.TRAIN: "Training"}
    return [{"title": titles[queue], "served": queue in served, **by_queue.get(queue, {})} for queue in Queue]


def _identical_runs(task: Task) -> list[list[Run]]:
    """Groups of runs from different teams that predict the same spans in the same text, in any format."""
    runs = task.runs.exclude(predictions="").exclude(team__kind=Team.Kind.TRIAL)
    shared = (
        runs.values("subtask", "predictions").annotate(teams=Count("team", distinct=True)).filter(teams__gt=1)
    )
    first_of_each_team = (
        runs.filter(predictions__in=shared.order_by().values("predictions"))
        .values("subtask", "phase", "predictions", "team")
        .annotate(first=Min("pk"))
        .order_by()
        .values("first")
    )
    found = task.runs.filter(pk__in=first_of_each_team).select_related("team", "subtask")
    texts = _shared_texts(task)
    groups: dict[tuple[int, int, str], dict[int, Run]] = defaultdict(dict)
    for run in found.order_by("predictions", "subtask", "pk")[:SHOWN_AT_MOST]:
        text = texts.get((run.phase_id, run.subtask_id), run.phase_id)
        groups[run.subtask_id, text, run.predictions].setdefault(run.team_id, run)
    return [list(by_team.values()) for by_team in groups.values() if len(by_team) > 1]


def _shared_texts(task: Task) -> dict[tuple[int, int], int]:
    """By the ids of a phase and a subtask, the lowest id of the phases that share its test set, if any do."""
    sharing = Evaluation.objects.filter(phase__task=task, gold__same_text__subtask=F("subtask"))
    rows = sharing.values_list("phase", "subtask").annotate(other=Min("gold__same_text__phase")).order_by()
    return {(phase, subtask): min(phase, other) for phase, subtask, other in rows}


@require_POST
@organizer_view
def retry_job(request: HttpRequest, viewer: Viewer, job_id: int) -> HttpResponse:
    job = get_object_or_404(viewer.task.jobs, pk=job_id)
    retry(job)
    viewer.task.log(viewer.user, f"Tried {job} again")
    return back(request, viewer, "The job is queued again.")


@organizer_view
def audit_log(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    entries = Paginator(viewer.task.audit_log.select_related("actor", "about"), SHOWN_AT_MOST)
    return page(
        request, viewer, "organizing/audit_log.html", entries=entries.get_page(request.GET.get("page"))
    )
