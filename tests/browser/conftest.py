import json
import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.names import SUBTASKS
from tests.live.identity_provider import identity_provider
from tests.live.servers import site_on
from tests.needs import lacking

# The headless shell is the same engine without windows and menus, and far cheaper to run.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
LEAN = ["--disable-gpu", "--disable-software-rasterizer"]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def chromium():
    # Not for the session: Django's database layer refuses to work beside Playwright's event loop.
    names = (os.environ.get("NERBOARD_CHROMIUM", ""), *PROGRAMS)
    program = next(filter(None, map(shutil.which, names)), None) or lacking("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=[*QUIET, *LEAN])
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def site(chromium, tmp_path_factory):
    """One site for all tests, with the task of `scene.py`. A test that changes a task makes its own."""
    with identity_provider() as provider:
        options = {"settings": "tests.browser.settings", **provider.variables}
        with site_on("embedded", tmp_path_factory.mktemp("browser"), **options) as site:
            built = f"scene.build('task', {SUBTASKS})"
            script = f"import json; from tests.browser import scene; print(json.dumps({built}))"
            site.scene, site.provider = json.loads(site.python(script)), provider
            yield site.start()
            assert "Traceback" not in site.log


@pytest.fixture
def browse(chromium):
    """Opens a site as a new visitor.

    Any console error, but for the statuses that are `expected`, or request to another host fails the test.
    """
    contexts, faults = [], []

    def open_page(site, expected=(), **options):
        context = chromium.new_context(base_url=site.url, **options)
        contexts.append(context)

        def note(message):
            status = re.search(r"responded with a status of (\d+)", message.text)
            if message.type == "error" and not (status and int(status[1]) in expected):
                faults.append(message.text)

        own = (site.url + "/", "data:", "blob:")
        context.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "dialog", lambda dialog: dialog.accept() if dialog.type == "confirm" else faults.append("alert")
        )
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
