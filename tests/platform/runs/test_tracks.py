"""Organizers correct a run's track, and filter the list of runs."""

import pytest

from nerboard.results.publication import draft_revision, fingerprint, revise
from nerboard.runs import standing
from tests.platform.world import client_of, upload, work_off
from tests.texts import BAD_RUN, GOLD, run_missing


@pytest.fixture
def open_track(world):
    return world.task.tracks.create(slug="open", name="Open")


def move(world, run, track, reason="It uses a gazetteer", user=None):
    url, fields = world.url(f"manage/runs/{run.pk}/track/"), {"track": track.pk, "reason": reason}
    return client_of(user or world.organizer).post(url, fields, follow=True)


def counting(world, **which):
    return [[row.run_id for row in world.board(track=slug, **which).rows] for slug in ("main", "open")]


def test_a_moved_run_counts_in_its_new_track_and_is_otherwise_the_same(world, open_track, outbox):
    team = world.team("A")
    world.set(total_quota=2)
    best, other = world.submit(team, run_missing(1)), world.submit(team, run_missing(3))
    assert counting(world) == [[best.pk], []]
    before = world.task.runs.values().get(pk=best.pk)
    assert move(world, best, open_track, user=team.user).status_code == 403
    assert "give a reason" in move(world, best, open_track, reason="").text
    assert "now in the Open track" in move(world, best, open_track).text
    assert "in that track already" in move(world, best, open_track).text
    assert counting(world) == [[other.pk], [best.pk]]
    assert world.task.runs.values().get(pk=best.pk) == before | {"track_id": open_track.pk}
    assert "from track Main to Open: It uses a gazetteer" in str(world.task.audit_log.first())
    assert (
        client_of(team.user).post(world.api("/runs"), {"file": upload(GOLD), "track": "main"}).status_code
        == 429
    )
    work_off()
    assert [(mail.to, "It uses a gazetteer" in mail.body) for mail in outbox] == [([team.user.email], True)]


def test_a_teams_choice_follows_its_run_unless_it_has_chosen_in_the_other_track(world, open_track):
    world.set(counting="chosen")
    team = world.team("A")
    first, second, last = (world.submit(team, run_missing(count)) for count in (1, 2, 3))
    world.submit(team, GOLD, track=open_track)
    for run in (first, second):
        standing.choose(run, team.user)
        move(world, run, open_track)
        assert counting(world) == [[last.pk], [first.pk]]
    assert list(team.runs.filter(chosen=True)) == [first]


def test_a_revision_keeps_the_run_where_it_was_published(world, open_track):
    run, visitor = world.submit(world.team("A"), run_missing(1)), client_of()
    world.publish()
    paths = [world.api("/leaderboard"), world.api("/leaderboard?track=open"), f"/api/v1/runs/{run.pk}"]
    published = [visitor.get(path).json() for path in paths]
    assert "only with a revision" in move(world, run, open_track).text
    assert [visitor.get(path).json() for path in paths] == published
    revise(world.phase, "A track was wrong", fingerprint(draft_revision(world.phase)), world.organizer)
    assert (counting(world, revision="1"), counting(world)) == ([[run.pk], []], [[], [run.pk]])
    for path in (f"runs/{run.pk}/?revision=1", f"runs/{run.pk}/"):
        assert visitor.get(world.url(path)).status_code == 200


def test_runs_are_filtered_by_phase_subtask_track_state_and_team(world, open_track):
    team, client = world.team("A"), client_of(world.organizer)
    later, news = world.add_phase("Later"), world.add_subtask("news")
    places = [{"phase": later}, {"subtask": news}, {"track": open_track}]
    runs = [world.submit(team, GOLD, score=False, **place).pk for place in places]
    rejected = world.submit(other := world.team("B"), BAD_RUN).pk
    world.task.runs.filter(pk=runs[2]).update(disqualified_for="Late")
    for query, expected in {
        "": [*runs, rejected],
        "phase=later": runs[:1],
        "phase=test&status=scored": runs[1:],
        "subtask=news": runs[1:2],
        "track=open": runs[2:],
        "status=disqualified": runs[2:],
        "status=withdrawn": [],
        f"team={other.pk}": [rejected],
        "track=closed": [],
    }.items():
        page = client.get(world.url(f"manage/runs/?{query}"))
        assert sorted(report.run.pk for report in page.context["reports"]) == expected, query
    assert "no such track" in page.text
