"""HIPE-2022 replayed: its bundle is imported, and the teams' runs are sent as they were."""

import json

import pytest

from tests.live.servers import site_on
from tests.live.site import wait_until

API = "/api/v1/tasks/hipe-2022"
PUBLISHED_POINTS = {
    "newspapers": [(1, "team4", 460), (2, "team2", 150), (2, "team3", 150)],
    "commentaries": [(1, "team1", 140), (2, "team2", 130)],
}


@pytest.fixture(scope="module")
def hipe(corpora, tmp_path_factory):
    with site_on("embedded", tmp_path_factory.mktemp("hipe")) as site:
        site.command("importtask", corpora / "hipe2022")
        yield site


def test_the_teams_runs_give_the_published_counts_and_points(hipe, corpora):
    hipe.start()
    listed = json.loads((corpora / "expected-schemes.json").read_text())
    entries = [
        each for each in listed if each["run"].startswith("hipe2022/") and "neurbsl" not in each["run"]
    ]
    assert len(entries) == 55
    tokens = {team: hipe.new_team("hipe-2022", team) for team in ("team1", "team2", "team3", "team4")}
    sent = []
    for entry in entries:
        path = corpora / entry["run"]
        token = tokens[path.name.partition("_")[0]]
        answer = hipe.submit("hipe-2022", token, path.read_bytes(), wait=False, subtask=path.parts[-3])
        assert answer.status_code == 201, answer.text
        sent.append((f"/api/v1/runs/{answer.json()['id']}", token))
    for entry, (url, token) in zip(entries, sent, strict=True):
        wait_until(lambda: hipe.get(url, token).json()["status"] not in ("queued", "running"))  # noqa: B023
        found, expected = hipe.get(url, token).json()["metrics"]["fuzzy"], entry["metrics"]["fuzzy"]
        assert {key: round(found[key], 2) for key in expected} == expected, entry["run"]
    for overall, points in PUBLISHED_POINTS.items():
        rows = hipe.get(f"{API}/leaderboard", overall=overall).json()["rows"]
        assert sorted((row["rank"], row["team"], row["value"]) for row in rows) == points


def test_its_export_is_imported_by_another_site_and_exported_as_the_same_bytes(hipe, tmp_path):
    first, second = tmp_path / "first.zip", tmp_path / "second.zip"
    hipe.command("exporttask", "hipe-2022", first)
    with site_on("embedded", tmp_path) as other:
        other.command("importtask", first)
        other.command("exporttask", "hipe-2022", second)
    assert first.read_bytes() == second.read_bytes()
