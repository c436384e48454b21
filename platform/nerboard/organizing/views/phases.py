from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from nerboard.competitions.access import Viewer
from nerboard.competitions.creation import OPEN_RULES, free_slug
from nerboard.competitions.models import Phase, Track
from nerboard.competitions.views.guards import back, one_at_a_time, organizer_view, page, phase_of, user_of
from nerboard.organizing import structure
from nerboard.organizing.forms.changes import save_changes
from nerboard.organizing.forms.phases import ExtensionForm, PhaseForm
from nerboard.organizing.forms.tasks import TrackForm
from nerboard.pages.forms import bound
from nerboard.training.baselines import tag_again


@organizer_view
def phases(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    listed = viewer.task.phases.all().with_state()
    return page(request, viewer, "organizing/phases.html", phases=listed)


@organizer_view
@one_at_a_time
def edit_phase(request: HttpRequest, viewer: Viewer, phase_slug: str = "") -> HttpResponse:
    task = viewer.task
    phase = phase_of(viewer, phase_slug) if phase_slug else None
    edited = phase_of(viewer, phase_slug) if phase else Phase(task=task, **OPEN_RULES)
    form = bound(PhaseForm, request, instance=edited)
    if not form.is_valid():
        return page(request, viewer, "organizing/phase_form.html", form=form, phase=phase)
    if phase is None:
        edited.slug = free_slug(edited.name, task.phases.all())
        task.log(viewer.user, f"Added phase {form.save()}")
    elif changes := save_changes(form):
        task.log(viewer.user, f"Changed phase {phase}: {changes}")
        task.phases.filter(deadline=None).update(publish_at=None)
    messages.success(request, f"{edited} is saved.")
    if phase and phase.time_zone != edited.time_zone:
        messages.info(
            request, "The times are now shown in the new zone. Only those that you edited have moved."
        )
    return redirect("edit-phase" if phase else "manage-phase", task.slug, edited.slug)


@require_POST
@organizer_view
def delete_phase(request: HttpRequest, viewer: Viewer, phase_slug: str) -> HttpResponse:
    structure.delete_phase(phase_of(viewer, phase_slug), user_of(viewer))
    return redirect("manage-phases", viewer.task.slug)


@organizer_view
def extensions(request: HttpRequest, viewer: Viewer, phase_slug: str) -> HttpResponse:
    phase = phase_of(viewer, phase_slug)
    form = bound(ExtensionForm, request, phase=phase)
    if not form.is_valid():
        granted = phase.extensions.select_related("team")
        return page(request, viewer, "organizing/extensions.html", phase=phase, form=form, extensions=granted)
    structure.extend_deadline(phase, form.cleaned_data["team"], form.cleaned_data["until"], user_of(viewer))
    messages.success(request, "The team's deadline is extended.")
    return redirect("extensions", viewer.task.slug, phase.slug)


@require_POST
@organizer_view
def end_extension(request: HttpRequest, viewer: Viewer, phase_slug: str, team_id: int) -> HttpResponse:
    team = get_object_or_404(viewer.task.teams, pk=team_id)
    structure.extend_deadline(phase_of(viewer, phase_slug), team, None, user_of(viewer))
    return back(request, viewer, "The extension is taken back.")


@organizer_view
@one_at_a_time
def edit_track(request: HttpRequest, viewer: Viewer, track_id: int | None = None) -> HttpResponse:
    task = viewer.task
    track = get_object_or_404(task.tracks, pk=track_id) if track_id else Track(task=task)
    form = bound(TrackForm, request, instance=track)
    if not form.is_valid():
        return page(request, viewer, "organizing/track_form.html", form=form)
    # Once a task is open, teams' scripts hold the slug.
    if not track_id or task.is_draft:
        track.slug = free_slug(track.name, task.tracks.exclude(pk=track_id or 0))
    task.log(viewer.user, f"{'Changed' if track_id else 'Added'} track {form.save()}")
    if not track_id:
        tag_again(task)
    return redirect("manage-phases", task.slug)


@require_POST
@organizer_view
def delete_track(request: HttpRequest, viewer: Viewer, track_id: int) -> HttpResponse:
    structure.delete_track(get_object_or_404(viewer.task.tracks, pk=track_id), user_of(viewer))
    return back(request, viewer, "The track is deleted.")
