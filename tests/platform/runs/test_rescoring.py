import pytest

import nerscore
from nerboard.competitions.golds import add_gold
from nerboard.competitions.uploads import Incoming
from nerboard.errors import OverLimit
from nerboard.jobs.attempts import run_job
from nerboard.jobs.models import Job
from nerboard.results.rank_changes import latest_moves
from nerboard.runs import scoring
from nerboard.runs.models import Score
from tests.platform.world import client_of, decide, upload_gold, work_off
from tests.texts import GOLD, OTHER_GOLD, SENTENCES, germeval, run_missing

LONGER = germeval([*SENTENCES, "Das Wetter blieb heute trocken"])


@pytest.fixture
def contest(world):
    world.teams = [world.team("Full"), world.team("Sparse")]
    world.runs = [
        world.submit(team, run) for team, run in zip(world.teams, [GOLD, run_missing(4)], strict=True)
    ]
    return world


def test_the_board_switches_only_when_every_run_is_rescored_and_shows_who_moved(contest):
    contest.fix_gold(run_missing(4), rescore=False)
    run_job(Job.objects.filter(kind="rescore").first().pk)
    assert contest.ranking() == [(1, "Full"), (2, "Sparse")]
    work_off()
    assert contest.ranking() == [(1, "Sparse"), (2, "Full")]
    assert [(move.row.team, move.places_up) for move in latest_moves(contest.board())] == [
        ("Sparse", 1),
        ("Full", -1),
    ]
    assert "▲ 1" in client_of().get(contest.url("leaderboard/changes/")).text
    assert Score.objects.count() == 4


def test_a_run_that_arrives_during_rescoring_is_on_the_board_before_and_after(contest):
    contest.fix_gold(run_missing(4), rescore=False)
    run = contest.submit(contest.team("New"), run_missing(3), score=False)
    run_job(Job.objects.get(kind="score").pk)
    assert (2, "New") in contest.ranking()
    work_off()
    assert (2, "New") in contest.ranking()
    assert run.scores.count() == 2


def test_a_gold_that_changes_while_a_run_is_being_scored_is_not_missed(contest, monkeypatch):
    run = contest.submit(contest.team("New"), run_missing(4), score=False)
    measure = scoring.measure

    def measure_then_switch(*arguments):
        monkeypatch.undo()
        contest.fix_gold(run_missing(4))
        return measure(*arguments)

    monkeypatch.setattr(scoring, "measure", measure_then_switch)
    work_off()
    assert run.scores.filter(gold=contest.evaluation.gold).exists()
    assert (1, "New") in contest.ranking()


def test_a_run_that_no_longer_aligns_is_flagged_and_comes_back_with_the_old_text(contest):
    contest.fix_gold(LONGER)
    assert contest.ranking() == []
    client = client_of(contest.teams[0].user)
    assert "No longer aligns" in client.get(contest.url("history/")).text
    assert client.get(f"/api/v1/runs/{contest.runs[0].pk}").json()["problems"]
    assert "kept, but not ranked" in client_of(contest.organizer).get(contest.url("manage/phases/test/")).text
    contest.fix_gold(GOLD)
    assert contest.ranking() == [(1, "Full"), (2, "Sparse")]


def test_a_new_scorer_version_rescores_by_itself(contest, monkeypatch):
    monkeypatch.setattr(nerscore, "SCORER_VERSION", "next")
    work_off()
    assert contest.evaluation.scorer_version == "next"
    assert contest.ranking() == [(1, "Full"), (2, "Sparse")]


def test_an_uploaded_version_is_a_preview_of_what_changed_until_it_is_applied(contest):
    twin = contest.add_phase("Post")
    client = client_of(contest.organizer)
    fixed = germeval(missing=["Elsby"], classes={"Quill": "PER"})
    preview = upload_gold(client, contest.url("manage/phases/test/"), fixed)
    assert [preview.context[name] for name in ("changed", "added", "removed", "retyped")] == [2, 1, 2, 0]
    work_off()
    assert contest.evaluation.gold.version == 1
    decide(preview, also="post")
    work_off()
    twin.refresh_from_db()
    assert contest.evaluation.gold.version == 2
    assert twin.evaluations.get().gold.sha256 == contest.evaluation.gold.sha256


def test_the_preview_warns_when_runs_would_stop_aligning_and_can_be_discarded(contest):
    add_gold(contest.evaluation, Incoming("longer.tsv", LONGER), contest.organizer)
    client, url = client_of(contest.organizer), contest.url("manage/phases/test/gold/2/")
    assert "may no longer align" in client.get(url).text
    decide(client.get(url), discard="")
    assert contest.phase.golds.count() == 1
    decide(client.get(contest.url("manage/phases/test/gold/1/")), discard="")
    assert contest.phase.golds.count() == 1


def test_a_run_that_is_queued_when_the_text_changes_is_flagged_not_rejected(world, outbox):
    team = world.team("A")
    run = world.submit(team, GOLD, score=False)
    world.fix_gold(LONGER)
    run.refresh_from_db()
    assert run.status == "scored"
    assert "1 earlier run no longer aligns" in client_of().get(world.url("leaderboard/")).text
    assert [(mail.to, "no longer ranked" in mail.subject) for mail in outbox] == [([team.user.email], True)]


def test_a_file_that_a_faulty_gold_rejected_is_scored_again_with_its_own_time(world):
    run = world.submit(world.team("A"), LONGER)
    world.close()
    world.fix_gold(LONGER)
    client_of(world.organizer).post(world.url(f"manage/runs/{run.pk}/judge/"), {"again": ""})
    work_off()
    assert world.board().rows[0].received_at == run.received_at


def test_another_text_is_not_offered_to_the_phases_that_had_the_same_file(world):
    twin = world.add_phase("Twin")
    client = client_of(world.organizer)
    decide(upload_gold(client, world.url("manage/phases/test/"), OTHER_GOLD), also="twin")
    work_off()
    assert (world.evaluation.gold.version, twin.golds.count()) == (2, 1)


def test_flagged_runs_cost_no_quota(world):
    world.set(total_quota=2, daily_quota=2)
    team = world.team("A")
    for _ in range(2):
        world.submit(team, GOLD)
    world.fix_gold(LONGER)
    for _ in range(2):
        assert world.submit(team, LONGER).status == "scored"
    with pytest.raises(OverLimit):
        world.submit(team, LONGER)


def test_a_run_on_the_coming_text_costs_quota_during_the_rescoring(contest):
    contest.set(total_quota=1)
    contest.fix_gold(LONGER, rescore=False)
    team = contest.team("New")
    contest.submit(team, LONGER, score=False)
    run_job(Job.objects.get(kind="score").pk)
    with pytest.raises(OverLimit):
        contest.submit(team, LONGER)
