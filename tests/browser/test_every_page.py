"""Every page on a phone: axe-core finds nothing serious, light or dark, names stay text, and it fits."""

from types import SimpleNamespace

import pytest
from axe_playwright_python.base import AXE_SCRIPT

from tests.browser import steps, walk
from tests.browser.steps import PHONE

COLOUR_RULES = ["color-contrast", "link-in-text-block"]
# These only ever find something minor or moderate, and are slow.
MILD_RULES = ["region", "landmark-one-main", "landmark-unique", "page-has-heading-one", "heading-order"]
RUN_AXE = """async options => {
    document.getAnimations().filter((each) => each instanceof CSSTransition).forEach((each) => each.finish());
    const { violations } = await axe.run({ ...options, resultTypes: ["violations"], preload: false });
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 150)} ${nodes[0].failureSummary}`);
}"""
# Plots keep their boxes but stay empty on the walk, for speed. The report's are drawn and checked.
NO_PLOTLY = "window.Plotly = { react() {}, purge() {} }"
# A box that scrolls becomes focusable with the next frame.
UNFOLD = """() => {
    document.querySelectorAll("details:not(:has(.plot))").forEach((each) => (each.open = true));
    return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}"""


@pytest.fixture
def phone(browse):
    def open_page(site, **options):
        page = browse(site, viewport=PHONE, **options)
        page.add_init_script(AXE_SCRIPT)
        return page

    return open_page


def faults_of(page):
    page.evaluate(UNFOLD)
    faults = page.evaluate(RUN_AXE, {"rules": {rule: {"enabled": False} for rule in MILD_RULES}})
    if (width := page.evaluate("document.documentElement.scrollWidth")) > PHONE["width"]:
        faults.append(f"wide: {width} pixels")
    if page.evaluate("[...document.links].some((link) => link.host === 'example.org')"):
        faults.append("markup: a name has become a link")
    page.emulate_media(color_scheme="dark")
    faults += [f"dark {each}" for each in page.evaluate(RUN_AXE, {"runOnly": COLOUR_RULES})]
    page.emulate_media(color_scheme="light")
    return faults


def test_every_page(phone, site):
    page, faults, shown = phone(site, expected=(403, 404)), [], set()
    page.add_init_script(NO_PLOTLY)
    page.on("response", lambda answer: shown.update(answer.headers.get("x-templates", "").split()))
    for stop in walk.stops(site):
        walk.visit(page, site, stop)
        faults += [f"{stop.reader} {stop.path} {each}" for each in faults_of(page)]
    faults += [f"left out of walk.py: {name}" for name in walk.page_templates() - shown]
    assert not faults, "\n".join(faults)


def test_the_report(phone, browse, site, tmp_path):
    organizer = steps.become(browse(site), site, "organizer")
    report = tmp_path / "report.html"
    report.write_bytes(organizer.request.get("/tasks/task/analysis/downloads/report.html").body())
    page = phone(SimpleNamespace(url=tmp_path.as_uri()))
    page.goto(report.as_uri())
    walk.wait_for_plots(page)
    assert page.locator(".plot[data-drawn]").count() > 3
    assert faults_of(page) == []


def test_the_checks_can_fail(phone, site):
    page = phone(site)
    for path in ("/privacy/", "/legal/"):  # the second is loaded as nearly all pages of the walk are
        walk.visit(page, site, walk.Stop("visitor", path))
    assert (page.title().startswith("Legal"), faults_of(page)) == (True, [])
    page.locator("main").evaluate(
        """main => main.innerHTML = `<input style="width: 30rem"><p style="color: #222">Lost in the dark</p>
            <a href="https://example.org">link</a>`"""
    )
    kinds = [fault.partition(":")[0] for fault in faults_of(page)]
    assert kinds == ["label", "wide", "markup", "dark color-contrast"]
    assert {"home.html", "500.html", "results/run.html"} <= walk.page_templates()
