"""An overall board's rows. For 1,000 figures, a template's loop would take most of the page's time."""

from collections.abc import Mapping

from django import template
from django.utils.safestring import SafeString, mark_safe

from nerboard.pages.tags import figure
from nerboard.results.overall_boards import OverallBoard, OverallRow
from nerboard.results.templatetags.boards import rank_cells

register = template.Library()


@register.filter
def points(value: float | None) -> str:
    return "–" if value is None else f"{value:.10g}"


@register.simple_tag(takes_context=True)
def overall_rows(context: template.Context, board: OverallBoard, intervals: Mapping[int, str]) -> SafeString:
    """`intervals` are by the position of their row."""
    revision = f"?revision={board.revision_name}" if context["request"].GET.get("revision") else ""
    runs_url = f"{board.task.get_absolute_url()}runs/"
    lines = []
    for position, row in enumerate(board.rows):
        line = [rank_cells(row, row.url), _value_cell(board, row)]
        if intervals:
            line.append(f'<td class="num muted">{intervals.get(position, "–")}</td>')
        earned = row.points or [None] * len(row.figures)
        for value, points_earned, run_id in zip(row.figures, earned, row.run_ids, strict=True):
            if value is None:
                line.append('<td class="num muted">–</td>')
                continue
            text = f'<a href="{runs_url}{run_id}/{revision}">{value:.2f}</a>' if run_id else f"{value:.2f}"
            note = "" if points_earned is None else f"<small>{points(points_earned)} pts</small>"
            line.append(f'<td class="num" data-value="{value:.6f}">{text}{note}</td>')
        lines.append("".join(line) + "</tr>")
    return mark_safe("\n".join(lines))


def _value_cell(board: OverallBoard, row: OverallRow) -> str:
    if row.value is not None:
        text = points(row.value) if board.ranking.points else figure(row.value)
        return f'<td class="num main" data-value="{row.value}">{text}</td>'
    entered = sum(each is not None for each in row.figures)
    note = "" if board.ranking.points else f"<small>{entered} of {len(row.figures)}</small>"
    return f'<td class="num main" data-value="">–{note}</td>'
