import re

from django import template

register = template.Library()


@register.filter
def track_title(name: object) -> str:
    """A track's name with the word "track" in it, once. Alone, "Closed" and "Open" read as states."""
    return str(name) if re.search(r"track\b", str(name), re.IGNORECASE) else f"{name} track"
