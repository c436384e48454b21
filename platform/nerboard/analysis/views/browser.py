"""The error browser: sentences with the gold's and one or two runs' entities drawn over them."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.safestring import mark_safe

import nerscore
from nerboard.analysis.views.frame import SENTENCES_PER_PAGE, analysis_page, chosen_board
from nerboard.analysis.views.run_choices import chosen_report, options_html, run_choices
from nerboard.analysis.views.runs import errors_in, title_of
from nerboard.competitions.access import Viewer
from nerboard.competitions.views.guards import task_view
from nerboard.results.reports import RunReport

TITLE = "Error browser"
LONGEST_SEARCH = 100


@task_view
def browser(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    board = chosen_board(request, viewer)
    if board.gold is None or not board.access.can_browse_errors:
        return analysis_page(request, board, "withheld", TITLE, about_labels=True)
    choices = run_choices(board)
    first_group = next(iter(choices.values()), {})
    first = request.GET.get("run") or str(next(iter(first_group), ""))
    asked = [chosen_report(board, text) for text in dict.fromkeys([first, request.GET.get("beside")]) if text]
    reports = [each for each in asked if each]
    if not reports or asked[0] is None:
        return analysis_page(request, board, "browser", TITLE, choices=first_group, lacks_run=bool(asked))
    gold = board.gold.reading_by(board.scorer_version).corpus()
    listing = _listing(gold, reports, board.ranking_metric, request.GET)
    if None in asked:
        listing["problems"].append("The second run is not on this board, so only one is shown.")
    run, beside = reports[0].run.pk, reports[1].run.pk if len(reports) > 1 else None
    options = {
        "run_options": options_html(choices, run),
        "beside_options": options_html(choices, beside, run),
    }
    return analysis_page(request, board, "browser", TITLE, **listing, **options)


def _listing(
    gold: nerscore.Corpus, reports: Sequence[RunReport], ranking_metric: str, asked: QueryDict
) -> dict[str, Any]:
    """The filters as they were asked for, and one page of passages. A filter that is wrong lists nothing."""
    scores = [each.score for each in reports if each.score]
    metric, errors = errors_in(gold, scores, ranking_metric)
    kinds = nerscore.error_kinds(gold.scheme, metric)
    sides = (side for each in errors for side in each.outcomes[:2])
    classes = sorted({name for side in sides for name in side.class_counts() if name})
    kind, name, words, start = (asked.get(key, "").strip() for key in ("kind", "class", "words", "start"))
    problems, position = [], None
    if kind and kind not in kinds:
        problems.append(f"There are no errors of the kind “{kind}” under {metric.title}.")
    if name and name not in classes:
        problems.append(f"Neither the gold nor the run has the class “{name}” under {metric.title}.")
    if len(words) > LONGEST_SEARCH:
        problems.append(f"A search may have up to {LONGEST_SEARCH} characters.")
    try:
        position = nerscore.position_at(gold.text, start) if start else None
    except ValueError as error:
        problems.append(str(error))
    windows = [] if problems else nerscore.error_windows(gold, errors, kind, name, position)
    hits = nerscore.find_words(gold.text, words) if words and not problems else None
    if hits:
        windows = nerscore.windows_with(windows, hits)
    shown = Paginator(windows, SENTENCES_PER_PAGE).get_page(asked.get("page"))
    passages = []
    for window in shown:
        drawn = (nerscore.run_passage(gold, each, window, kind, name) for each in errors)
        drawings = [mark_safe(nerscore.passage_html(each, "run", hits)) for each in drawn]
        passages.append((nerscore.locate(gold, window.start), drawings))
    return {
        "metric": metric,
        "kinds": kinds,
        "kind": kind,
        "classes": classes,
        "class_name": name,
        "words": words,
        "longest_search": LONGEST_SEARCH,
        "hit_count": len(hits.start) if hits else 0,
        "start": start,
        "is_raw": gold.text.is_raw,
        "has_gaps": any(side.gaps is not None for each in errors for side in each.outcomes[:2]),
        "is_narrowed": any((kind, name, words, start)),
        "is_understood": not problems,
        "problems": problems,
        "sides": [
            {
                "id": report.run.pk,
                "name": title_of(report),
                "figure": nerscore.value_of(score.headline, metric.name),
                "errors": nerscore.count_errors(each, windows, kind, name) if windows else 0,
            }
            for report, score, each in zip(reports, scores, errors, strict=True)
        ],
        "shown": shown,
        "passages": passages,
    }
