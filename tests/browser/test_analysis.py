"""The analysis pages on a real site, whose worker runs the jobs."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

import nerscore
from tests.browser.steps import click, download, follow, sign_in
from tests.comparison.made_up import contestants
from tests.live.servers import site_on


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    gold, runs = contestants("germeval", [0.9, 0.3])
    with site_on("embedded", tmp_path_factory.mktemp("analysis")) as site:
        site.start()
        site.command(
            "createtask", "task", "--scheme", "germeval", "--gold", site.file("g.tsv", nerscore.write(gold))
        )
        for name, run in zip(("Kestrel", "007"), runs, strict=True):
            site.submit("task", site.new_team("task", name), nerscore.write(run))
        yield site


def test_from_the_tests_to_the_errors_and_the_kit(browse, site):
    page = sign_in(browse(site), "admin", site.password)
    page.goto("/tasks/task/analysis/significance/")
    expect(page.locator("#p-values .plot[data-drawn] .ytick")).to_have_text(["Kestrel", "007"])
    expect(page.locator("#intervals .annotation")).to_have_text(["Tier 1", "Tier 2"])
    follow(page, "Leaderboard")
    expect(page.get_by_text("95% interval")).to_be_visible()

    follow(page, "Analysis")
    follow(page, "Error browser")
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
    assert name == "task-test-main-live-paper-kit.zip"
    with zipfile.ZipFile(io.BytesIO(content)) as kit:
        assert "figures/overlap.pdf" in kit.namelist()
