"""The formats in which a table leaves the site."""

from dataclasses import dataclass

from django.http import Http404


@dataclass(frozen=True)
class Format:
    extension: str
    title: str
    content_type: str


FORMATS = {
    each.extension: each
    for each in (
        Format("csv", "CSV", "text/csv; charset=utf-8"),
        Format("json", "JSON", "application/json"),
        Format("xlsx", "XLSX", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
        Format("tex", "LaTeX", "application/x-tex; charset=utf-8"),
    )
}


def format_named(name: str) -> Format:
    if found := FORMATS.get("tex" if name == "latex" else name):
        return found
    raise Http404(f"No such format. There are: {', '.join(FORMATS)}.")
