"""The site benchmark's task with 20 subtasks, 50 teams and 5,000 runs, on the data of HIPE-2022."""

import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import nerscore
from benchmarks.site_pages import Rows, inside, page_table, seconds_of, session_of, settle
from benchmarks.timing import CORPORA, best_seconds
from nerscore.tables import Table
from tests.live.site import Site
from tests.pages import pages_of

HIPE = CORPORA / "hipe2022"
SLUG = "many"
SUBTASKS, TEAMS, RUNS = 20, 50, 5000


def make_bundle() -> tuple[bytes, dict[str, list[Path]]]:
    """HIPE's bundle with its first test sets a second time, and the real runs for each subtask."""
    files = {path: data for path, data in nerscore.read_members(HIPE).items() if "/runs/" not in path}
    task = tomllib.loads(files["task.toml"].decode())
    again = task["subtask"][: SUBTASKS - len(task["subtask"])]
    task["subtask"] += [each | {"slug": f"again-{number}"} for number, each in enumerate(again, 1)]
    task["overall"] = [{"slug": "all"}, *task["overall"]]
    task["phase"][0]["counting"] = "last"  # of five copies of a few real runs, every team's best is the same
    files["task.toml"] = nerscore.toml_text(task | {"slug": SLUG}).encode()
    runs = {
        each["slug"]: sorted((HIPE / each["gold"]["test"]).parent.glob("runs/*")) for each in task["subtask"]
    }
    return nerscore.pack_members(files), runs


def upload(site: Site, token: str, content: bytes, **fields: str) -> None:
    answer = site.submit(SLUG, token, content, **fields).json()
    assert {run["status"] for run in answer.get("runs", [answer])} == {"scored"}, answer


def zipped(runs: dict[str, list[Path]], index: int) -> bytes:
    """One run for each subtask that has so many."""
    chosen = {f"{slug}.tsv.gz": paths[index] for slug, paths in runs.items() if index < len(paths)}
    return nerscore.pack_members({name: path.read_bytes() for name, path in chosen.items()})


def uploads(site: Site, token: str, runs: dict[str, list[Path]], script: Callable[[], object]) -> Rows:
    own = {slug: paths for slug, paths in runs.items() if not slug.startswith("again-")}
    best = best_seconds({"script": script, "zip": partial(upload, site, token, zipped(own, 0))}, rounds=4)
    # Each file is sent three times in a row: after one to every other subtask, then twice after itself.
    orders = ["going round the subtasks", "each after one to the same subtask", "the same once more"]
    senders = {
        f"{order} {slug}": partial(upload, site, token, paths[0].read_bytes(), subtask=slug)
        for slug, paths in runs.items()
        for order in orders
    }
    times = best_seconds(senders, rounds=3)
    return [
        ["The seqeval script", best["script"]],
        [f"A zip of {len(own)} runs, to their scores", best["zip"]],
        *(
            [f"{len(runs)} uploads, {order}", sum(times[f"{order} {slug}"] for slug in runs)]
            for order in orders
        ),
    ]


def measure_subtasks(site: Site, script: Callable[[], object]) -> list[Table]:
    bundle, runs = make_bundle()
    site.start()
    rows: Rows = [
        [f"nerboard importtask, {name}", seconds_of(partial(site.command, "importtask", path))]
        for name, path in (("HIPE-2022", HIPE), (f"{SUBTASKS} subtasks", site.file("many.zip", bundle)))
    ]
    token = inside(site, f"add_teams({SLUG!r}, {TEAMS})").split()[0]
    rows += uploads(site, token, runs, script)
    for index in range(1, max(map(len, runs.values()))):
        upload(site, token, zipped(runs, index))
    inside(site, f"fill({SLUG!r}, {RUNS})")
    subtask = "hipe2020-fr"
    row = site.get(f"/api/v1/tasks/{SLUG}/leaderboard", subtask=subtask).json()["rows"][0]
    sessions = {
        "team": session_of(site, f"User.objects.get(memberships__team__runs={row['run_id']})"),
        "organizer": session_of(site, "User.objects.get(username='admin')"),
    }
    pages = pages_of(SLUG, row["run_id"], subtask, "all")
    for reader, path in pages:  # some analyses are made only when someone asks
        sessions.get(reader, sessions["team"]).get(site.url + path)
    settle(site)
    return [
        Table("Subtasks", ["Measure", "Seconds"], rows),
        page_table(site, SLUG, pages, sessions, rounds=7),
    ]
