import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from nerboard.competitions.models import Team
from nerboard.competitions.teams import decide, house_team
from nerboard.errors import NotAllowed
from nerboard.runs import standing
from tests.platform.world import World, client_of
from tests.texts import BAD_RUN, GOLD, f1_missing, germeval, run_missing


def counting_run(world):
    return world.board(world.organizer).rows[0].run_id


@pytest.mark.parametrize(("rule", "counts"), [("best", 1), ("last", 2), ("chosen", 2)])
def test_which_run_counts(rule, counts):
    world = World(counting=rule)
    team = world.team("A")
    runs = [world.submit(team, run) for run in (run_missing(3), run_missing(1), run_missing(2), BAD_RUN)]
    assert counting_run(world) == runs[counts].pk


def test_choosing_and_withdrawing_end_at_the_deadline():
    world = World(counting="chosen")
    team = world.team("A")
    first, second, third = (world.submit(team, run_missing(count)) for count in (1, 2, 3))
    standing.choose(second, team.user)
    standing.choose(first, team.user)
    assert counting_run(world) == first.pk
    standing.withdraw(first, team.user)
    assert counting_run(world) == third.pk
    world.close()
    for action in (standing.choose, standing.withdraw):
        with pytest.raises(NotAllowed, match="deadline"):
            action(second, team.user)


def test_ties_share_a_rank_and_the_metric_can_be_switched(world):
    for name, run in [("A", run_missing(1)), ("B", germeval(missing=["Ansa"])), ("C", run_missing(2))]:
        world.submit(world.team(name), run)
    assert world.ranking() == [(1, "A"), (1, "B"), (3, "C")]
    assert world.ranking(metric="inner") == [(1, "A"), (1, "B"), (1, "C")]


def test_baselines_references_and_organizers_have_no_rank_and_stay_out_of_the_median(world):
    insiders = world.team("Insiders")
    world.task.organizers.add(insiders.user)
    world.submit(insiders, GOLD)
    world.submit(house_team(world.task, Team.Kind.BASELINE, "CRF"), run_missing(2), by_organizers=True)
    client_of(world.organizer).post(
        world.url("manage/phases/test/references/"), {"name": "Paper", "figure-strict": 99}
    )
    for count in (1, 3, 4):
        world.submit(world.team(f"T{count}"), run_missing(count))
    assert world.ranking() == [
        (None, "Insiders"),
        (None, "Paper"),
        (1, "T1"),
        (None, "CRF"),
        (2, "T3"),
        (3, "T4"),
    ]
    assert world.board().median("strict") == pytest.approx(f1_missing(3))


def test_each_track_has_its_own_board(world):
    team, other = world.team("A"), world.task.tracks.create(slug="open", name="Open")
    world.submit(team, run_missing(2))
    world.submit(team, GOLD, track=other)
    assert [world.board(track=slug).rows[0].figure("strict") for slug in ("main", "open")] == [
        pytest.approx(f1_missing(2)),
        100,
    ]


def test_disqualifying_and_restoring_need_a_reason_and_are_logged(world):
    team, client = world.team("A"), client_of(world.organizer)
    run = world.submit(team, GOLD)
    url = world.url(f"manage/runs/{run.pk}/judge/")
    client.post(url, {"reason": ""})
    assert world.ranking() == [(1, "A")]
    client.post(url, {"reason": "Trained on the test set"})
    assert world.ranking() == []
    assert "Trained on the test set" in client_of(team.user).get(run.get_absolute_url()).text
    client.post(url, {"reason": "A mix-up", "restore": ""})
    assert world.ranking() == [(1, "A")]
    assert "A mix-up" in client.get(world.url("manage/log/")).text


def test_a_declined_team_leaves_the_board(world):
    team = world.team("A")
    world.submit(team, GOLD)
    decide(team, Team.Status.DECLINED, world.organizer)
    assert world.ranking() == []


def test_a_flat_cnec_run_shares_the_board_without_a_rank_under_the_structured_metric():
    nested = b"<P<pf Jan> <ps Dubek>> spal v <gu Lipanech> .\n"
    flat = b"Jan\tB-P\nDubek\tI-P\nspal\tO\nv\tO\nLipanech\tB-G\n.\tO\n"
    world = World(gold=nested, scheme="cnec2")
    world.submit(world.team("Nested"), nested.replace(b"<gu Lipanech>", b"Lipanech"))
    run = world.submit(world.team("Flat"), flat)
    assert world.ranking() == [(1, "Nested"), (None, "Flat")]
    assert world.ranking(metric="conll") == [(1, "Flat"), (2, "Nested")]
    assert "100.00" in client_of(world.organizer).get(run.get_absolute_url()).text


LISTS = [
    "",
    "leaderboard/",
    "history/",
    "manage/",
    "manage/teams/",
    "manage/runs/",
    "manage/log/",
    "manage/exports/",
]


def test_no_list_needs_more_queries_for_more_teams_and_runs(world):
    own = world.team("Own")
    world.task.organizers.add(own.user)
    client = client_of(own.user)
    paths = [
        "/",
        *map(world.url, LISTS),
        *map(world.api, ["", "/leaderboard", "/runs", "/exports/participants.csv"]),
    ]

    def queries_with(names):
        for name in names:
            world.submit(world.team(name), run_missing(1))
            world.submit(own, GOLD)
        counts = {}
        for path in paths:
            client.get(path)  # the first reader of a changed board may queue its analysis
            with CaptureQueriesContext(connection) as queries:
                assert client.get(path).status_code == 200
            counts[path] = len(queries)
        return counts

    assert queries_with("AB") == queries_with("CDEFGH")
