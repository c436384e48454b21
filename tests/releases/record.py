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
from tests.baselines.corpora import as_raw, made_up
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

NEWS = b"""
slug = "news"
scheme = "conll"
phase = [{ slug = "test", visibility = "blind" }]
subtask = [
    { slug = "tokens", ranking_metric = "macro", gold.test = "tokens.conll" },
    { slug = "raw", scheme = "raw.toml", train = "raw-train.zip", gold.test = "raw.zip" },
]
overall = [{ slug = "mean" }, { slug = "points", points = [50, 40] }]
"""
RAW_SCHEME = b'entities = "nested"\nmetrics = { exact.match = "exact", fuzzy.match = "type" }\n'
ANSWER_TRAIN_AND_PUBLISH = """
import time
from datetime import timedelta
from django.utils import timezone
from nerboard.competitions import questions
from nerboard.results import publication
from nerboard.training.baselines import start_baselines
task, admin = Task.objects.get(slug="news"), User.objects.get(username="admin")
questions.ask(task, admin, None, "Are gazetteers allowed?")
question = task.questions.get()
question.answer, question.is_public, question.public_text = "Yes.", True, question.text
questions.save_answer(question, admin)
raw = task.subtasks.get(slug="raw")
start_baselines({raw: raw}, "fast", admin, on_any_data=True)
while not task.baselines.filter(state="done").exists():
    time.sleep(0.2)
task.phases.update(deadline=timezone.now() - timedelta(hours=1))
while publication.waiting_for(task.phases.get()):
    time.sleep(0.2)
publication.publish(task.phases.get(), admin)
"""


def fill_news(site):
    """Return a team's token in a published task with two subtasks, one of raw text, and overall boards."""
    golds = {"tokens": made_up("conll", 20), "raw": as_raw(made_up("cnec2", 20))}
    files = {
        "task.toml": NEWS,
        "raw.toml": RAW_SCHEME,
        "tokens.conll": nerscore.write(golds["tokens"]),
        "raw.zip": nerscore.write(golds["raw"], "brat"),
        "raw-train.zip": nerscore.write(as_raw(made_up("cnec2", 12, seed=1)), "brat"),
    }
    (site.folder / "news").mkdir()
    for name, content in files.items():
        site.file(f"news/{name}", content)
    site.command("importtask", "news")
    for name, step in (("Sparse", 2), ("Full", 1)):
        token = site.new_team("news", name)
        for subtask, gold in golds.items():
            run = nerscore.write(gold.with_spans(list(gold.spans)[::step]))
            site.submit("news", token, run, subtask=subtask).raise_for_status()
    site.python(ANSWER_TRAIN_AND_PUBLISH)
    return token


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
            site.start()
            tokens = {**fill(site), "news": fill_news(site)}
            boards = ("subtask=tokens", "subtask=raw", "overall=mean", "overall=points")
            paths = {
                "german": ["leaderboard", "leaderboard?revision=1", "runs", "data/text-test"],
                "czech": ["leaderboard", "runs", "data/file-1"],
                "news": [f"leaderboard?revision=1&{board}" for board in boards],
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
