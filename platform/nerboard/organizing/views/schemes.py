"""How a subtask is scored and its files are read, and changing that after a preview."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

import nerscore
from nerboard.competitions.access import Viewer
from nerboard.competitions.downloads import scheme_key
from nerboard.competitions.models import Dataset, Gold, Subtask
from nerboard.competitions.views.guards import organizer_view, page, subtask_of, user_of
from nerboard.errors import NotAllowed
from nerboard.organizing import scheme_changes
from nerboard.organizing.forms.schemes import SchemeForm
from nerboard.organizing.gold_requests import request_scheme
from nerboard.organizing.samples import ReadingSample
from nerboard.pages.forms import bound, refusal_as_error

NOT_APPLIED = "The scheme was not applied, since a file of this task cannot be read under it."
SCORING_SAVED = "The scoring is saved."


def scheme_url(subtask: Subtask) -> str:
    return reverse("manage-scheme", args=[subtask.task.slug]) + subtask.query


@organizer_view
def scheme(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    subtask = subtask_of(request, viewer)
    others = [each for each in viewer.task.subtask_list if each.scheme != subtask.scheme]
    initial = {"seen": scheme_changes.state_of(subtask)}
    form = bound(SchemeForm, request, current=subtask, others=others, initial=initial)
    if form.is_valid() and (chosen := form.chosen):
        if form.cleaned_data["seen"] != initial["seen"]:
            return _look_again(request, subtask, scheme_changes.CHANGED_MEANWHILE)
        try:
            readings = scheme_changes.read_under(subtask, chosen.scheme, chosen.ranking_metric)
        except nerscore.Refusal as refusal:
            form.add_error(None, [NOT_APPLIED, *refusal_as_error(refusal).messages])
        else:
            is_rescored = chosen.scheme != subtask.scheme
            return page(
                request,
                viewer,
                "organizing/scheme_preview.html",
                subtask=subtask,
                scored=chosen,
                definition=nerscore.write_scheme(chosen.scheme).decode(),
                seen=initial["seen"],
                is_rescored=is_rescored,
                runs=subtask.runs.filter(status="scored").count(),
                readings=_shown([(each.file, each.corpus) for each in readings if is_rescored]),
            )
    files = scheme_changes.labelled_files(subtask)
    same_file = {file.sha256: file for file in reversed(files)}
    return page(
        request,
        viewer,
        "organizing/scheme.html",
        subtask=subtask,
        scored=subtask,
        scheme_key=scheme_key(subtask),
        form=form,
        gold_requests=viewer.task.gold_requests.unsettled().filter(arguments__subtask=subtask.pk),
        rescoring=[each for each in subtask.evaluations.all() if each.is_rescoring],
        readings=_shown([(file, same_file[file.sha256].corpus()) for file in files]),
    )


def _shown(files: list[tuple[Gold | Dataset, nerscore.Corpus]]) -> list[dict[str, Any]]:
    """Each distinct file once, since phases often share a gold."""
    firsts = {file.sha256: (file, corpus) for file, corpus in reversed(files)}
    return [
        {
            "name": file.file_name,
            "roles": [_role(each) for each, _ in files if each.sha256 == file.sha256],
            "warnings": corpus.warnings,
            "entities_before": file.statistics["entities"],
            "sample": ReadingSample.of(corpus, "the file"),
        }
        for file, corpus in files
        if firsts[file.sha256][0] is file
    ]


def _role(file: Gold | Dataset) -> str:
    return f"Gold of {file.phase}" if isinstance(file, Gold) else file.get_kind_display()


def _look_again(request: HttpRequest, subtask: Subtask, problem: str) -> HttpResponse:
    messages.error(request, problem)
    return redirect(scheme_url(subtask))


@require_POST
@organizer_view
def apply_scheme(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    subtask, metric = subtask_of(request, viewer), request.POST.get("ranking_metric", "")
    try:
        chosen = nerscore.read_scheme(request.POST.get("definition", "").encode())
        if metric not in [each.name for each in chosen.metrics]:
            raise NotAllowed("The scheme has no such metric.")
        if (chosen, metric) == (subtask.scheme, subtask.ranking_metric):  # a second click
            messages.success(request, SCORING_SAVED)
            return redirect(scheme_url(subtask))
        seen = request.POST.get("seen", "")
        scheme_changes.require_state(subtask, seen)
    except (nerscore.Refusal, NotAllowed) as refusal:
        return _look_again(request, subtask, str(refusal))
    return redirect(request_scheme(subtask, chosen, metric, seen, user_of(viewer)))
