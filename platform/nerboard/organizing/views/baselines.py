from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from nerboard.competitions.access import Viewer
from nerboard.competitions.models import Task
from nerboard.competitions.views.guards import back, organizer_view, subtask_of, user_of
from nerboard.errors import NotAllowed
from nerboard.organizing.forms.baselines import BaselineForm
from nerboard.training.baselines import cancel_baselines, start_baselines


def baselines_context(task: Task) -> dict[str, Any]:
    """What training/_manage.html shows."""
    # A cancelled or failed training leaves the model before it in use.
    shown = {*task.baselines.newest(), *task.baselines.current()}
    return {
        "baseline_form": BaselineForm(task),
        "baselines": sorted(shown, key=lambda each: (each.subtask_id, -each.pk)),
        "is_training": any(each.is_active for each in shown),
        "unfinished_count": sum(each.is_active and not each.model for each in shown),
    }


@require_POST
@organizer_view
def train(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = BaselineForm(viewer.task, request.POST)
    if not form.is_valid():
        raise NotAllowed("Choose among the recipes, languages and training data that are on offer now.")
    subtasks = viewer.task.subtask_list if "all" in request.POST else [subtask_of(request, viewer)]
    started = start_baselines(
        {each: lender for each in subtasks if (lender := form.data_for(each))},
        form.cleaned_data["recipe"],
        viewer.user,
        language=form.cleaned_data.get("language"),
        encoder=form.cleaned_data.get("encoder", ""),
    )
    queued = f"{len(started)} trainings are" if len(started) > 1 else "The training is"
    return back(request, viewer, f"{queued} queued. Scoring goes on meanwhile.")


@require_POST
@organizer_view
def cancel(request: HttpRequest, viewer: Viewer, baseline_id: int | None = None) -> HttpResponse:
    """One training, or all of the task's."""
    baselines = viewer.task.baselines
    chosen = (
        list(baselines.unfinished())
        if baseline_id is None
        else [get_object_or_404(baselines, pk=baseline_id)]
    )
    cancel_baselines(chosen, user_of(viewer))
    return back(request, viewer, "The training is cancelled.")
