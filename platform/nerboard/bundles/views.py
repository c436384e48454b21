from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from nerboard.accounts.views import signed_in
from nerboard.bundles.contents import BadBundle
from nerboard.bundles.exporting import export_bundle
from nerboard.bundles.importing import import_bundle, warnings_after_import
from nerboard.bundles.reading import read_bundle
from nerboard.competitions.access import Viewer
from nerboard.competitions.downloads import attachment
from nerboard.competitions.views.guards import organizer_view
from nerboard.pages.forms import DropZone, bound

WARNINGS_SHOWN = 12


class ImportForm(forms.Form):
    file = forms.FileField(
        label="Bundle", widget=DropZone({"accept": ".zip"}), help_text="A zip with a task.toml."
    )
    slug = forms.SlugField(
        label="Address",
        required=False,
        max_length=50,
        help_text="As in /tasks/ADDRESS/. Leave empty for the bundle's own.",
    )


@login_required
def import_task(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if not user.can_create_tasks:
        return render(request, "organizing/ask_to_create.html", status=403)
    form = bound(ImportForm, request)
    if not form.is_valid():
        return render(request, "bundles/import.html", {"form": form})
    file = form.cleaned_data["file"]
    try:
        task = import_bundle(
            read_bundle(file.read(), file.name, form.cleaned_data["slug"]), user, publish=False
        )
    except BadBundle as error:
        return render(request, "bundles/import.html", {"form": form, "mistakes": error.mistakes})
    messages.success(request, "The task is imported as a draft. Check its dates and its data, then open it.")
    warnings = warnings_after_import(task)
    for warning in warnings[:WARNINGS_SHOWN]:
        messages.warning(request, warning)
    if more := len(warnings[WARNINGS_SHOWN:]):
        messages.warning(request, f"The pages of the phases and the data have {more} more to look at.")
    return redirect("manage", task.slug)


@organizer_view
def export_task(request: HttpRequest, viewer: Viewer) -> FileResponse:
    content = export_bundle(viewer.task, viewer.user)
    return attachment(content, f"{viewer.task.slug}-bundle-WITH-GOLD.zip", "application/zip")
