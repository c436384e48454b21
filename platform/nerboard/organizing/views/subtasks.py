from itertools import pairwise

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from nerboard.competitions.access import Viewer
from nerboard.competitions.creation import add_subtask
from nerboard.competitions.models import Dataset, Gold, Subtask
from nerboard.competitions.views.guards import one_at_a_time, organizer_view, page, phase_of, user_of
from nerboard.organizing import structure
from nerboard.organizing.forms.changes import save_changes
from nerboard.organizing.forms.subtasks import NewSubtaskForm, SubtaskForm
from nerboard.organizing.gold_requests import request_copies
from nerboard.pages.forms import bound


@organizer_view
def subtasks(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Each subtask with its data, and its gold in each phase."""
    task = viewer.task
    if request.method == "POST":
        return _copy_golds(request, viewer)
    phases = list(task.phases.all())
    labelled = task.datasets.filter(kind__in=Dataset.LABELLED).values_list("subtask", "kind")
    kinds = set(labelled)
    previews = Gold.objects.first_previews().filter(phase__task=task)
    waiting = set(previews.values_list("phase", "subtask"))
    rows = [
        (
            subtask,
            [kind for kind in Dataset.LABELLED if (subtask.pk, kind) in kinds],
            [(phase.evaluation_of(subtask.pk), (phase.pk, subtask.pk) in waiting) for phase in phases],
        )
        for subtask in task.subtask_list
    ]
    overalls = task.overalls.prefetch_related("subtasks")
    return page(
        request,
        viewer,
        "organizing/subtasks.html",
        phases=phases,
        rows=rows,
        copies=[(a, b) for a, b in pairwise(phases) if structure.lacking_golds(a, b)],
        overalls=overalls,
    )


def _copy_golds(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    source, target = (
        phase_of(viewer, request.POST.get(name, "").replace("\0", "")) for name in ("source", "target")
    )
    if lacking := structure.lacking_golds(source, target):
        return redirect(request_copies(lacking, target, user_of(viewer)))
    messages.success(request, f"{target} has a gold for each subtask that {source} has one for.")
    return redirect("manage-subtasks", viewer.task.slug)


@organizer_view
@one_at_a_time
def edit_subtask(request: HttpRequest, viewer: Viewer, subtask_id: int | None = None) -> HttpResponse:
    task = viewer.task
    subtask = get_object_or_404(task.subtasks, pk=subtask_id) if subtask_id else Subtask(task=task)
    earlier_name = subtask.name
    form = bound(SubtaskForm if subtask_id else NewSubtaskForm, request, instance=subtask)
    if not form.is_valid():
        return page(request, viewer, "organizing/subtask_form.html", form=form)
    if not subtask_id:
        task.log(viewer.user, f"Added subtask {add_subtask(task, subtask)}")
    elif changes := save_changes(form):
        task.log(viewer.user, f"Changed subtask {earlier_name}: {changes}")
    messages.success(request, f"{subtask} is saved.")
    return redirect("manage-subtasks", task.slug)


@require_POST
@organizer_view
def delete_subtask(request: HttpRequest, viewer: Viewer, subtask_id: int) -> HttpResponse:
    subtask = get_object_or_404(viewer.task.subtasks, pk=subtask_id)
    structure.delete_subtask(subtask, user_of(viewer))
    messages.success(request, f"{subtask} is deleted.")
    return redirect("manage-subtasks", viewer.task.slug)
