import pytest
from django.utils import timezone

from nerboard.competitions.datasets import add_dataset
from nerboard.competitions.models import Task
from nerboard.competitions.uploads import Incoming
from nerboard.errors import NotAllowed
from nerboard.organizing.structure import extend_deadline
from tests.platform.world import DAY, World, client_of, work_off
from tests.texts import GOLD, OTHER_GOLD, SENTENCES, germeval, run_missing


def metrics(run, user):
    return client_of(user).get(f"/api/v1/runs/{run.pk}").json().get("metrics")


def test_own_scores_only_shows_a_team_its_figures_without_a_rank():
    world = World(visibility="own")
    team, rival = world.team("A"), world.team("B")
    run = world.submit(team, run_missing(1))
    world.submit(rival, GOLD)
    assert world.ranking(team.user) == [(None, "A")]
    assert world.ranking() == []
    assert world.board(team.user).median("strict") is None
    assert metrics(run, team.user)["strict"]["fn"] == 1
    assert metrics(run, rival.user) is None


def test_a_blind_team_learns_only_that_its_file_is_valid():
    world = World(visibility="blind")
    team = world.team("A")
    run = world.submit(team, GOLD)
    answer = client_of(team.user).get(f"/api/v1/runs/{run.pk}").json()
    assert (answer["status"], answer["metrics"], answer["signature"]) == ("scored", None, None)
    assert "Your file is valid" in client_of(team.user).get(run.get_absolute_url()).text
    assert metrics(run, world.organizer)["strict"]["f1"] == 100
    world.close()
    assert metrics(run, team.user) is None
    world.publish()
    assert metrics(run, None)["strict"]["classes"]["PER"]["tp"] == 3


def test_a_warning_about_the_golds_classes_is_hidden_with_the_detail():
    world = World(gold=b"Tovi\tB-PER\nrows\tO\n", scheme="conll")
    add_dataset(world.subtask, "train", Incoming("train.txt", b"Otter\tB-SHIP\nsinks\tO\n"), None)
    team = world.team("A")
    run = world.submit(team, b"Tovi\tB-SHIP\nrows\tO\n")
    url = f"/api/v1/runs/{run.pk}"
    assert client_of(team.user).get(url).json()["warnings"] == []
    world.set(detail=True)
    assert "SHIP" in client_of(team.user).get(url).json()["warnings"][0]


def test_detail_waits_until_the_last_extension_has_ended(world):
    team = world.team("A")
    run = world.submit(team, GOLD)
    assert "classes" not in metrics(run, team.user)["strict"]
    assert "By class" not in client_of(team.user).get(run.get_absolute_url()).text
    world.close()
    assert "classes" in metrics(run, team.user)["strict"]
    extend_deadline(world.phase, team, timezone.now() + DAY, world.organizer)
    assert "classes" not in metrics(run, team.user)["strict"]


@pytest.mark.parametrize(
    ("gold", "hidden"),
    [(GOLD, True), (run_missing(3), True), (germeval(SENTENCES[:2]), True), (OTHER_GOLD, False)],
    ids=["the same file", "other labels", "a part of it", "another text"],
)
def test_no_phase_shows_scores_on_a_gold_that_another_keeps_blind(gold, hidden):
    world = World(visibility="blind")
    team = world.team("A")
    run = world.submit(team, gold, world.add_phase("Public", gold))
    assert (metrics(run, team.user) is None) == hidden
    world.publish()
    assert metrics(run, team.user)["strict"]["f1"] == 100


def test_another_phase_gives_no_detail_on_a_gold_that_an_open_one_protects(world):
    team = world.team("A")
    run = world.submit(team, GOLD, world.add_phase("Playground", detail=True))
    assert "classes" not in metrics(run, team.user)["strict"]


def test_an_anonymous_board_names_only_ones_own_team():
    world = World(anonymous=True)
    team, rival = world.team("A"), world.team("B")
    world.submit(team, GOLD)
    world.submit(rival, run_missing(1), name="B's run")
    own, other = world.board(team.user).rows
    assert (own.team, other.run_name, other.received_at) == ("A", "", None)
    assert other.team.startswith("Team ")
    assert world.ranking(world.organizer) == [(1, "A"), (2, "B")]


def test_a_public_board_opens_the_counting_run_but_no_file_and_no_other_run(world):
    team = world.team("A")
    best, worse = world.submit(team, GOLD), world.submit(team, run_missing(1))
    rival = client_of(world.team("B").user)
    assert rival.get(best.get_absolute_url()).status_code == 200
    assert rival.get(best.get_absolute_url() + "file/").status_code == 404
    assert rival.get(worse.get_absolute_url()).status_code == 404
    assert client_of(team.user).get(best.get_absolute_url() + "file/").status_code == 200


def test_a_draft_exists_only_for_its_organizers(world):
    Task.objects.update(published=False)
    for path in (world.url(), world.api(), world.api("/leaderboard")):
        assert [client_of(user).get(path).status_code for user in (None, world.organizer)] == [404, 200]
    assert world.url() not in client_of().get("/").text


def test_no_phase_hands_out_the_text_of_a_blind_one_that_has_yet_to_open():
    world = World(visibility="blind", opens_at=timezone.now() + DAY)
    team, early = world.team("A"), world.add_phase("Early")
    assert client_of(team.user).get(world.url("data/text-early/")).status_code == 404
    with pytest.raises(NotAllowed, match="before that opens"):
        world.submit(team, GOLD, early)


@pytest.mark.parametrize("rules", [{"visibility": "own"}, {"anonymous": True}])
def test_a_public_phase_on_the_same_gold_names_no_more_than_the_stricter_one(rules):
    world = World(**rules)
    world.submit(world.team("A"), GOLD, world.add_phase("Public"))
    assert "A" not in [team for _, team in world.ranking(phase="public")]


def test_a_finished_phases_detail_waits_for_the_same_golds_deadline_but_not_for_ever(world):
    run = world.submit(world.team("A"), GOLD)
    world.close()
    world.add_phase("Post-evaluation")
    assert "classes" in metrics(run, None)["strict"]
    world.add_phase("Second round", deadline=timezone.now() + DAY)
    assert "classes" not in metrics(run, None)["strict"]


def test_a_gold_that_was_replaced_keeps_no_published_board_hidden(world):
    world.add_phase("Blind", visibility="blind")
    world.fix_gold(OTHER_GOLD)
    world.submit(world.team("A"), OTHER_GOLD)
    world.publish()
    assert world.ranking(phase="test") == [(1, "A")]


def test_loosening_a_phase_that_has_runs_needs_a_confirmation():
    world = World(visibility="blind")
    world.submit(world.team("A"), GOLD)
    fields = {"name": "Test", "time_zone": "UTC", "opens_at": "2020-01-01T00:00", "counting": "best"}
    client, url = client_of(world.organizer), world.url("manage/phases/test/rules/")
    assert "Tick the box" in client.post(url, fields | {"visibility": "public"}).text
    assert world.ranking() == []
    client.post(url, fields | {"visibility": "public", "reveal": "on"})
    assert world.ranking() == [(1, "A")]


def test_an_analysis_page_drawn_for_an_organizer_is_not_handed_to_a_visitor():
    world = World(anonymous=True, detail=True)
    world.submit(world.team("Kestrelworks"), GOLD)
    organizer, url = client_of(world.organizer), world.url("analysis/overlap/")
    organizer.get(url)
    work_off()
    for _ in range(2):
        assert "Kestrelworks" in organizer.get(url).text
        assert "Kestrelworks" not in client_of().get(url).text
    world.task.teams.update(name="Renamed")
    assert "Renamed" in organizer.get(url).text
