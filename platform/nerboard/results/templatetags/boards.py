"""The leaderboard's rows. For 200 teams, a template's loop would take most of the page's time."""

from html import escape
from typing import Any

from django import template
from django.utils.safestring import SafeString, mark_safe

from nerboard.pages.tags import figure
from nerboard.results.boards import Row
from nerboard.results.entries import Role
from nerboard.results.overall_boards import OverallRow

register = template.Library()


@register.simple_tag(takes_context=True)
def board_rows(
    context: template.Context, lines: list[tuple[Any, ...]], intervals: dict[int, str]
) -> SafeString:
    """A line is a row, its main figure and its other figures. `intervals` are by score."""
    revision = f"?revision={context['board'].revision_name}" if context["request"].GET.get("revision") else ""
    runs_url = f"{context['task'].get_absolute_url()}runs/"
    rows = []
    for row, main, *others in lines:
        link = f"{runs_url}{row.run_id}/{revision}" if row.run_id else row.url
        interval = f'<td class="num muted tight">{intervals.get(row.score_id, "–")}</td>' if intervals else ""
        figures = "".join([f'<td class="num">{figure(value)}</td>' for value in others])
        rows.append(
            f"{rank_cells(row, link, row.run_name)}"
            f'<td class="num main" data-value="{"" if main is None else main}">'
            f'<span class="meter"><span style="width: {main or 0:.1f}%"></span></span>{figure(main)}</td>'
            f"{interval}{figures}</tr>"
        )
    return mark_safe("\n".join(rows))


def rank_cells(row: Row | OverallRow, link: str, run_name: str = "") -> str:
    """A row's opening tag, its rank and its team, which is the only cell that holds users' text."""
    style = "own" if row.own else "" if row.role == Role.PARTICIPANT else "unranked"
    team = f'<a href="{escape(link)}">{escape(row.team)}</a>' if link else escape(row.team)
    if row.role != Role.PARTICIPANT:
        team += f' <span class="badge">{row.role}</span>'
    if run_name:
        team += f" <small>{escape(run_name)}</small>"
    return (
        f'<tr class="{style}"><td class="num"><span class="rank rank-{row.rank}">{row.rank or "–"}</span>'
        f'</td><th scope="row">{team}</th>'
    )
