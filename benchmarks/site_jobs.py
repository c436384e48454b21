"""The site benchmark's short parts: teams that take turns, and the correction of a gold."""

import re
import time
from collections.abc import Callable
from functools import partial
from urllib.parse import urljoin

import requests

from benchmarks.comparison_systems import GOLD, REAL_RUNS
from benchmarks.site_pages import Rows, inside, seconds_of, session_of
from benchmarks.timing import best_seconds
from nerscore.tables import Table
from tests.live.site import Site, paused, wait_until

SLUG = "small"
QUEUED, PHASES, TIMES_LARGER = 60, 10, 8


def measure_turns(site: Site, script: Callable[[], object]) -> list[Table]:
    site.command("createtask", SLUG, "--scheme", "germeval", "--gold", GOLD)
    busy, other = inside(site, f"add_teams({SLUG!r}, 2)").split()
    site.start()
    upload = partial(site.submit, SLUG, content=REAL_RUNS[0].read_bytes())
    alone = best_seconds({"upload": partial(upload, other)}, rounds=3)["upload"]

    def count_scored() -> int:
        runs = site.get(f"/api/v1/tasks/{SLUG}/runs", busy).json()["runs"]
        return sum(run["status"] == "scored" for run in runs)

    with paused(site.processes("worker", "score")):
        for _ in range(QUEUED):
            upload(busy, wait=False).raise_for_status()
    start = time.perf_counter()
    assert upload(other).json()["status"] == "scored"
    waited, overtaken = time.perf_counter() - start, QUEUED - count_scored()
    wait_until(lambda: count_scored() == QUEUED)
    rows: Rows = [
        ["An upload to its score, idle site", alone],
        [f"The same behind another team's {QUEUED}, of which {overtaken} then still waited", waited],
        [f"Those {QUEUED}, until all are scored", time.perf_counter() - start],
    ]
    return [Table("Taking turns", ["Measure", "Seconds"], rows)]


def corrected(gold: bytes) -> bytes:
    """The gold with another class on every OTH, and another token for every "und"."""
    return gold.replace(b"-OTH\t", b"-ORG\t").replace(b"\tund\t", b"\t&\t")


def post_form(session: requests.Session, page: requests.Response, **parts: object) -> tuple[float, str]:
    """How long the request takes that sends the page's last form, and the address that it leads to."""
    fields = dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page.text))
    fields["also"] = re.findall(r'name="also" value="([^"]+)"', page.text)
    start = time.perf_counter()
    answer = session.post(page.url, fields, files=parts, allow_redirects=False)
    assert answer.is_redirect, answer.status_code
    return time.perf_counter() - start, urljoin(page.url, answer.headers["Location"])


def page_after_job(session: requests.Session, url: str) -> requests.Response:
    while (page := session.get(url)).url == url:
        assert "was stopped" not in page.text, page.text
        time.sleep(0.1)
    return page


def measure_gold_fix(site: Site, script: Callable[[], object]) -> list[Table]:
    site.command("createtask", SLUG, "--scheme", "germeval", "--gold", GOLD)
    rows: Rows = []
    for line in inside(site, f"time_differences([1, {TIMES_LARGER}])").splitlines():
        tokens, changed, seconds = line.split()
        rows.append(
            [f"The difference of {int(tokens):,} tokens, {int(changed):,} sentences changed", float(seconds)]
        )
    inside(site, f"add_twin_phases({SLUG!r}, {PHASES - 1})")
    site.start()
    session = session_of(site, "User.objects.get(username='admin')")
    form = session.get(f"{site.url}/tasks/{SLUG}/manage/phases/test/")
    start = time.perf_counter()
    uploading, url = post_form(session, form, file=("fixed.tsv", corrected(GOLD.read_bytes())))
    preview = page_after_job(session, url)
    rows += [
        ["Uploading a fix: the request", uploading],
        ["Until its preview is shown", time.perf_counter() - start],
    ]
    assert preview.text.count('name="also"') == PHASES - 1
    applying, url = post_form(session, preview)
    rows += [
        [f"Applying it to {PHASES} phases: the request", applying],
        ["Until all have the new gold", applying + seconds_of(partial(page_after_job, session, url))],
    ]
    return [Table("Correcting a gold", ["Measure", "Seconds"], rows)]
