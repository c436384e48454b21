"""The main job on a running site, both embedded and on PostgreSQL with Redis."""

import csv
import http.client
import io
import json
import random
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis
import requests

import nerscore
from nerboard.demo.german import GERMAN
from tests.live.site import wait_until
from tests.texts import BAD_RUN, GOLD, run_missing


@pytest.mark.parametrize("run_name", ["germeval2014/runs/microner.tsv", "cnec2.0/runs/nametag.txt"])
def test_a_real_run_gets_the_official_figures(site, corpora, run_name):
    case = next(
        each for each in json.loads((corpora / "expected.json").read_text()) if each["run"] == run_name
    )
    slug = case["scheme"]
    site.command("createtask", slug, "--scheme", slug, "--gold", corpora / case["gold"])
    run = site.submit(slug, site.new_team(slug, "Real"), (corpora / run_name).read_bytes()).json()
    assert run["status"] == "scored"
    board, page = (site.get(f"/tasks/{slug}/{path}/").text for path in ("leaderboard", f"runs/{run['id']}"))
    (exported,) = csv.DictReader(io.StringIO(site.command("exportresults", slug, "--format", "csv")))
    for name, expected in case["metrics"].items():
        figure = f"{expected['f1']:.2f}"
        assert [run["metrics"][name][key] for key in ("tp", "fp", "fn")] == [
            expected[key] for key in ("tp", "fp", "fn")
        ]
        assert f">{figure}<" in board
        assert f">{figure}<" in page
        assert exported[f"{name}_f1"] == figure


def test_a_worker_scores_or_rejects_and_the_board_follows(site):
    site.command("createtask", "tiny", "--scheme", "germeval", "--gold", site.file("gold.tsv", GOLD))
    first, second = site.new_team("tiny", "First"), site.new_team("tiny", "Second")
    assert site.submit("tiny", second, run_missing(2)).json()["metrics"]["strict"]["fn"] == 2
    assert site.submit("tiny", first, BAD_RUN).json()["problems"][0]["line"] == 5
    assert site.submit("tiny", first, GOLD.replace(b"B-PER", b"B-P\0R")).json()["status"] == "rejected"
    queued = site.submit("tiny", first, GOLD, wait=False).json()
    wait_until(lambda: site.get(f"/api/v1/runs/{queued['id']}", first).json()["status"] == "scored")
    assert [(row["rank"], row["team"]) for row in site.rows("tiny")] == [(1, "First"), (2, "Second")]
    assert site.get("/healthz").json()["ok"]
    assert first not in site.log
    assert f"run {queued['id']} is scored (job" in site.log
    if hasattr(site, "broker"):
        assert not (site.folder / "data" / "nerboard.sqlite3").exists()
        assert redis.Redis.from_url(site.broker.url).info("commandstats")["cmdstat_lpush"]["calls"] >= 4


def test_uploads_at_the_same_moment_cannot_share_the_last_slot(site):
    site.command("createtask", "quota", "--scheme", "germeval", "--gold", site.file("gold.tsv", GOLD))
    site.python("Phase.objects.filter(task__slug='quota').update(total_quota=2)")
    token = site.new_team("quota", "Eager")
    with ThreadPoolExecutor(12) as pool:
        statuses = pool.map(lambda _: site.submit("quota", token, GOLD, wait=False).status_code, range(12))
    assert sorted(statuses) == [201] * 2 + [429] * 10


def test_createtask_with_training_data_trains_a_baseline(site):
    gold, train = map(nerscore.write, GERMAN.splits([30, 60], random.Random(1)))
    files = ["--gold", site.file("test.tsv", gold), "--train", site.file("train.tsv", train)]
    site.command("createtask", "trained", "--scheme", "germeval", *files)
    (row,) = wait_until(lambda: site.rows("trained"))
    assert (row["role"], row["rank"]) == ("baseline", None)
    assert row["metrics"]["strict"]["f1"] > 70


def test_a_bad_gold_gets_a_message_and_leaves_no_task(site):
    done = site.call("createtask", "bad", "--scheme", "germeval", "--gold", site.file("bad.tsv", BAD_RUN))
    assert done.returncode == 1
    assert re.fullmatch(r"CommandError: bad.tsv, line 5: .*\n", done.stderr)
    assert site.get("/tasks/bad/").status_code == 404


@pytest.mark.parametrize(
    ("header", "status"), [(("Content-Length", "100000001"), 413), (("Transfer-Encoding", "chunked"), 411)]
)
def test_an_oversized_upload_is_refused_before_its_body_is_sent(site, header, status):
    connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=30)
    connection.putrequest("POST", "/api/v1/tasks/tiny/runs")
    connection.putheader(*header)
    connection.endheaders()
    assert connection.getresponse().status == status
    connection.close()


FIX_GOLD = """
from nerboard.competitions.golds import add_gold
from nerboard.competitions.uploads import Incoming
from nerboard.runs.rescoring import apply_gold
admin, evaluation = User.objects.get(username="admin"), Evaluation.objects.get(phase__task__slug="fixed")
apply_gold(add_gold(evaluation, Incoming("fixed.tsv", {content!r}), admin, "A correction"), admin, also=[])
"""


def test_a_gold_fix_reorders_the_board_and_reaches_the_paper_kit(site):
    site.command("createtask", "fixed", "--scheme", "germeval", "--gold", site.file("gold.tsv", GOLD))
    for name, content in [("Before", GOLD), ("After", run_missing(2))]:
        site.submit("fixed", site.new_team("fixed", name), content)
    site.python(FIX_GOLD.format(content=run_missing(2)))
    wait_until(lambda: [row["team"] for row in site.rows("fixed")] == ["After", "Before"])
    assert site.rows("fixed")[0]["metrics"]["strict"]["f1"] == 100

    with requests.Session() as browser:

        def post(url, **fields):
            browser.get(url)
            browser.post(
                url, {"csrfmiddlewaretoken": browser.cookies["csrftoken"], **fields}
            ).raise_for_status()

        def ordered_kit():
            post(downloads)  # which does nothing until the analysis is complete
            return browser.get(downloads + "paper-kit.zip", allow_redirects=False).content

        downloads = f"{site.url}/tasks/fixed/analysis/downloads/"
        post(f"{site.url}/accounts/login/", login="admin", password=site.password)
        kit = wait_until(ordered_kit)
    table = zipfile.ZipFile(io.BytesIO(kit)).read("tables/metrics.tex").decode()
    assert table.index("After") < table.index("100.00") < table.index("Before")
