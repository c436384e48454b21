from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from nerboard.competitions.access import Viewer
from nerboard.competitions.models import Overall
from nerboard.competitions.views.guards import one_at_a_time, organizer_view, page
from nerboard.organizing.forms.overall import OverallForm
from nerboard.pages.forms import bound


@organizer_view
@one_at_a_time
def edit_overall(request: HttpRequest, viewer: Viewer, overall_id: int | None = None) -> HttpResponse:
    task = viewer.task
    overall = get_object_or_404(task.overalls, pk=overall_id) if overall_id else Overall(task=task)
    earlier = _describe(overall) if overall_id else ""
    form = bound(OverallForm, request, instance=overall)
    if not form.is_valid():
        return page(request, viewer, "organizing/overall_form.html", form=form)
    if (now := _describe(form.save())) != earlier:
        task.log(viewer.user, f"{'Changed' if overall_id else 'Added'} overall board {now}")
    return _done(request, viewer, f"{overall} is saved.")


@require_POST
@organizer_view
@one_at_a_time
def delete_overall(request: HttpRequest, viewer: Viewer, overall_id: int) -> HttpResponse:
    overall = get_object_or_404(viewer.task.overalls, pk=overall_id)
    viewer.task.log(viewer.user, f"Deleted overall board {overall}")
    overall.delete()
    return _done(request, viewer, f"{overall} is deleted.")


def _describe(overall: Overall) -> str:
    method = f"points ({', '.join(map(str, overall.points))})" if overall.points else "the mean"
    return f"{overall}: by {method} over {', '.join(each.slug for each in overall.subtasks.all())}"


def _done(request: HttpRequest, viewer: Viewer, message: str) -> HttpResponse:
    if viewer.task.phases.exclude(published_at=None).exists():
        message += " Published results stay as they are until you revise them."
    messages.success(request, message)
    return redirect("manage-subtasks", viewer.task.slug)
