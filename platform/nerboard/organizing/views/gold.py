from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from nerboard.competitions import golds
from nerboard.competitions.access import Viewer, embargoed_by, phases_on_same_text
from nerboard.competitions.downloads import attachment
from nerboard.competitions.leaks import hidden_leaks
from nerboard.competitions.models import Gold
from nerboard.competitions.receipts import summary_of
from nerboard.competitions.views.guards import back, organizer_view, page, phase_of, user_of
from nerboard.errors import NotAllowed
from nerboard.organizing.forms.data import GoldForm, problems_on
from nerboard.organizing.gold_changes import changes
from nerboard.pages.forms import bound
from nerboard.runs import rescoring
from nerboard.runs.models import Run
from nerboard.training.baselines import tag_again

CHANGES_SHOWN = 200
PREVIEW_LINES = 14


@organizer_view
def phase_gold(request: HttpRequest, viewer: Viewer, phase_slug: str) -> HttpResponse:
    phase = phase_of(viewer, phase_slug)
    form = bound(GoldForm, request)
    if phase.gold is None:
        del form.fields["note"]
    if form.is_valid():
        with problems_on(form):
            gold = golds.add_gold(phase, form.incoming(), viewer.user, form.cleaned_data.get("note", ""))
            return _after_upload(request, viewer, gold)
    is_rescoring, same_text = rescoring.is_rescoring(phase), phases_on_same_text(phase)
    return page(
        request,
        viewer,
        "organizing/phase_gold.html",
        phase=phase,
        form=form,
        versions=phase.golds.reverse(),
        others=viewer.task.phases.exclude(pk=phase.pk).exclude(gold=None),
        same_text=same_text,
        released_in=[each for each in same_text if each.gold and each.gold.released_at],
        embargoed_by=embargoed_by(phase),
        leaks=hidden_leaks(viewer.task).filter(gold=phase.gold).select_related("dataset", "gold__phase"),
        is_rescoring=is_rescoring,
        runs_left=rescoring.runs_to_rescore(phase).count() if is_rescoring else 0,
        flagged=rescoring.flagged_runs(phase).values_list("pk", flat=True),
    )


def _after_upload(request: HttpRequest, viewer: Viewer, gold: Gold) -> HttpResponse:
    messages.success(request, summary_of(gold))  # the next page has its warnings
    if gold.shown_since is None:
        return redirect("gold-version", viewer.task.slug, gold.phase.slug, gold.version)
    tag_again(viewer.task)
    messages.success(request, "The gold is in place.")
    return redirect("manage-phase", viewer.task.slug, gold.phase.slug)


@require_POST
@organizer_view
def copy_gold(request: HttpRequest, viewer: Viewer, phase_slug: str, source_slug: str) -> HttpResponse:
    source = phase_of(viewer, source_slug).gold
    if source is None:
        raise NotAllowed("That phase has no gold.")
    return _after_upload(request, viewer, golds.copy_gold(source, phase_of(viewer, phase_slug), viewer.user))


def _version(viewer: Viewer, phase_slug: str, version: int) -> Gold:
    return get_object_or_404(phase_of(viewer, phase_slug).golds, version=version)


@organizer_view
def gold_version(request: HttpRequest, viewer: Viewer, phase_slug: str, version: int) -> HttpResponse:
    gold = _version(viewer, phase_slug, version)
    phase = gold.phase
    twins = rescoring.phases_to_fix_too(gold)
    if request.method == "POST":
        if "discard" in request.POST:
            golds.discard_preview(gold, user_of(viewer))
        else:
            also = [twin for twin in twins if twin.slug in request.POST.getlist("also")]
            rescoring.apply_gold(gold, viewer.user, also)
            tag_again(viewer.task)
            messages.success(request, "The board switches to the new gold once every run is rescored.")
        return redirect("manage-phase", viewer.task.slug, phase.slug)
    earlier = phase.golds.filter(version__lt=version, shown_since__isnull=False).last()
    found = changes(earlier.corpus(), gold.corpus()) if earlier else []
    return page(
        request,
        viewer,
        "organizing/gold_version.html",
        phase=phase,
        gold=gold,
        earlier=earlier,
        is_preview=gold.shown_since is None and gold != phase.next_gold,
        twins=twins,
        leaks=gold.leaks.holding_back().select_related("dataset"),
        rejected=phase.runs.filter(status=Run.Status.REJECTED).count(),
        changes=found[:CHANGES_SHOWN],
        changed=len(found),
        added=sum(len(change.added) for change in found),
        removed=sum(len(change.removed) for change in found),
        retyped=sum(change.text_differs for change in found),
        breaks_alignment=any(change.breaks_alignment for change in found),
    )


@organizer_view
def gold_file(request: HttpRequest, viewer: Viewer, phase_slug: str, version: int) -> FileResponse:
    gold = _version(viewer, phase_slug, version)
    return attachment(gold.content(), f"GOLD-{gold.file_name}")


@require_POST
@organizer_view
def release(request: HttpRequest, viewer: Viewer, phase_slug: str) -> HttpResponse:
    golds.release_gold(phase_of(viewer, phase_slug), user_of(viewer))
    return back(request, viewer, "Teams can now download this gold.")


@organizer_view
def test_file(request: HttpRequest, viewer: Viewer, phase_slug: str) -> HttpResponse:
    phase = phase_of(viewer, phase_slug)
    if (gold := phase.gold) is None:
        return page(request, viewer, "organizing/test_file.html", phase=phase)
    corpus = gold.corpus()
    available = range(len(corpus.columns))
    saved = gold.text_columns
    if request.method == "POST" or "preview" in request.GET:
        ticked = (request.POST or request.GET).getlist("column")
        gold.text_columns = [index for index in available if str(index) in ticked]
    if request.method == "POST":
        gold.save(update_fields=["text_columns"])
        columns = ", ".join(str(index + 1) for index in gold.text_columns) or "none"
        viewer.task.log(viewer.user, f"Set the further columns of the test file of {phase}: {columns}")
        if saved != gold.text_columns:
            tag_again(viewer.task)
        messages.success(request, "The test file is saved.")
        return redirect("test-file", viewer.task.slug, phase.slug)
    lines = gold.text_file().split(b"\n", PREVIEW_LINES)[:PREVIEW_LINES]
    return page(
        request,
        viewer,
        "organizing/test_file.html",
        phase=phase,
        columns=[(index, index in gold.text_columns, corpus.column(index)[:5]) for index in available],
        preview=b"\n".join(lines).decode(),
        unsaved=saved != gold.text_columns,
    )
