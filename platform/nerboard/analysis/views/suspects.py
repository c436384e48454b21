"""The places where most systems agree with each other against the gold."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.utils.safestring import mark_safe

from nerboard.analysis.comparisons import comparison_of
from nerboard.analysis.current import find_analysis
from nerboard.analysis.views.frame import SENTENCES_PER_PAGE, analysis_page, chosen_board, nothing_new
from nerboard.competitions.access import Viewer
from nerboard.competitions.views.guards import task_view
from nerscore import ERROR_KINDS, address_of, locate, passage_html, suspect_passage
from nerscore.comparison.sections import SUSPECT_RULE

TITLE = "Suspect gold"


@task_view
def suspects(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    board = chosen_board(request, viewer)
    if board.gold is None or not board.access.can_view_section("suspects"):
        return analysis_page(request, board, "withheld", TITLE, about_labels=True)
    state = find_analysis(board, ["suspects"])
    if "suspects" not in state.ready:
        return nothing_new(request, state.progress) or analysis_page(
            request, board, "suspects", TITLE, state=state
        )
    found, gold = state.ready["suspects"], board.gold.reading_by(board.scorer_version).corpus()
    present = {place["kind"] for place in found["places"]}
    kind = request.GET.get("kind", "") if request.GET.get("kind") in present else ""
    places = [place for place in found["places"] if kind in ("", place["kind"])]
    shown = Paginator(places, SENTENCES_PER_PAGE).get_page(request.GET.get("page"))
    metric = gold.scheme.metric(found["metric"])
    spans = metric.view(gold)
    passages = [
        (
            locate(gold, position := (place["gold"] or place["run"])[0]),
            address_of(gold.text, position),
            place["systems"],
            mark_safe(passage_html(suspect_passage(gold, spans, place), "the systems")),
        )
        for place in shown
    ]
    return analysis_page(
        request,
        board,
        "suspects",
        TITLE,
        state=state,
        rule=SUSPECT_RULE + comparison_of(board, [])[0].left_out(metric),
        systems=found["systems"],
        kinds={key: title for key, title in ERROR_KINDS.items() if key in present},
        kind=kind,
        shown=shown,
        passages=passages,
    )
