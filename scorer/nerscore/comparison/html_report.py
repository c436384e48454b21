"""One HTML file with every table, figure and script in it. It makes no request, so it outlives any server."""

from collections.abc import Iterable
from html import escape
from importlib.resources import files

from nerscore.comparison.comparison import Comparison
from nerscore.comparison.document import Document, document_of
from nerscore.comparison.markup import exhibit_html
from nerscore.comparison.sections import USUAL_SECTIONS

_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"


def html_report(source: Comparison | Document, sections: Iterable[str] = USUAL_SECTIONS) -> str:
    """The report on these sections of a comparison, or on a whole document."""
    document = document_of(source, sections)
    static, title = files("nerscore.comparison") / "static", escape(document.title)
    styles = "".join((static / name).read_text("utf-8") for name in ("report.css", "analysis.css"))
    scripts = [files("plotly") / "package_data" / "plotly.min.js", static / "plots.js"]
    lines = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{title}</title><style>{styles}</style></head><body><header><h1>{title}</h1><ul>",
        *(f"<li>{escape(line)}</li>" for line in document.sources),
        "</ul><nav>",
        *(f'<a href="#section-{escape(key)}">{escape(name)}</a>' for key, name, _ in document.chapters),
        "</nav></header><main>",
    ]
    for key, name, exhibits in document.chapters:
        lines += [f'<h2 id="section-{escape(key)}">{escape(name)}</h2>', *map(exhibit_html, exhibits)]
    lines += ["</main>", *(f"<script>{_inline(script.read_text('utf-8'))}</script>" for script in scripts)]
    return "\n".join([*lines, "</body></html>\n"])


def _inline(script: str) -> str:
    return script.replace("</script", "<\\/script")
