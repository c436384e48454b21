from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.text import Truncator
from django.views.decorators.http import require_POST

import nerscore
from nerboard.competitions import golds
from nerboard.competitions.access import Viewer, embargoed_by, other_phases_on, phases_on_same_text
from nerboard.competitions.downloads import attachment, download_key
from nerboard.competitions.leaks import hidden_leaks
from nerboard.competitions.models import Evaluation, Gold, GoldRequest
from nerboard.competitions.views.guards import back, evaluation_of, organizer_view, page, user_of
from nerboard.errors import NotAllowed
from nerboard.organizing import gold_requests
from nerboard.organizing.forms.data import GoldForm
from nerboard.organizing.gold_changes import describe_difference
from nerboard.organizing.samples import ReadingSample
from nerboard.pages.forms import bound
from nerboard.runs import rescoring
from nerboard.runs.models import Run
from nerboard.training.baselines import tag_again

PREVIEW_LINES, PREVIEW_WIDTH = 14, 300


def evaluation_page(
    request: HttpRequest, viewer: Viewer, template: str, evaluation: Evaluation, **context: Any
) -> HttpResponse:
    place = {"evaluation": evaluation, "phase": evaluation.phase, "subtask": evaluation.subtask}
    return page(request, viewer, f"organizing/{template}.html", **place, **context)


@organizer_view
def phase_gold(request: HttpRequest, viewer: Viewer, phase_slug: str) -> HttpResponse:
    stamp = golds.golds_stamp(viewer.task)
    evaluation = evaluation_of(request, viewer, phase_slug)
    phase, gold = evaluation.phase, evaluation.gold
    form = bound(GoldForm, request)
    if gold is None:
        del form.fields["note"]
    if form.is_valid():
        note = form.cleaned_data.get("note", "")
        return redirect(gold_requests.request_upload(evaluation, form.incoming(), note, user_of(viewer)))
    versions = list(evaluation.golds.reverse())
    others = evaluation.subtask.evaluations.exclude(phase=phase).exclude(gold=None).select_related("phase")
    released = gold.same_text.exclude(released_at=None).select_related("phase") if gold else []
    return evaluation_page(
        request,
        viewer,
        "phase_gold",
        evaluation,
        gold=gold,
        sample=gold and ReadingSample.of(gold.corpus()),
        form=form,
        versions=versions,
        golds_stamp=stamp,
        was_corrected=sum(each.shown_since is not None for each in versions) > 1,
        gold_requests=evaluation.gold_requests.unsettled(),
        others=[each.phase for each in others.order_by("phase")],
        same_text=phases_on_same_text(phase),
        released_in=list(dict.fromkeys(each.phase for each in released)),
        embargoed_by=embargoed_by(phase),
        leaks=hidden_leaks(viewer.task).filter(gold=gold).for_display(),
        runs_left=rescoring.runs_to_rescore(evaluation).count() if evaluation.is_rescoring else 0,
        flagged=rescoring.flagged_runs([evaluation]).values_list("pk", flat=True),
    )


@require_POST
@organizer_view
def copy_gold(request: HttpRequest, viewer: Viewer, phase_slug: str, source_slug: str) -> HttpResponse:
    source, target = (evaluation_of(request, viewer, slug) for slug in (source_slug, phase_slug))
    if source.newest_gold is None:
        raise NotAllowed("That phase has no gold.")
    if target.gold:
        raise NotAllowed(f"{target} has a gold by now. To replace it, upload a correction.")
    return redirect(gold_requests.request_copies([source.newest_gold], target.phase, user_of(viewer)))


def _version(request: HttpRequest, viewer: Viewer, phase_slug: str, version: int) -> Gold:
    return get_object_or_404(evaluation_of(request, viewer, phase_slug).golds, version=version)


@organizer_view
def gold_version(request: HttpRequest, viewer: Viewer, phase_slug: str, version: int) -> HttpResponse:
    gold = _version(request, viewer, phase_slug, version)
    evaluation, twins = gold.evaluation, rescoring.evaluations_to_fix_too(gold)
    # A discarded version's number is used again, so the form names the very golds that its page showed.
    seen = f"{gold.pk}-{gold_requests.golds_in([evaluation, *twins])}"
    if request.method == "POST":
        return _decide(request, viewer, gold, twins, is_stale=request.POST.get("seen") != seen)
    earlier = evaluation.golds.applied().filter(version__lt=version).last()
    return evaluation_page(
        request,
        viewer,
        "gold_version",
        evaluation,
        gold=gold,
        earlier=earlier,
        sample=ReadingSample.of(gold.corpus()),
        is_preview=gold.shown_since is None and gold != evaluation.next_gold,
        obstacle=_obstacle_to(gold),
        seen=seen,
        twins=twins,
        same_text=[each for each in other_phases_on([gold.pk], gold.phase) if not earlier],
        leaks=gold.leaks.holding_back().for_display(),
        rejected=evaluation.runs.filter(status=Run.Status.REJECTED).count(),
        **(_difference(earlier, gold) if earlier else {}),
    )


def _difference(earlier: Gold, gold: Gold) -> dict[str, Any]:
    """The job that read an upload has compared it with the version of that moment."""
    for upload in GoldRequest.objects.filter(preview=gold, difference__from=earlier.pk):
        return dict(upload.difference)
    return describe_difference(earlier.corpus(), gold.corpus())


def _obstacle_to(preview: Gold) -> str:
    try:
        rescoring.require_preview(preview, preview.evaluation)
    except NotAllowed as refusal:
        return str(refusal)
    return ""


def _decide(
    request: HttpRequest, viewer: Viewer, gold: Gold, twins: list[Evaluation], is_stale: bool
) -> HttpResponse:
    evaluation, discards = gold.evaluation, "discard" in request.POST
    if gold == evaluation.newest_gold and not discards:  # a second click
        messages.info(request, f"Version {gold.version} has been applied.")
        return redirect(evaluation)
    if is_stale:
        messages.error(request, gold_requests.GOLD_CHANGED)
        return redirect(gold)
    if discards:
        golds.discard_preview(gold, user_of(viewer))
        return redirect(evaluation)
    rescoring.require_preview(gold, evaluation)
    also = [twin for twin in twins if twin.phase.slug in request.POST.getlist("also")]
    return redirect(gold_requests.request_apply(gold, also, user_of(viewer)))


@organizer_view
def gold_file(request: HttpRequest, viewer: Viewer, phase_slug: str, version: int) -> FileResponse:
    gold = _version(request, viewer, phase_slug, version)
    return attachment(gold.content(), f"GOLD-{gold.file_name}")


@require_POST
@organizer_view
def release(request: HttpRequest, viewer: Viewer, phase_slug: str) -> HttpResponse:
    evaluation = evaluation_of(request, viewer, phase_slug)
    released = evaluation.phase.evaluations_with_gold if "all" in request.POST else [evaluation]
    golds.require_golds_as_seen(viewer.task, request.POST.get("seen", ""))
    with transaction.atomic():
        for each in released:
            golds.release_gold(each, user_of(viewer))
    return back(
        request, viewer, f"Teams can now download {'this gold' if len(released) == 1 else 'these golds'}."
    )


@organizer_view
def test_file(request: HttpRequest, viewer: Viewer, phase_slug: str) -> HttpResponse:
    evaluation = evaluation_of(request, viewer, phase_slug)
    if (gold := evaluation.gold) is None:
        return evaluation_page(request, viewer, "test_file", evaluation)
    corpus = gold.corpus()
    available = golds.columns_to_offer(corpus)
    saved = gold.text_columns
    if request.method == "POST" or "preview" in request.GET:
        ticked = (request.POST or request.GET).getlist("column")
        gold.text_columns = [index for index in available if str(index) in ticked]
    if request.method == "POST":
        golds.save_text_columns(gold, user_of(viewer))
        if saved != gold.text_columns:
            tag_again(viewer.task, evaluation.subtask)
        messages.success(request, "The test file is saved.")
        return redirect(request.path + evaluation.subtask.query)
    return evaluation_page(
        request,
        viewer,
        "test_file",
        evaluation,
        download_key=download_key("text", evaluation),
        columns=[(index, index in gold.text_columns, corpus.column(index)[:5]) for index in available],
        preview=_preview(gold),
        text_format=gold.text_format,
        unsaved=saved != gold.text_columns,
    )


def _preview(gold: Gold) -> str:
    """The start of the text to label or, if that is a zip, of its first file."""
    content, lines = gold.text_file(), []
    if gold.text_format.ending == ".zip":
        files = nerscore.read_members(content)
        name = max(list(files)[:2], key=lambda name: bool(files[name]))  # a lone document has an empty .ann
        content, lines = files[name], [f"{name}, one of {len(files):,} files in the zip:", ""]
    lines += [line.decode() for line in content.split(b"\n", PREVIEW_LINES)[:PREVIEW_LINES]]
    return "\n".join(Truncator(line).chars(PREVIEW_WIDTH) for line in lines)
