from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from nerboard.competitions.access import Viewer
from nerboard.competitions.models import Phase
from nerboard.competitions.views.guards import (
    back,
    evaluation_of,
    one_at_a_time,
    organizer_view,
    page,
    phase_of,
    user_of,
    with_revision_note,
)
from nerboard.errors import NotAllowed
from nerboard.organizing.forms.changes import save_changes
from nerboard.organizing.forms.results import ReferenceForm, RevisionForm, ScheduleForm
from nerboard.organizing.views.gold import evaluation_page
from nerboard.pages.forms import bound
from nerboard.results import publication
from nerboard.results.models import RevisionPart
from nerboard.results.rank_changes import find_moves, overall_moves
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
    versions = RevisionPart.objects.select_related("gold", "subtask").defer("rows", "spreads", "splits")
    return page(
        request,
        viewer,
        "organizing/results.html",
        phase=phase,
        form=form,
        waiting_for=publication.waiting_for(phase),
        failed=publication.count_failed_runs(phase),
        late=_late_runs(phase),
        flagged=flagged_runs(phase.evaluation_list).values_list("pk", flat=True),
        revisions=phase.revisions.prefetch_related(Prefetch("parts", versions)).reverse(),
        **_preview(viewer, phase),
    )


def _late_runs(phase: Phase) -> list[Run]:
    if phase.deadline is None:
        return []
    after_deadline = phase.runs.standing().filter(received_at__gt=phase.deadline).select_related("team")
    return [run for run in after_deadline if run.is_late_for(phase)]


def _preview(viewer: Viewer, phase: Phase) -> dict[str, object]:
    latest = phase.revisions.last()
    if latest is None:
        return {}
    draft = publication.draft_revision(phase)
    if publication.fingerprint(draft) == publication.fingerprint(latest):
        return {}
    access, tracks = viewer.access_to(phase), list(viewer.task.tracks.all())
    changed = []
    for old, new in publication.changed_parts(latest, draft):
        earlier = (old.entries, old.ranking_metric) if old else ([], new.ranking_metric)
        moved = [
            (track, find_moves(access, track, earlier, (new.entries, new.ranking_metric))) for track in tracks
        ]
        changed.append((new, earlier[1], moved))
    overalls = [
        (old, new, [(track, overall_moves(access, track, old, new)) for track in tracks if new])
        for old, new in publication.changed_overalls(latest, draft)
    ]
    return {
        "overalls": overalls,
        "draft": draft,
        "changed": changed,
        "other_changes": publication.changes_beside_rows(latest, draft),
        "revision_form": RevisionForm(initial={"previewed": publication.fingerprint(draft)}),
    }


@require_POST
@organizer_view
def publish(request: HttpRequest, viewer: Viewer, phase_slug: str) -> HttpResponse:
    phase = phase_of(viewer, phase_slug)
    if "cancel" in request.POST:
        publication.cancel_publication(phase, user_of(viewer))
        return back(request, viewer, "The publication is called off.")
    if publication.publish(phase, user_of(viewer)):
        return back(request, viewer, "The results are published.")
    return back(request, viewer, "The results will be published as soon as they are complete.")


@require_POST
@organizer_view
def revise(request: HttpRequest, viewer: Viewer, phase_slug: str) -> HttpResponse:
    form = RevisionForm(request.POST)
    if not form.is_valid():
        raise NotAllowed("Give the revision a reason, in one line.")
    revision = publication.revise(
        phase_of(viewer, phase_slug), organizer=user_of(viewer), **form.cleaned_data
    )
    return back(request, viewer, f"Revision {revision.number} is published.")


@organizer_view
@one_at_a_time
def references(request: HttpRequest, viewer: Viewer, phase_slug: str) -> HttpResponse:
    evaluation = evaluation_of(request, viewer, phase_slug)
    typed_in = evaluation.phase.references.filter(subtask=evaluation.subtask).select_related("track")
    form = bound(ReferenceForm, request, evaluation=evaluation)
    if not form.is_valid():
        return evaluation_page(request, viewer, "references", evaluation, form=form, references=typed_in)
    if not typed_in.filter(**{name: getattr(form.instance, name) for name in REFERENCE_FIELDS}).exists():
        viewer.task.log(viewer.user, f"Added reference figures to {evaluation}: {form.save()}")
    messages.success(request, with_revision_note("The figures are added.", evaluation.phase))
    return redirect(request.path + evaluation.subtask.query)


@organizer_view
@one_at_a_time
def edit_reference(request: HttpRequest, viewer: Viewer, phase_slug: str, reference_id: int) -> HttpResponse:
    phase = phase_of(viewer, phase_slug)
    reference = get_object_or_404(phase.references, pk=reference_id)
    evaluation = phase.evaluation_of(reference.subtask_id)
    form = bound(ReferenceForm, request, evaluation=evaluation, instance=reference)
    if not form.is_valid():
        return evaluation_page(request, viewer, "reference_form", evaluation, form=form)
    if set(form.changed_data) & set(form.stored_fields):
        viewer.task.log(viewer.user, f"Changed reference figures of {evaluation}: {form.save()}")
    messages.success(request, with_revision_note("The figures are saved.", phase))
    return redirect(reverse("references", args=[viewer.task.slug, phase.slug]) + evaluation.subtask.query)


@require_POST
@organizer_view
@one_at_a_time
def delete_reference(
    request: HttpRequest, viewer: Viewer, phase_slug: str, reference_id: int
) -> HttpResponse:
    phase = phase_of(viewer, phase_slug)
    if reference := phase.references.filter(pk=reference_id).first():
        viewer.task.log(viewer.user, f"Removed reference figures from {phase}: {reference}")
        reference.delete()
    return back(request, viewer, with_revision_note("The figures are removed.", phase))
