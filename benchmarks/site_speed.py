"""Times a real `nerboard serve` over HTTP, beside a seqeval script, for docs/benchmarks/site.md.

python -m benchmarks.site_speed [--stack postgresql-redis]
"""

import argparse
import re
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import requests

import nerscore
from benchmarks.comparison_systems import GOLD, REAL_RUNS, blended_runs
from benchmarks.timing import best_seconds, hardware, output_of
from nerscore.tables import Cell, Table, render
from tests.live.servers import site_on
from tests.live.site import Site, wait_until

SLUG = "large"
TASK = f"/tasks/{SLUG}/"
API = f"/api/v1/tasks/{SLUG}"
SIGN_IN = "/accounts/login/"
BOARD = TASK + "leaderboard/"
Rows = list[list[Cell]]


def seconds_of(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def inside(site: Site, call: str) -> str:
    return site.python(f"from benchmarks.site_filling import *; {call}")


def pending(site: Site, token: str) -> bool:
    return any(run["status"] != "scored" for run in site.get(API + "/runs", token).json()["runs"])


def settle(site: Site) -> None:
    """Wait for the analyses that the last change queues, so that the next measure has an idle site."""
    time.sleep(10)
    while site.python("print(Job.objects.count())") != "0":
        time.sleep(5)


def single_upload(site: Site, script: Callable[[], object]) -> tuple[float, Rows]:
    site.command("createtask", "idle", "--scheme", "germeval", "--gold", GOLD)
    upload = partial(site.submit, "idle", site.new_team("idle", "Solo"), REAL_RUNS[0].read_bytes())
    first = seconds_of(upload)
    best = best_seconds({"script": script, "site": upload}, rounds=7)
    assert upload().json()["status"] == "scored"
    limit = best["script"] / 4
    return best["script"], [
        ["Upload to score, idle site", best["site"], limit],
        ["The same for the first upload after the start", first, limit],
    ]


def burst(site: Site, script_seconds: float) -> Rows:
    runs = [nerscore.write(run) for run in blended_runs(nerscore.read_gold(GOLD), 200)]
    tokens = inside(site, f"add_teams({SLUG!r}, 50)").split()
    page_seconds: list[float] = []
    done = threading.Event()

    def browse() -> None:
        while not done.wait(0.05):
            path = [BOARD, TASK, "/"][len(page_seconds) % 3]
            page_seconds.append(seconds_of(lambda: site.get(path).raise_for_status()))  # noqa: B023

    def upload_all() -> None:
        with ThreadPoolExecutor(len(runs)) as pool:
            answers = pool.map(partial(site.submit, SLUG, wait=False), tokens * 4, runs)
            assert {answer.status_code for answer in answers} == {201}
        for token in reversed(tokens):
            wait_until(lambda: not pending(site, token), seconds=600)  # noqa: B023

    with ThreadPoolExecutor(1) as reader:
        browsing = reader.submit(browse)
        try:
            seconds = seconds_of(upload_all)
        finally:
            done.set()
        browsing.result()
    slow = statistics.quantiles(page_seconds, n=20)[-1]
    return [
        ["200 uploads from 50 teams at once, until all are scored", seconds, 20 * script_seconds],
        [f"Pages meanwhile, 95th percentile of {len(page_seconds)}", slow, 1.0],
    ]


def rescoring(site: Site, script_seconds: float) -> Rows:
    token = inside(site, f"add_teams({SLUG!r}, 150); fill({SLUG!r}, 1000)").split()[0]
    fixes = {"labels": (b"B-OTH\t", b"B-ORG\t"), "tokens": (b"\tJugendburg\t", b"\tJugend-Burg\t")}
    rows: Rows = []
    for version, (kind, (old, new)) in enumerate(fixes.items(), 2):
        settle(site)
        inside(site, f"fix_gold({SLUG!r}, {old!r}, {new!r})")
        start = time.perf_counter()
        meanwhile = seconds_of(partial(site.submit, SLUG, token, REAL_RUNS[0].read_bytes()))
        assert not pending(site, token)
        while site.get(API + "/leaderboard").json()["gold_version"] != version:
            time.sleep(0.5)
        rows += [
            [f"Rescoring 1,000 runs after a fix of {kind}", time.perf_counter() - start, 30 * script_seconds],
            ["A new upload meanwhile, to its score", meanwhile, None],
        ]
    return rows


def pages(site: Site) -> Table:
    member = f"User.objects.filter(memberships__task__slug={SLUG!r}).first()"
    inside(site, f"fill({SLUG!r}, 5000)")
    site.python(f"Membership.objects.filter(user={member}).update(user=User.objects.get(username='admin'))")
    token = site.python(
        "from nerboard.accounts.tokens import *; print(issue_token(User.objects.get(username='admin'), 'b'))"
    )
    site.get(TASK + "analysis/significance/")  # a large live board is tested only when someone asks
    settle(site)
    visitor, organizer = requests.Session(), requests.Session()
    form = organizer.get(site.url + SIGN_IN).text
    csrf = re.findall(r'csrfmiddlewaretoken" value="(\w+)"', form)[0]
    organizer.post(
        site.url + SIGN_IN, {"login": "admin", "password": site.password, "csrfmiddlewaretoken": csrf}
    )
    organizer.headers["Authorization"] = f"Bearer {token}"
    run = site.rows(SLUG)[0]["run_id"]
    sections = re.findall(rf'href="{TASK}(analysis/\w+/)', site.get(TASK + "analysis/").text)
    public = ["", "leaderboard/changes/", f"runs/{run}/", "analysis/", *dict.fromkeys(sections)]
    private = [
        "leaderboard/",
        "submit/",
        "data/",
        "history/",
        "team/",
        f"analysis/runs/{run}/",
        "analysis/browser/",
    ]
    managing = ["", "teams/", "runs/", "log/", "phases/test/", "data/", "exports/"]
    paths = {
        **dict.fromkeys([SIGN_IN, BOARD, "/", *(TASK + path for path in public)], visitor),
        **dict.fromkeys([f"{TASK}{path}?" for path in private], organizer),
        **dict.fromkeys([f"{TASK}manage/{path}" for path in managing], organizer),
        **dict.fromkeys(
            ["/api/v1/tasks", API + "/leaderboard", API + "/runs", f"/api/v1/runs/{run}"], organizer
        ),
        **dict.fromkeys(
            [f"{API}/exports/results.{extension}" for extension in ("csv", "xlsx", "tex")], organizer
        ),
    }

    def fetch(path: str) -> None:
        paths[path].get(site.url + path, allow_redirects=False).raise_for_status()

    best = best_seconds({path: partial(fetch, path) for path in paths}, rounds=15)
    changed = []
    for _ in range(3):
        site.python("Phase.objects.locked(Phase.objects.first().pk)")
        changed.append(seconds_of(partial(fetch, BOARD)))
    rows: Rows = [
        [
            re.sub(r"/\d+", "/ID", path.replace(SLUG, "SLUG").rstrip("?")),
            "no" if paths[path] is visitor else "yes",
            1000 * seconds,
            seconds / best[SIGN_IN],
        ]
        for path, seconds in best.items()
    ]
    rows.insert(
        2, ["The same, first view after a change", "no", 1000 * min(changed), min(changed) / best[SIGN_IN]]
    )
    return Table("Pages", ["Page", "Signed in", "ms", "Times the sign-in page"], rows, decimals=1)


def commands(site: Site) -> Rows:
    archive = site.folder / "backup.zip"
    return [
        [f"nerboard {arguments[0]}", seconds_of(partial(site.command, *arguments)), None]
        for arguments in (
            ["createtask", "timed", "--scheme", "germeval", "--gold", GOLD],
            ["createteam", "timed", "Timed"],
            ["exportresults", SLUG],
            ["backup", archive],
        )
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stack", default="embedded", choices=["embedded", "postgresql-redis"])
    stack = parser.parse_args().stack
    with (
        redirect_stdout(sys.stderr),  # the site's log
        tempfile.TemporaryDirectory() as name,
        site_on(stack, Path(name), settings="nerboard.settings", NERBOARD_LOG_LEVEL="WARNING") as site,
    ):
        command = [sys.executable, "benchmarks/scorer_peers.py", "seqeval", GOLD, REAL_RUNS[0]]
        site.command("createtask", SLUG, "--scheme", "germeval", "--gold", GOLD)
        rows: Rows = [["nerboard serve, until it answers", seconds_of(site.start), None]]
        script_seconds, measured = single_upload(site, partial(output_of, command, Path(name) / "bytecode"))
        settle(site)
        rows += measured + burst(site, script_seconds) + rescoring(site, script_seconds)
        page_table = pages(site)
        rows += commands(site)
    print(f"{hardware()}; {stack}. The seqeval script takes {script_seconds:.2f} s.\n")
    print(render(Table("Jobs", ["Measure", "Seconds", "Target"], rows), "markdown"))
    print(render(page_table, "markdown"))


if __name__ == "__main__":
    main()
