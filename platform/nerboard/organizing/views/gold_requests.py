"""The page that an organizer waits on while a job works on her golds."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from nerboard.competitions.access import Viewer
from nerboard.competitions.models import Evaluation, Gold, GoldRequest
from nerboard.competitions.receipts import summary_of
from nerboard.competitions.views.guards import organizer_view, page
from nerboard.jobs.models import Job
from nerboard.jobs.worker import served_queues
from nerboard.organizing.gold_requests import GOLD_REQUEST
from nerboard.organizing.views.schemes import SCORING_SAVED, scheme_url


@organizer_view
def gold_request(request: HttpRequest, viewer: Viewer, request_id: int) -> HttpResponse:
    asked = get_object_or_404(viewer.task.gold_requests.defer("difference"), pk=request_id)
    if asked.state == GoldRequest.State.DONE:
        messages.success(request, _news_of(asked))
        url = asked.preview.get_absolute_url() if asked.preview else _origin_of(asked)
        # A plain redirect would have htmx put a part of the next page into this one.
        return (
            HttpResponse(headers={"HX-Redirect": url}) if "HX-Request" in request.headers else redirect(url)
        )
    if asked.needs_attention:
        asked.needs_attention = False
        asked.save(update_fields=["needs_attention"])
    job = Job.objects.filter(kind=GOLD_REQUEST.name, subject=asked.pk)
    return page(
        request,
        viewer,
        "organizing/gold_request.html",
        gold_request=asked,
        origin=_origin_of(asked),
        is_running=job.filter(state=Job.State.RUNNING).exists(),
        has_worker=GOLD_REQUEST.queue in served_queues(),
    )


def _news_of(done: GoldRequest) -> str:
    if done.preview:
        return summary_of(done.preview)  # its page has the warnings
    if done.kind == GoldRequest.Kind.SCHEME:
        return SCORING_SAVED
    if any(each.is_rescoring for each in done.evaluations.all()):
        return "The board switches to the new gold once every run is rescored."
    return "The gold is in place."


def _origin_of(asked: GoldRequest) -> str:
    """The page of what it works on, or else the list of subtasks with their golds."""
    task, arguments = asked.task, asked.arguments
    if subtask := task.subtasks.filter(pk=arguments.get("subtask", 0)).first():
        return scheme_url(subtask)
    applied = Gold.objects.filter(pk=arguments.get("gold", 0)).first()
    evaluations: list[Evaluation] = [applied.evaluation] if applied else list(asked.evaluations.all())
    if len(evaluations) == 1:
        return evaluations[0].get_absolute_url()
    return reverse("manage-subtasks", args=[task.slug])
