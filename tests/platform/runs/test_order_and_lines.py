import pytest

from nerboard.runs.models import Run
from tests.platform.world import DAY, World, body, client_of
from tests.texts import GOLD, run_missing


@pytest.mark.parametrize("counting", ["last", "chosen"])
def test_the_last_run_is_the_last_accepted_whatever_the_clock_said(counting):
    world = World(counting=counting)
    team = world.team("A")
    first, last = world.submit(team, GOLD), world.submit(team, run_missing(1), score=False)
    Run.objects.filter(pk=last.pk).update(received_at=first.received_at - DAY)
    world.submit(world.team("B"), GOLD)
    assert last.pk in [row.run_id for row in world.board().rows]
    listed = client_of(team.user).get(world.api("/runs")).json()["runs"]
    assert [run["id"] for run in listed] == [last.pk, first.pk]


def test_a_refusal_cites_the_line_of_the_file_that_the_team_has():
    world = World(gold=GOLD.replace(b"\n\n1\t", b"\n\n#\tsource\t[2009-10-17]\n1\t"))
    team = world.team("A")
    text = body(client_of(team.user).get(world.url("data/text-test/"))).decode()
    line = text.splitlines().index("3\twartet") + 1
    run = world.submit(team, GOLD.replace(b"3\twartet\tO\tO\n", b""))
    assert f"line {line}" in run.problems[0]["message"]


def test_a_token_that_the_teams_file_cannot_hold_does_not_stop_the_gold_from_aligning():
    gold = b'{"tokens": ["New\\tElsby", "sleeps"], "ner_tags": ["B-LOC", "O"]}\n'
    world = World(gold=gold, scheme="conll")
    run = world.submit(world.team("A"), gold)
    assert (run.status, run.warnings) == ("scored", [])
