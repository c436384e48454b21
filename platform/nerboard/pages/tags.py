"""Template filters and tags, available on every page."""

from datetime import datetime
from typing import Any

import nh3
from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

import nerscore
from nerboard.pages.zones import format_moment

register = template.Library()
_markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(nh3.clean(_markdown.render(text), url_schemes={"http", "https", "mailto"}))


@register.filter
def figure(value: Any) -> str:
    return f"{value:.2f}" if isinstance(value, (int, float)) else "–"


@register.filter
def count(value: Any) -> str:
    """Partial matches count in halves."""
    return f"{value:,}".removesuffix(".0") if isinstance(value, (int, float)) else "–"


@register.filter
def score_name(metric: nerscore.Metric) -> str:
    return nerscore.score_name(metric)


@register.filter
def total(values: list[int]) -> int:
    return sum(values)


@register.filter
def column_totals(rows: dict[str, list[int]]) -> list[int]:
    return [sum(column) for column in zip(*rows.values(), strict=True)]


@register.filter
def in_order(mapping: dict[str, Any]) -> list[tuple[str, Any]]:
    """A mapping's items by key. `mapping.items` would find a class that a user named "items"."""
    return sorted(mapping.items())


@register.simple_tag
def moment(when: datetime, zone: str = "UTC", seconds: bool = False) -> SafeString:
    """A time in the task's zone. A script adds the reader's own."""
    return format_html(
        '<time datetime="{}" data-zone="{}">{}</time>',
        when.isoformat(),
        zone,
        format_moment(when, zone, seconds),
    )


@register.simple_tag
def stamp(when: datetime) -> SafeString:
    """A time in a table. A script turns it into the reader's zone."""
    return format_html(
        '<time datetime="{0}" title="{1}" data-local>{1}</time>', when.isoformat(), format_moment(when)
    )


@register.simple_tag(takes_context=True)
def tab(context: template.Context, url: str, label: str, exact: bool = False, waiting: int = 0) -> SafeString:
    """A navigation link that marks itself on its own page and, unless `exact`, on the pages below it."""
    here, path = context["request"].path, url.partition("?")[0]
    current = here == path if exact else here.startswith(path)
    mark = mark_safe(' aria-current="page"') if current else ""
    badge = format_html(' <span class="badge warn">{} new</span>', waiting) if waiting else ""
    return format_html('<a href="{}"{}>{}{}</a>', url, mark, label, badge)
