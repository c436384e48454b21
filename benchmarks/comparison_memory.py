"""Prints the memory of a real `nerboard serve` that analyses many teams' runs on a large gold.

Run `python -m benchmarks.comparison_memory` on Linux, with the corpora in NERBOARD_CORPORA.
"""

import argparse
import gzip
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import requests

import nerscore
from benchmarks.comparison_systems import FOLDER, GOLD, blended_files
from benchmarks.site_pages import Rows, inside, session_of, settle
from benchmarks.timing import hardware
from nerscore.comparison.sections import USUAL_SECTIONS
from nerscore.tables import Table, render
from tests.live.site import Site

SLUG = "large"
SAMPLE_SECONDS, IDLE_SECONDS = 0.2, 20
# Enough that each of the web processes serves a page.
VIEWS = 4


class Meter:
    """The site's memory as its processes' proportional set sizes, so that shared pages count once."""

    def __init__(self, site: Site) -> None:
        self.parent = psutil.Process(site.process.pid)
        self.rows: Rows = []

    def processes(self) -> list[psutil.Process]:
        return [self.parent, *self.parent.children(recursive=True)]

    def megabytes(self) -> int:
        total = 0
        for process in self.processes():
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
        return total // 1_000_000

    def cpu_seconds(self) -> float:
        return float(sum(sum(process.cpu_times()[:2]) for process in self.processes()))

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        samples, done = [self.megabytes()], threading.Event()

        def sample() -> None:
            while not done.wait(SAMPLE_SECONDS):
                samples.append(self.megabytes())

        sampler = threading.Thread(target=sample)
        sampler.start()
        try:
            yield
        finally:
            done.set()
            sampler.join()
        time.sleep(IDLE_SECONDS)
        self.rows.append([name, max(samples), self.megabytes()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copies", type=int, default=11, help="of the GermEval test set, as one gold")
    parser.add_argument("--teams", type=int, default=200)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        site = Site(Path(folder), settings="nerboard.settings").start()
        try:
            meter = Meter(site)
            with meter.step("The empty site"):
                pass
            with meter.step("Uploads, their scores, and the analysis with its tests"):
                fill(site, options.copies, options.teams)
            read_the_analysis(site, meter)
        finally:
            site.stop()
    tokens = options.copies * nerscore.read_gold(GOLD).token_count
    print(f"{options.teams} teams and a gold of {tokens:,} tokens, on {hardware()}.\n")
    columns = ("Step", "Peak (MB)", f"{IDLE_SECONDS} s later (MB)")
    print(render(Table("", columns, meter.rows), "markdown"), end="")


def fill(site: Site, copies: int, teams: int) -> None:
    gold = site.file("gold.tsv", nerscore.write(nerscore.read_gold(GOLD)) * copies)
    site.command("createtask", SLUG, "--scheme", "germeval", "--gold", gold)
    training = f"Incoming('train.tsv', open({str(FOLDER / 'NER-de-train.tsv')!r}, 'rb').read())"
    imports = "from nerboard.competitions.datasets import add_dataset"
    inside(site, f"{imports}; add_dataset(Task.objects.get().subtask_list[0], 'train', {training}, None)")
    tokens = inside(site, f"add_teams({SLUG!r}, {teams})").split()
    for token, run in zip(tokens, blended_files(copies, teams), strict=True):
        site.submit(SLUG, token, gzip.compress(run, 1), wait=False).raise_for_status()
    settle(site)


def read_the_analysis(site: Site, meter: Meter) -> None:
    organizer = session_of(site, "User.objects.get(username='admin')")
    organizer.headers["Connection"] = "close"
    url = f"{site.url}/tasks/{SLUG}/analysis/"
    first, second = (row["run_id"] for row in site.rows(SLUG)[-2:])
    paths = [f"{section}/" for section in USUAL_SECTIONS]
    paths += ["suspects/", f"runs/{first}/", f"browser/?run={first}&beside={second}", "browser/?words=Berlin"]
    assert "Pairwise significance" in view(organizer, url + "significance/").text
    with meter.step(f"Each analysis page and the report, {VIEWS} times"):
        for path in [*paths, "downloads/report.html"] * VIEWS:
            view(organizer, url + path)
    with meter.step("The paper kit"):
        (token,) = set(
            re.findall(r'csrfmiddlewaretoken" value="(\w+)', view(organizer, url + "downloads/").text)
        )
        organizer.post(url + "downloads/", {"csrfmiddlewaretoken": token}).raise_for_status()
        settle(site)
        view(organizer, url + "downloads/paper-kit.zip")


def view(session: requests.Session, url: str) -> requests.Response:
    answer = session.get(url, allow_redirects=False)
    assert answer.status_code == 200, (url, answer.status_code)
    return answer


if __name__ == "__main__":
    main()
