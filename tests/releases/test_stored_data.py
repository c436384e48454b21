"""What each release stored must open, whole, in this one."""

import json
import sqlite3
import zipfile
from contextlib import closing

import pytest

from nerscore import SCORER_VERSION
from tests.live.servers import site_on
from tests.live.site import Site, wait_until
from tests.releases.record import DATA

OF_THE_SCORER = ("scorer_version", "signature")
OPEN_EVERY_FILE = """
import io, zipfile
import nerbaselines, nerscore
from nerboard import storage
from nerboard.training.baselines import tag_again
from nerscore.findings.inputs import on_text_of
for score in Score.objects.exclude(arrays="").filter(scorer_version=nerscore.SCORER_VERSION):
    gold = score.gold_corpus()
    assert nerscore.score(gold, on_text_of(gold, score.corpus())).to_json()["metrics"] == score.metrics
assert all(dataset.corpus().token_count for dataset in Dataset.objects.all())
assert not any(file.problems for file in [*Gold.objects.all(), *Dataset.objects.all()])
assert all(zipfile.is_zipfile(io.BytesIO(kit.content)) for kit in Kit.objects.all())
for baseline in Baseline.objects.current():
    open("model", "wb").write(storage.load(baseline.model))
    assert len(nerbaselines.load("model").tag(baseline.subtask.datasets.get(kind="train").corpus()).spans)
task = Task.objects.get(slug="czech")
task.tracks.create(slug="later", name="Later")
tag_again(task)
"""


def holds(now, then):
    """Later releases may add fields."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def without_scorer(answer):
    """A live board is rescored by each new scorer, and says so. A revision never changes."""
    if isinstance(answer, dict):
        return {key: without_scorer(each) for key, each in answer.items() if key not in OF_THE_SCORER}
    return list(map(without_scorer, answer)) if isinstance(answer, list) else answer


@pytest.mark.parametrize(
    ("form", "stack"), [("folder", "embedded"), ("backup", "embedded"), ("backup", "postgresql-redis")]
)
@pytest.mark.parametrize("release", sorted(path.name for path in DATA.iterdir()))
def test_a_releases_data_opens_and_works(tmp_path, release, form, stack):
    with site_on(stack, tmp_path) as site:
        if form == "folder":
            with zipfile.ZipFile(DATA / release / "folder.zip") as archive:
                archive.extractall(tmp_path / "data")
        else:
            site.command("restore", DATA / release / "backup.zip")
        site.start()
        live_board = "/api/v1/tasks/czech/leaderboard"
        wait_until(lambda: site.get(live_board).json()["scorer_version"] == SCORER_VERSION)
        for answer in json.loads((DATA / release / "answers.json").read_text()):
            now = site.get(answer["path"], answer["token"])
            assert now.status_code == 200
            if now.headers["Content-Type"].startswith("application/json"):
                then = json.loads(answer["text"])
                is_live = answer["path"].startswith("/api/v1/tasks/czech/")
                assert holds(now.json(), without_scorer(then) if is_live else then), answer["path"]
            else:
                assert now.text == answer["text"]
        site.python(OPEN_EVERY_FILE)
        wait_until(lambda: site.get(live_board, track="later").json()["rows"])
        assert site.get("/tasks/german/analysis/").status_code == 200


COPY_GOLD_AS_DOWNLOAD = """
INSERT INTO competitions_dataset
    (id, file, file_name, encoding, sha256, size, received_at, kind, arrays, statistics, unchecked, task_id)
SELECT ?, file, ?, '', sha256, size, received_at, 'other', arrays, statistics, 0, task_id
FROM competitions_gold gold JOIN competitions_phase phase ON phase.gold_id = gold.id WHERE version = 2
"""
OFFER_ANYWAY = """
INSERT INTO competitions_overlap (sentences, waived, dataset_id, gold_id)
SELECT 5, 1, ?, id FROM competitions_gold WHERE version = 2
"""


def test_a_leak_that_the_first_release_missed_is_found_and_its_decisions_stand(tmp_path):
    with zipfile.ZipFile(DATA / "0.1.0" / "folder.zip") as archive:
        archive.extractall(tmp_path / "data")
    with closing(sqlite3.connect(tmp_path / "data" / "nerboard.sqlite3")) as database, database:
        database.executemany(COPY_GOLD_AS_DOWNLOAD, [(10, "missed.tsv"), (11, "offered.tsv")])
        database.execute(OFFER_ANYWAY, [11])
    token = json.loads((DATA / "0.1.0" / "answers.json").read_text())[0]["token"]
    with Site(tmp_path) as site:
        site.start()
        wait_until(lambda: site.get("/api/v1/tasks/german/data/file-10", token).status_code == 404)
        assert site.get("/api/v1/tasks/german/data/file-11", token).status_code == 200
