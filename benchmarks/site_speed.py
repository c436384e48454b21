"""Times a real `nerboard serve` over HTTP, beside a seqeval script, for docs/benchmarks/site.md.

python -m benchmarks.site_speed [--stack postgresql-redis] [--only one-subtask | subtasks | turns | gold-fix]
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

import nerscore
from benchmarks.comparison_systems import GOLD, REAL_RUNS, blended_runs
from benchmarks.site_jobs import measure_gold_fix, measure_turns
from benchmarks.site_pages import Rows, inside, page_table, seconds_of, session_of, settle
from benchmarks.site_subtasks import measure_subtasks
from benchmarks.timing import best_seconds, hardware, output_of
from nerscore.tables import Table, render
from tests.live.servers import site_on
from tests.live.site import Site, wait_until

SLUG = "large"
TASK = f"/tasks/{SLUG}/"
API = f"/api/v1/tasks/{SLUG}"
BOARD = TASK + "leaderboard/"


def pending(site: Site, token: str) -> bool:
    return any(run["status"] != "scored" for run in site.get(API + "/runs", token).json()["runs"])


def single_upload(site: Site, script: Callable[[], object]) -> tuple[float, Rows]:
    site.command("createtask", "idle", "--scheme", "germeval", "--gold", GOLD)
    upload = partial(site.submit, "idle", site.new_team("idle", "Solo"), REAL_RUNS[0].read_bytes())
    first = seconds_of(upload)
    best = best_seconds({"script": script, "site": upload}, rounds=7)
    assert upload().json()["status"] == "scored"
    return best["script"], [
        ["Upload to score, idle site", best["site"]],
        ["The same for the first upload after the start", first],
    ]


def burst(site: Site) -> Rows:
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
        ["200 uploads from 50 teams at once, until all are scored", seconds],
        [f"Pages meanwhile, 95th percentile of {len(page_seconds)}", slow],
    ]


def rescoring(site: Site) -> Rows:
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
            [f"Rescoring 1,000 runs after a fix of {kind}", time.perf_counter() - start],
            ["A new upload meanwhile, to its score", meanwhile],
        ]
    return rows


def pages(site: Site) -> Table:
    member = f"User.objects.filter(memberships__task__slug={SLUG!r}).first()"
    inside(site, f"fill({SLUG!r}, 5000)")
    site.python(f"Membership.objects.filter(user={member}).update(user=User.objects.get(username='admin'))")
    site.get(TASK + "analysis/significance/")  # a large live board is tested only when someone asks
    settle(site)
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
    exports = [f"{API}/exports/results.{extension}" for extension in ("csv", "xlsx", "tex")]
    signed_in = [
        *(TASK + path for path in private),
        *(f"{TASK}manage/{path}" for path in managing),
        *("/api/v1/tasks", API + "/leaderboard", API + "/runs", f"/api/v1/runs/{run}", *exports),
    ]
    listed = [
        *(("visitor", path) for path in (BOARD, "/", *(TASK + path for path in public))),
        *(("organizer", path) for path in signed_in),
    ]
    organizer = session_of(site, "User.objects.get(username='admin')")
    return page_table(site, SLUG, listed, {"organizer": organizer}, rounds=15)


def commands(site: Site) -> Rows:
    archive = site.folder / "backup.zip"
    return [
        [f"nerboard {arguments[0]}", seconds_of(partial(site.command, *arguments))]
        for arguments in (
            ["createtask", "timed", "--scheme", "germeval", "--gold", GOLD],
            ["createteam", "timed", "Timed"],
            ["exportresults", SLUG],
            ["backup", archive],
        )
    ]


def measure_one_subtask(site: Site, script: Callable[[], object]) -> list[Table]:
    site.command("createtask", SLUG, "--scheme", "germeval", "--gold", GOLD)
    rows: Rows = [["nerboard serve, until it answers", seconds_of(site.start)]]
    script_seconds, measured = single_upload(site, script)
    settle(site)
    rows += measured + burst(site) + rescoring(site)
    timed_pages = pages(site)
    rows += [*commands(site), ["The seqeval script", script_seconds]]
    return [Table("Jobs", ["Measure", "Seconds"], rows), timed_pages]


PARTS = {
    "one-subtask": measure_one_subtask,
    "subtasks": measure_subtasks,
    "turns": measure_turns,
    "gold-fix": measure_gold_fix,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stack", default="embedded", choices=["embedded", "postgresql-redis"])
    parser.add_argument("--only", choices=list(PARTS), help="run this part alone")
    options = parser.parse_args()
    command = [sys.executable, "benchmarks/scorer_peers.py", "seqeval", GOLD, REAL_RUNS[0]]
    print(f"{hardware()}; {options.stack}.\n")
    for part in [options.only] if options.only else PARTS:
        with (
            redirect_stdout(sys.stderr),  # the site's log
            tempfile.TemporaryDirectory() as name,
            site_on(
                options.stack, Path(name), settings="nerboard.settings", NERBOARD_LOG_LEVEL="WARNING"
            ) as site,
        ):
            tables = PARTS[part](site, partial(output_of, command, Path(name) / "bytecode"))
        for table in tables:
            print(render(table, "markdown"), flush=True)


if __name__ == "__main__":
    main()
