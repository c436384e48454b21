"""What boards and runs say about themselves."""

import re

import pytest
from django.utils.html import strip_tags

from nerboard.competitions.creation import split_into_closed_and_open
from nerboard.results.templatetags.tracks import track_title
from tests.platform.world import World, client_of
from tests.texts import GOLD, run_missing


def verdict(run, user):
    found = re.search(r'id="counting">(.*?)</p>', client_of(user).get(run.get_absolute_url()).text, re.DOTALL)
    return found and " ".join(strip_tags(found[1]).split())


def test_a_blind_run_says_whether_it_counts():
    world = World(visibility="blind", counting="chosen")
    team = world.team("A")
    first, last = world.submit(team, GOLD), world.submit(team, run_missing(3))
    rule = "What counts is the run that the team chooses, or else its last."
    assert verdict(last, team.user) == f"This run counts. {rule}"
    assert verdict(first, team.user) == f"This run does not count. Run {last.pk} does. {rule}"
    client_of(team.user).post(world.url(f"runs/{first.pk}/choose/"))
    assert verdict(first, team.user) == f"This run counts. {rule}"
    client_of(team.user).post(world.url(f"runs/{first.pk}/withdraw/"))
    assert verdict(first, team.user) == "This run does not count, since it was withdrawn."
    world.publish()
    assert (verdict(last, team.user), verdict(last, None)) == ("This run counts.", None)


def test_a_blind_team_cannot_tell_its_best_run():
    world = World(visibility="blind", counting="best")
    team = world.team("A")
    better, worse = world.submit(team, GOLD), world.submit(team, run_missing(3))
    assert verdict(better, team.user) == verdict(worse, team.user)
    assert verdict(better, team.user).startswith("This run counts if it is your team’s best.")
    assert ">Counts<" not in client_of(team.user).get(better.get_absolute_url()).text
    assert verdict(worse, world.organizer).startswith(f"This run does not count. Run {better.pk} does.")


def test_an_anonymous_board_says_so_to_each_reader():
    world = World(anonymous=True)
    team = world.team("A")
    run = world.submit(team, GOLD)
    world.task.overalls.create(slug="all", name="All").subtasks.add(world.subtask)
    told = {None: "Teams stand under", team.user: "they see yours under", world.organizer: "as an organizer"}
    for user, words in told.items():
        for query in ("subtask=main", "overall=all"):
            page = client_of(user).get(world.url(f"leaderboard/?{query}")).text
            assert "This board is anonymous" in page
            assert words in page
    assert "This board is anonymous" in client_of().get(run.get_absolute_url()).text
    world.set(anonymous=False)
    assert "anonymous" not in client_of().get(world.url("leaderboard/")).text


def test_a_tracks_name_does_not_read_as_a_state(world):
    split_into_closed_and_open(world.task)
    team = world.team("A")
    run = world.submit(team, GOLD)
    for path in ("leaderboard/", "history/", f"runs/{run.pk}/"):
        assert "Test, Closed track" in " ".join(
            strip_tags(client_of(team.user).get(world.url(path)).text).split()
        )


def test_a_tasks_only_track_is_not_named(world):
    run, organizer = world.submit(world.team("A"), GOLD), client_of(world.organizer)
    for path in ("leaderboard/", f"runs/{run.pk}/", "manage/runs/", "manage/exports/"):
        assert "Main track" not in organizer.get(world.url(path)).text, path
    split_into_closed_and_open(world.task)
    assert "Closed track" in organizer.get(world.url("manage/exports/")).text


@pytest.mark.parametrize(
    ("name", "title"), [("Open", "Open track"), ("Track 2", "Track 2"), ("Tracking", "Tracking track")]
)
def test_a_track_is_called_one_once(name, title):
    assert track_title(name) == title
