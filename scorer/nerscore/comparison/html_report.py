"""One HTML file with every table, figure and script in it. It makes no request, so it outlives any server."""

from collections.abc import Iterable
from html import escape
from importlib.resources import files

from nerscore.comparison.comparison import Comparison
from nerscore.comparison.markup import exhibit_html
from nerscore.comparison.sections import USUAL_SECTIONS, chapters

_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"


def html_report(comparison: Comparison, sections: Iterable[str] = USUAL_SECTIONS) -> str:
    shown = chapters(comparison, sections)
    static, title = files("nerscore.comparison") / "static", escape(comparison.title)
    styles = "".join((static / name).read_text("utf-8") for name in ("report.css", "analysis.css"))
    scripts = [files("plotly") / "package_data" / "plotly.min.js", static / "plots.js"]
    lines = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{title}</title><style>{styles}</style></head><body><header><h1>{title}</h1><ul>",
        *(f"<li>{escape(source)}</li>" for source in comparison.sources),
        "</ul><nav>",
        *(f'<a href="#section-{section.key}">{section.title}</a>' for section in shown),
        "</nav></header><main>",
    ]
    for section, exhibits in shown.items():
        lines += [f'<h2 id="section-{section.key}">{section.title}</h2>', *map(exhibit_html, exhibits)]
    lines += ["</main>", *(f"<script>{_inline(script.read_text('utf-8'))}</script>" for script in scripts)]
    return "\n".join([*lines, "</body></html>\n"])


def _inline(script: str) -> str:
    return script.replace("</script", "<\\/script")
