"""Every page of the site, with the task of `scene.py`."""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urlsplit

import requests
from django.urls import Resolver404, resolve, reverse
from playwright.sync_api import expect

from tests.browser.steps import become, choose_file, click
from tests.needs import ROOT
from tests.pages import pages_of
from tests.platform.leaks.routes import all_routes
from tests.texts import BAD_RUN

# Pages that only an outage, an attack or another site brings up, or that pass at once.
FLEETING = [
    "403_csrf",
    "429",
    "500",
    *(f"socialaccount/{name}" for name in ("authentication_error", "leaving", "signup")),
]
# The page is parsed and its scripts run as usual. But a window that stays keeps axe-core compiled and warm.
LOAD_IN_SAME_WINDOW = """async (path) => {
    const answer = await fetch(path);
    const html = await answer.text();
    history.replaceState(null, "", answer.url);
    document.open();
    const loaded = new Promise((resolve) => addEventListener("load", resolve));
    document.write(html);
    document.close();
    await loaded;
    scrollTo(0, 0);
    return answer.status;
}"""
# Playwright's own ways to wait first load a large script into each page.
WAIT_FOR_PLOTS = """async () => {
    const unfinished = "[hx-headers], .plot:not([data-drawn], details:not([open]) *)";
    for (const end = Date.now() + 60_000; document.querySelector(unfinished); ) {
        if (Date.now() > end) throw new Error(`gave up waiting for ${location}`);
        await new Promise((resolve) => setTimeout(resolve, 50));
    }
}"""


class Stop(NamedTuple):
    reader: str
    path: str
    status: int = 200
    then: Callable | None = None
    """What a reader does there to bring up the page."""


def stops(site):
    """The listed pages, then every other route that shows a page to somebody."""
    listed = _listed(site.scene)
    known = {_route(stop.path) for stop in listed if "with-mail" not in stop.path}
    values = site.scene["values"]
    paths = [
        reverse(name, kwargs={each: values[each] for each in parameters})
        for name, parameters in all_routes()
        if name not in known and set(parameters) <= values.keys() and not name.startswith(("admin:", "api:"))
    ]
    return listed + [stop for path in dict.fromkeys(paths) if (stop := _first_reader(site, path))]


def _listed(scene):
    values = scene["values"]
    task, overall = f"/tasks/{values['slug']}/", "all" if "overall_id" in values else None
    usual = pages_of(values["slug"], values["run_id"], "main", overall)
    return [
        *(Stop(reader, path) for reader, path in usual if not path.startswith("/api/")),
        Stop("visitor", f"{task}leaderboard/changes/"),
        Stop("visitor", f"{task}leaderboard/?phase=blind&subtask=main"),
        Stop("visitor", f"{task}leaderboard/?phase=development&subtask=main"),
        Stop("visitor", f"{task}analysis/?phase=blind"),
        Stop("team", f"{task}runs/{scene['rejected_run']}/"),
        Stop("team", f"{task}runs/{scene['blind_run']}/"),
        Stop("organizer", f"{task}runs/{scene['blind_run']}/"),
        Stop("newcomer", f"{task}team/"),
        Stop("newcomer", scene["invitation"]),
        Stop("visitor", f"{task}join/revoked/", 404),
        Stop("newcomer", "/tasks/new/", 403),
        Stop("organizer", f"/tasks/{values['slug']}-bare/analysis/"),
        Stop("organizer", "/tasks/new/"),
        Stop("organizer", "/tasks/new/import/"),
        Stop("organizer", f"{task}manage/phases/development/gold/2/?subtask=main"),
        Stop("organizer", f"{task}manage/scoring/?subtask=main"),
        Stop("organizer", f"{task}manage/scoring/?subtask=main", then=_preview_scheme),
        Stop("visitor", "/accounts/password/reset/key/1-used-up/"),
        Stop("organizer", f"{task}manage/phases/blind/?subtask=main", then=_upload_bad_gold),
        Stop("organizer", "/admin/"),
        Stop("organizer", "/admin/accounts/user/"),
        Stop("organizer", "/admin/accounts/user/", then=_make_reset_link),
        Stop("organizer", "/admin/accounts/user/", then=_open_reset_link),
        Stop("visitor", "/admin/login/"),
        Stop("visitor", "/accounts/confirm-email/used-up/"),
        Stop("visitor", "/accounts/password/reset/?with-mail"),
        Stop("team", f"{task}team/?with-mail"),
        Stop("organizer", f"{task}manage/announcements/?with-mail"),
        Stop("visitor", "/api/v1/docs", then=lambda page: page.wait_for_selector(".opblock")),
        Stop("visitor", "/nowhere/", 404),
        Stop("team", f"{task}manage/", 403),
        *(Stop("visitor", f"/template/{name}.html") for name in FLEETING),
    ]


def _preview_scheme(page):
    page.get_by_text("Change the scoring").click()
    click(page, "Preview")
    expect(page.locator("[name=definition]")).to_be_attached()


def _upload_bad_gold(page):
    choose_file(page, "File", BAD_RUN)
    click(page, "Upload")
    expect(page.get_by_role("link", name="Upload another file")).to_be_visible()


def _make_reset_link(page):
    page.locator(".action-select").first.check()
    page.locator("[name=action]").select_option("make_reset_links")
    page.locator("[name=index]").click()
    page.wait_for_selector(".facts")


def _open_reset_link(page):
    _make_reset_link(page)
    link = page.locator(".facts code").inner_text()
    page.context.clear_cookies()
    page.goto(link)
    expect(page.get_by_role("heading", name="Choose a new password")).to_be_visible()


def _route(path):
    try:
        return resolve(urlsplit(path).path).view_name
    except Resolver404:
        return None


def _first_reader(site, path):
    for reader in ("visitor", "team", "organizer"):
        cookies = {"sessionid": site.scene["sessions"].get(reader, "")}
        answer = requests.head(site.url + path, cookies=cookies, timeout=60)
        if answer.status_code == 200:
            is_page = (
                "text/html" in answer.headers["Content-Type"] and "Content-Disposition" not in answer.headers
            )
            return Stop(reader, path) if is_page else None
    return None


def visit(page, site, stop):
    """Bring up the page, complete with its plots."""
    become(page, site, stop.reader)
    if stop.then or page.url == "about:blank":
        status = page.goto(stop.path).status
    else:
        status = page.evaluate(LOAD_IN_SAME_WINDOW, stop.path)
    assert status == stop.status, stop
    if stop.then:
        stop.then(page)
    wait_for_plots(page)


def wait_for_plots(page):
    page.evaluate(WAIT_FOR_PLOTS)


def page_templates():
    """The names of all of the project's templates that make a whole page."""
    folder = ROOT / "templates"
    return {
        path.relative_to(folder).as_posix()
        for path in folder.rglob("*.html")
        if re.search(r"{% extends|<html", path.read_text("utf-8"))
    }
