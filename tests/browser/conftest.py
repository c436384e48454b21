import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.needs import lacking

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def chromium():
    # Per module: Playwright runs an event loop, and Django's database layer refuses to work beside one.
    names = (os.environ.get("NERBOARD_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None) or lacking("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def browse(chromium):
    """Opens a site as a new visitor. Any console error or request to another host fails the test."""
    contexts, faults = [], []

    def open_page(site, **options):
        context = chromium.new_context(base_url=site.url, **options)
        contexts.append(context)
        own = (site.url + "/", "data:", "blob:")
        context.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "dialog", lambda dialog: dialog.accept() if dialog.type == "confirm" else faults.append("alert")
        )
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
