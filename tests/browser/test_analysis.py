"""The analysis pages on a real site, whose worker runs the jobs."""

import io
import zipfile

from playwright.sync_api import expect

from tests.browser.steps import PHONE, become, click, download, follow
from tests.live.site import wait_until


def test_from_the_tests_to_the_errors_and_the_kit(browse, site):
    site.python("from tests.browser import scene; scene.build_duel('duel')")
    wait_until(lambda: len(site.rows("duel")) == 2)
    page = become(browse(site), site, "organizer")
    page.goto("/tasks/duel/analysis/significance/")
    expect(page.locator("#p-values .plot[data-drawn] .ytick")).to_have_text(["Kestrel", "007"])
    expect(page.locator("#intervals .annotation")).to_have_text(["Tier 1", "Tier 2"])
    follow(page, "Leaderboard")
    expect(page.get_by_text("95% interval")).to_be_visible()

    page.goto("/tasks/duel/analysis/browser/")
    page.get_by_label("Beside").select_option(label="007")
    expect(page.locator(".sentences > li").nth(1).locator(".passage")).to_have_count(2)
    page.get_by_label("Kind of error").select_option(label="Missed")
    expect(page.locator(".faults .kind:not(:text-is('Missed'))")).to_have_count(0)
    page.reload()
    expect(page.get_by_label("Kind of error")).to_have_value("missed")
    expect(page.locator(".faults .kind").first).to_have_text("Missed")
    page.get_by_label("Words").fill("w21")
    page.get_by_label("Words").press("Enter")
    expect(page.locator(".passage mark").first).to_have_text("w21")

    # Only htmx's event, since a real failure is logged, and the fixture takes that for a fault.
    page.locator("form.filters").evaluate("form => htmx.trigger(form, 'htmx:sendError', {xhr: {}})")
    expect(page.get_by_text("The list could not be loaded")).to_be_visible()
    expect(page.locator(".sentences")).to_be_hidden()
    page.get_by_role("button", name="Show").click()
    expect(page.locator(".sentences")).to_be_visible()

    follow(page, "Report and paper kit")
    click(page, "Make the paper kit")
    page.get_by_role("link", name="Download the paper kit").wait_for(timeout=240_000)
    name, content = download(page, "Download the paper kit")
    assert name == "duel-test-main-live-paper-kit.zip"
    with zipfile.ZipFile(io.BytesIO(content)) as kit:
        assert "figures/overlap.pdf" in kit.namelist()


def test_a_heatmap_keeps_its_row_names_in_view_on_a_phone(browse, site):
    page = browse(site, viewport=PHONE)
    page.goto("/tasks/task/analysis/overlap/?subtask=main")
    plot = page.locator("#overlap .plot[data-drawn]")
    plot.scroll_into_view_if_needed()
    plot.evaluate("plot => plot.scrollTo(9999, 0)")
    assert plot.evaluate("plot => plot.scrollLeft") > 100
    expect(plot.locator(".ytick").first).to_be_in_viewport(ratio=0.99)
