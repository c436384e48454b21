import gzip

import pytest

import nerscore
from tests.platform.world import World, body, client_of, new_user, upload, work_off
from tests.texts import GOLD, run_missing


def post(world, user, content=GOLD, **fields):
    return client_of(user).post(world.api("/runs"), {"file": upload(content), **fields})


def test_a_run_gets_exactly_the_figures_of_the_scorer():
    world = World(detail=True)
    team = world.team("A")
    packed = gzip.compress(run_missing(2))
    answer = post(world, team.user, packed, name="packed")
    assert (answer.status_code, answer.json()["status"], answer.json()["metrics"]) == (201, "queued", None)
    work_off()
    run = client_of(team.user).get(f"/api/v1/runs/{answer.json()['id']}").json()
    at_home = nerscore.score(GOLD, run_missing(2)).to_json()
    assert (run["metrics"], run["signature"]) == (at_home["metrics"], at_home["signature"])
    row = client_of().get(world.api("/leaderboard")).json()["rows"][0]
    assert (row["rank"], row["team"], row["run_id"], row["run_name"]) == (1, "A", run["id"], "packed")
    assert body(client_of(team.user).get(f"/api/v1/runs/{run['id']}/file")) == packed


def test_the_encoding_field(world):
    team, latin = world.team("A"), GOLD.decode().encode("latin-1")
    post(world, team.user, latin)
    post(world, team.user, latin, encoding="latin-1")
    work_off()
    named, unnamed = client_of(team.user).get(world.api("/runs")).json()["runs"]
    assert (named["metrics"]["strict"]["f1"], unnamed["status"]) == (100, "rejected")
    assert "encoding" in unnamed["problems"][0]["message"]


def test_neither_phase_nor_track_is_guessed(world):
    team = world.team("A")
    world.add_phase("Second")
    world.task.tracks.create(slug="open", name="Open")
    answer = post(world, team.user)
    assert answer.status_code == 422
    assert "test, second" in answer.json()["detail"]
    assert "main, open" in answer.json()["detail"]
    answer = post(world, team.user, phase="second", track="open").json()
    assert (answer["phase"], answer["track"]) == ("second", "open")


def test_each_refusal_has_its_status_and_a_reason(world):
    team = world.team("A")
    answers = [post(world, None), post(world, new_user("loner")), post(world, team.user, b"")]
    world.set(total_quota=0)
    answers.append(post(world, team.user))
    world.close()
    answers.append(post(world, team.user))
    assert [answer.status_code for answer in answers] == [401, 403, 422, 429, 403]
    for answer, word in zip(
        answers, ["token", "no team", "empty", "all of its runs", "deadline"], strict=True
    ):
        assert word in answer.json()["detail"]
    assert not team.runs.exists()
    reference = client_of().get("/api/v1/openapi.json").json()
    listed = reference["paths"]["/api/v1/tasks/{slug}/runs"]["post"]["responses"]
    assert {*listed} >= {str(answer.status_code) for answer in answers}
    assert listed["429"]["content"]["application/json"]["schema"] == {"$ref": "#/components/schemas/Error"}
    assert reference["components"]["schemas"]["Error"]["required"] == ["detail"]


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("get", "/api/v1/nothing", 404),
        ("get", "/api/v1/", 404),
        ("get", "/api/v1/tasks/", 404),
        ("get", "/api/v1/runs/1/nothing", 404),
        ("post", "/api/v2/tasks", 404),
        ("delete", "/api/v1/tasks", 405),
    ],
)
def test_an_unknown_path_or_method_is_answered_in_json(client, method, path, status):
    answer = getattr(client, method)(path)
    assert (answer.status_code, list(answer.json())) == (status, ["detail"])
    assert int(answer["Content-Length"]) == len(answer.content)


def test_a_cookie_does_not_authorize_the_api(world, client):
    client.force_login(world.team("A").user)
    assert client.post(world.api("/runs"), {"file": upload(GOLD)}).status_code == 401


def test_a_task_tells_a_team_its_runs_left_and_lets_it_choose_and_withdraw():
    world = World(total_quota=3, counting="chosen")
    team = world.team("A")
    first, second, client = world.submit(team, GOLD), world.submit(team, GOLD), client_of(team.user)
    assert client.get(world.api()).json()["phases"][0]["runs_left_in_total"] == 1
    assert client_of(world.team("B").user).post(f"/api/v1/runs/{second.pk}/withdraw").status_code == 404
    assert client.post(f"/api/v1/runs/{first.pk}/choose").json()["chosen"]
    assert client.post(f"/api/v1/runs/{second.pk}/withdraw").json()["withdrawn"]


@pytest.mark.parametrize(
    "query", ["phase=x", "track=x", "metric=x", "revision=x", "revision=%C2%B2", "phase=%00"]
)
def test_an_unknown_board_is_not_found(world, query):
    assert client_of().get(world.api(f"/leaderboard?{query}")).status_code == 404


def test_the_openapi_page_is_served_from_this_site(client):
    assert "/api/v1/tasks/{slug}/runs" in client.get("/api/v1/openapi.json").json()["paths"]
    assert "//" not in client.get("/api/v1/docs").text
