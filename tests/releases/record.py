"""Writes this release's sample data folder and backup, with the answers that the site gave for them."""

import json
import random
import sqlite3
import tempfile
import zipfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import nerscore
from nerboard.demo.czech import CZECH
from tests.live.site import Site, wait_until
from tests.texts import BAD_RUN, GOLD, run_missing

DATA = Path(__file__).parent / "data"
PUBLISH_FIX_AND_REVISE = """
import time
from datetime import timedelta
from django.utils import timezone
from nerboard.competitions.golds import add_gold
from nerboard.competitions.uploads import Incoming
from nerboard.results import publication
from nerboard.runs.rescoring import apply_gold
phases, admin = Phase.objects.filter(task__slug="german"), User.objects.get(username="admin")
phases.update(deadline=timezone.now() - timedelta(hours=1))
publication.publish(phases.get(), admin)
fixed = Incoming("fixed.tsv", open("fixed.tsv", "rb").read())
apply_gold(add_gold(Evaluation.objects.get(phase__in=phases), fixed, admin), admin, [])
while publication.waiting_for(phases.get()):
    time.sleep(0.2)
previewed = publication.fingerprint(publication.draft_revision(phases.get()))
publication.revise(phases.get(), "Gold corrected", previewed, admin)
admin.set_unusable_password()
admin.save()
"""


ORDER_A_KIT = """
import time
from nerboard.analysis.kits import order_kit
from nerboard.competitions.access import Viewer
from nerboard.results.boards import find_board
while not Kit.objects.exclude(content=None).exists():
    order_kit(find_board(Viewer(Task.objects.get(slug="german"), organizes=True)))
    time.sleep(0.5)
"""


def fill(site):
    """Return the token of a team in each task."""
    test, train = map(nerscore.write, CZECH.splits([8, 12], random.Random(1)))
    site.command("createtask", "german", "--scheme", "germeval", "--gold", site.file("gold.tsv", GOLD))
    files = ["--gold", site.file("test.txt", test), "--train", site.file("train.txt", train)]
    site.command("createtask", "czech", "--scheme", "cnec2", *files)
    tokens = {slug: site.new_team(slug, "Full") for slug in ("german", "czech")}
    site.submit("german", tokens["german"], GOLD)
    site.submit("german", tokens["german"], BAD_RUN)
    site.submit("german", site.new_team("german", "Sparse"), run_missing(4))
    site.submit("czech", tokens["czech"], test)
    site.file("fixed.tsv", run_missing(3))
    site.python(PUBLISH_FIX_AND_REVISE)
    wait_until(lambda: len(site.rows("czech")) == 2)
    return tokens


def record():
    target = DATA / version("nerboard")
    target.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as name:
        with Site(Path(name)) as site:
            tokens = fill(site.start())
            paths = {
                "german": ["leaderboard", "leaderboard?revision=1", "runs", "data/text-test"],
                "czech": ["leaderboard", "runs", "data/file-1"],
            }
            asked = [(f"/api/v1/tasks/{slug}/{path}", tokens[slug]) for slug in paths for path in paths[slug]]
            runs = site.get("/api/v1/tasks/german/runs", tokens["german"]).json()["runs"]
            asked += [
                (f"/api/v1/runs/{run['id']}{end}", tokens["german"]) for run in runs for end in ("", "/file")
            ]
            answers = [
                {"path": path, "token": token, "text": site.get(path, token).text} for path, token in asked
            ]
            site.python(ORDER_A_KIT)
            site.command("backup", target / "backup.zip")
        data = site.folder / "data"
        with closing(sqlite3.connect(data / "nerboard.sqlite3")) as database:
            database.execute("VACUUM")
        with zipfile.ZipFile(target / "folder.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for file in [data / "nerboard.sqlite3", *data.glob("files/*/*")]:
                archive.write(file, file.relative_to(data))
    (target / "answers.json").write_text(json.dumps(answers, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    record()
