from collections import defaultdict

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from nerboard.competitions import datasets, golds
from nerboard.competitions.access import Viewer
from nerboard.competitions.downloads import attachment
from nerboard.competitions.leaks import hidden_leaks
from nerboard.competitions.models import GoldLeak
from nerboard.competitions.receipts import summary_of
from nerboard.competitions.views.guards import back, organizer_view, page, subtask_of, user_of
from nerboard.organizing.forms.data import DatasetForm, problems_on
from nerboard.organizing.views.baselines import baselines_context
from nerboard.pages.forms import bound


@organizer_view
def data(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    task, subtask = viewer.task, subtask_of(request, viewer)
    form = bound(DatasetForm, request)
    if form.is_valid():
        with problems_on(form):
            dataset = datasets.add_dataset(subtask, form.cleaned_data["kind"], form.incoming(), viewer.user)
            messages.success(request, summary_of(dataset))  # the page has its warnings
            return redirect(dataset)
    stamp = golds.golds_stamp(task)
    leaks: dict[int, dict[tuple[int, int], GoldLeak]] = defaultdict(dict)
    for leak in hidden_leaks(task).filter(dataset__subtask=subtask).for_display().order_by("gold__version"):
        leaks[leak.dataset_id][leak.gold.phase_id, leak.gold.subtask_id] = leak
    offered = set(datasets.offered_datasets(task))
    files = [(each, each in offered, list(leaks[each.pk].values())) for each in subtask.datasets.all()]
    return page(
        request,
        viewer,
        "organizing/data.html",
        subtask=subtask,
        form=form,
        files=files,
        golds_stamp=stamp,
        **baselines_context(task),
    )


@organizer_view
def dataset(request: HttpRequest, viewer: Viewer, dataset_id: int) -> FileResponse | HttpResponse:
    found = get_object_or_404(viewer.task.datasets, pk=dataset_id)
    if request.method != "POST":
        return attachment(found.content(), found.file_name)
    if "offer" in request.POST:
        golds.require_golds_as_seen(viewer.task, request.POST.get("seen", ""))
        datasets.offer_anyway(found, user_of(viewer))
        return back(request, viewer, f"Teams can now download {found}.")
    datasets.remove_dataset(found, viewer.user)
    return back(request, viewer, f"{found} is removed.")
