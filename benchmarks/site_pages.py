"""What the parts of the site benchmark share: reaching into the site, signing in, and timing pages."""

import re
import time
from collections.abc import Callable, Mapping
from functools import partial

import requests

from benchmarks.timing import best_seconds
from nerscore.tables import Cell, Table
from tests.live.site import Site

SIGN_IN = "/accounts/login/"
Rows = list[list[Cell]]
# Who reads it, and its path.
Page = tuple[str, str]


def seconds_of(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def inside(site: Site, call: str) -> str:
    return site.python(f"from benchmarks.site_filling import *; {call}")


def settle(site: Site) -> None:
    """Wait for the analyses that the last change queues, so that the next measure has an idle site."""
    inside(site, "wait_for_jobs()")
    time.sleep(10)
    inside(site, "wait_for_jobs()")


def session_of(site: Site, user: str) -> requests.Session:
    """A browser that is signed in as the user that this expression finds. It also sends an API token."""
    cookie, key, token = inside(site, f"sign_in({user})").split()
    session = requests.Session()
    session.cookies.set(cookie, key)
    session.headers["Authorization"] = f"Bearer {token}"
    return session


def page_table(
    site: Site, slug: str, pages: list[Page], sessions: Mapping[str, requests.Session], rounds: int
) -> Table:
    """The best time of each page, and of each of a visitor's boards when the phase has just changed."""
    sessions = {"visitor": requests.Session(), **sessions}

    def fetch(reader: str, path: str) -> None:
        answer = sessions[reader].get(site.url + path, allow_redirects=False)
        assert answer.status_code == 200, (reader, path, answer.status_code)

    def first_view(path: str, subtasks: int | None) -> float:
        inside(site, f"add_runs({slug!r}, {subtasks})")
        return seconds_of(partial(fetch, "visitor", path))

    pages = [("visitor", SIGN_IN), *pages]
    best = best_seconds({" ".join(page): partial(fetch, *page) for page in pages}, rounds)
    timed = [(path, reader, best[f"{reader} {path}"]) for reader, path in pages]
    timed += [
        (f"{path}, first view after {change}", reader, min(first_view(path, subtasks) for _ in range(3)))
        for change, subtasks in (("a run", 1), ("a run in every subtask", None))
        if subtasks or any("overall" in path for _, path in pages)
        for reader, path in pages
        if reader == "visitor" and path.partition("?")[0].endswith("/leaderboard/")
    ]
    rows: Rows = [
        [re.sub(r"/\d+", "/ID", path.replace(slug, "SLUG")), reader, 1000 * seconds, seconds / timed[0][2]]
        for path, reader, seconds in timed
    ]
    return Table("Pages", ["Page", "Reader", "ms", "Times the sign-in page"], rows, decimals=1)
