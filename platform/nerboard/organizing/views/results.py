from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from nerboard.competitions.access import Viewer
from nerboard.competitions.models import Phase
from nerboard.competitions.views.guards import back, one_at_a_time, organizer_view, page, phase_of, user_of
from nerboard.errors import NotAllowed
from nerboard.organizing.forms.changes import save_changes
from nerboard.organizing.forms.results import ReferenceForm, RevisionForm, ScheduleForm
from nerboard.pages.forms import bound
from nerboard.results import publishing
from nerboard.results.boards import stored_entries
from nerboard.results.movement import moves
from nerboard.runs.models import Run
from nerboard.runs.rescoring import flagged_runs

REFERENCE_FIELDS = ("name", "url", "track", "headline")


@organizer_view
def results(request: HttpRequest, viewer: Viewer, phase_slug: str) -> HttpResponse:
    phase = phase_of(viewer, phase_slug)
    form = bound(ScheduleForm, request, instance=phase_of(viewer, phase_slug))
    if form.is_valid():
        if phase.deadline is None:
            raise NotAllowed("Only a phase with a deadline has final results.")
        viewer.task.log(viewer.user, f"Changed phase {phase}: {save_changes(form)}")
        messages.success(request, "The publication is scheduled.")
        return redirect("manage-results", viewer.task.slug, phase.slug)
    return page(
        request,
        viewer,
        "organizing/results.html",
        phase=phase,
        form=form,
        waiting_for=publishing.waiting_for(phase),
        failed=publishing.failures(phase),
        late=_late_runs(phase),
        flagged=flagged_runs(phase).count(),
        revisions=phase.revisions.select_related("gold").defer("entries").reverse(),
        **_preview(viewer, phase),
    )


def _late_runs(phase: Phase) -> list[Run]:
    if phase.deadline is None:
        return []
    after_deadline = phase.runs.standing().filter(received_at__gt=phase.deadline).select_related("team")
    return [run for run in after_deadline if run.is_late_for(phase)]


def _preview(viewer: Viewer, phase: Phase) -> dict[str, object]:
    latest = phase.revisions.last()
    if latest is None or not publishing.has_unpublished_changes(phase):
        return {}
    draft = publishing.draft_revision(phase)
    earlier, later = ((stored_entries(each), each.ranking_metric) for each in (latest, draft))
    return {
        "draft": draft,
        "earlier_metric": latest.ranking_metric,
        "other_changes": publishing.changes_beside_rows(latest, draft),
        "moves": [
            (track, moves(viewer.sight(phase), track, earlier, later)) for track in viewer.task.tracks.all()
        ],
        "revision_form": RevisionForm(initial={"previewed": publishing.fingerprint(draft)}),
    }


@require_POST
@organizer_view
def publish(request: HttpRequest, viewer: Viewer, phase_slug: str) -> HttpResponse:
    phase = phase_of(viewer, phase_slug)
    if "cancel" in request.POST:
        publishing.cancel_publication(phase, user_of(viewer))
        return back(request, viewer, "The publication is called off.")
    if publishing.publish(phase, user_of(viewer)):
        return back(request, viewer, "The results are published.")
    return back(request, viewer, "The results will be published as soon as they are complete.")


@require_POST
@organizer_view
def revise(request: HttpRequest, viewer: Viewer, phase_slug: str) -> HttpResponse:
    form = RevisionForm(request.POST)
    if not form.is_valid():
        raise NotAllowed("Give the revision a reason, in one line.")
    revision = publishing.revise(phase_of(viewer, phase_slug), organizer=user_of(viewer), **form.cleaned_data)
    return back(request, viewer, f"Revision {revision.number} is published.")


@organizer_view
@one_at_a_time
def references(request: HttpRequest, viewer: Viewer, phase_slug: str) -> HttpResponse:
    phase = phase_of(viewer, phase_slug)
    form = bound(ReferenceForm, request, phase=phase)
    if not form.is_valid():
        return page(request, viewer, "organizing/references.html", phase=phase, form=form)
    if not phase.references.filter(
        **{name: getattr(form.instance, name) for name in REFERENCE_FIELDS}
    ).exists():
        viewer.task.log(viewer.user, f"Added reference figures to {phase}: {form.save()}")
    return redirect("references", viewer.task.slug, phase.slug)


@require_POST
@organizer_view
def delete_reference(
    request: HttpRequest, viewer: Viewer, phase_slug: str, reference_id: int
) -> HttpResponse:
    reference = get_object_or_404(phase_of(viewer, phase_slug).references, pk=reference_id)
    viewer.task.log(viewer.user, f"Removed reference figures from {reference.phase}: {reference}")
    reference.delete()
    return back(request, viewer)
