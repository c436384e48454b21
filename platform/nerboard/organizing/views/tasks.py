from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from nerboard.accounts.views import signed_in
from nerboard.competitions.access import Viewer
from nerboard.competitions.models import Task
from nerboard.competitions.receipts import summary_of, warnings_on
from nerboard.competitions.views.guards import back, one_at_a_time, organizer_view, page, user_of
from nerboard.errors import NotAllowed
from nerboard.organizing import structure
from nerboard.organizing.checklist import publish_task
from nerboard.organizing.forms.changes import save_changes
from nerboard.organizing.forms.new_task import NewTaskForm
from nerboard.organizing.forms.tasks import OrganizerForm, SettingsForm
from nerboard.pages.forms import bound


@login_required
def new_task(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if not user.can_create_tasks:
        return render(request, "organizing/ask_to_create.html", status=403)
    form = bound(NewTaskForm, request)
    if not form.is_valid() or not (task := form.create(user)):
        return render(request, "organizing/new_task.html", {"form": form})
    for file in form.uploads:
        messages.success(request, summary_of(file))
    for warning in warnings_on(form.uploads):
        messages.warning(request, warning)
    if form.uploads and not form.is_preset:  # nothing opens on a scheme that nobody has seen at work
        return redirect("manage-scheme", task.slug)
    try:
        if "publish" in request.POST:
            publish_task(task, user)
        messages.success(request, "The task is open." if task.published else "The task is saved as a draft.")
    except NotAllowed as refusal:
        messages.warning(request, str(refusal))
    return redirect("manage", task.slug)


@require_POST
@organizer_view
def publish(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    publish_task(viewer.task, user_of(viewer))
    return back(request, viewer, "The task is open. Anyone can see it now.")


@organizer_view
@one_at_a_time
def settings(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = bound(SettingsForm, request, instance=Task.objects.get(pk=viewer.task.pk))
    if not form.is_valid():
        return page(request, viewer, "organizing/settings.html", form=form)
    if changes := save_changes(form):
        viewer.task.log(viewer.user, f"Changed the task: {changes}")
    messages.success(request, "The settings are saved.")
    return redirect("manage-settings", viewer.task.slug)


@organizer_view
def organizers(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = bound(OrganizerForm, request)
    if form.is_valid():
        try:
            structure.add_organizer(viewer.task, form.cleaned_data["username"], user_of(viewer))
        except NotAllowed as refusal:
            form.add_error("username", str(refusal))
        else:
            messages.success(request, "The organizer is added.")
            return redirect("manage-organizers", viewer.task.slug)
    return page(request, viewer, "organizing/organizers.html", form=form)


@require_POST
@organizer_view
def remove_organizer(request: HttpRequest, viewer: Viewer, user_id: int) -> HttpResponse:
    leaving = get_object_or_404(viewer.task.organizers, pk=user_id)
    structure.remove_organizer(viewer.task, leaving, user_of(viewer))
    if leaving == viewer.user:
        return redirect("home")
    return back(request, viewer, f"{leaving} no longer organizes this task.")
