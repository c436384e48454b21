import hashlib
from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.utils import timezone

from nerboard import storage
from nerboard.errors import NotAllowed, OverLimit
from nerboard.organizing.structure import extend_deadline
from nerboard.runs.quotas import allowances
from nerboard.runs.standing import choose, withdraw
from tests.platform.world import DAY, World, client_of, upload, work_off
from tests.texts import BAD_RUN, GOLD, f1_missing, run_missing


def test_a_run_is_stored_as_sent_and_scored_by_a_job_not_by_the_request(world):
    run = world.submit(world.team("A"), run_missing(2), score=False)
    assert (run.status, run.scores.count()) == ("queued", 0)
    assert storage.load(run.file) == run_missing(2)
    assert run.sha256 == hashlib.sha256(run_missing(2)).hexdigest()
    work_off()
    assert run.scores.get().metrics["strict"]["f1"] == pytest.approx(f1_missing(2))


def test_a_bad_file_comes_back_with_its_problems_by_line(world, outbox):
    team = world.team("A")
    run = world.submit(team, BAD_RUN)
    assert (run.status, [problem["line"] for problem in run.problems]) == ("rejected", [5])
    assert "B_LOC" in client_of(team.user).get(run.get_absolute_url()).text
    assert [mail.to for mail in outbox] == [[team.user.email]]


def test_the_time_of_receipt_meets_the_deadline_however_late_the_scoring(world):
    team, deadline = world.team("A"), timezone.now() + DAY
    world.set(deadline=deadline)
    with time_machine.travel(deadline, tick=False):
        world.submit(team, GOLD, score=False)
    with time_machine.travel(deadline + timedelta(seconds=1), tick=False):
        with pytest.raises(NotAllowed, match="deadline"):
            world.submit(team, GOLD)
        work_off()
        assert world.ranking() == [(1, "A")]


def test_a_phase_takes_no_run_before_it_opens_or_without_gold(world):
    team = world.team("A")
    with pytest.raises(NotAllowed, match="opens"):
        world.submit(team, GOLD, world.add_phase("Later", opens_at=timezone.now() + DAY))
    with pytest.raises(NotAllowed, match="no gold"):
        world.submit(team, GOLD, world.add_phase("Empty", gold=None))


def test_an_extension_is_for_one_team(world):
    late, other = world.team("Late"), world.team("Other")
    world.close()
    extend_deadline(world.phase, late, timezone.now() + DAY, world.organizer)
    assert world.submit(late, GOLD).status == "scored"
    with pytest.raises(NotAllowed, match="deadline"):
        world.submit(other, GOLD)


def test_a_file_sent_from_the_page_of_a_closed_phase_does_not_slip_into_the_next(world):
    team = world.team("A")
    world.close()
    world.add_phase("Post-evaluation")
    answer = client_of(team.user).post(
        world.url("submit/"), {"file": upload(GOLD), "phase": "test"}, follow=True
    )
    assert "The deadline of Test was" in answer.text
    assert not team.runs.exists()


def test_the_daily_quota_resets_at_midnight_in_the_phases_zone():
    with time_machine.travel(datetime(2030, 3, 1, 11, 59, tzinfo=UTC), tick=False) as clock:
        world = World(daily_quota=1, total_quota=2, time_zone="Etc/GMT+12")
        team = world.team("A")
        world.submit(team, GOLD)
        with pytest.raises(OverLimit, match="1 Mar 2030, 00:00 AoE"):
            world.submit(team, GOLD)
        clock.shift(timedelta(minutes=1))
        world.submit(team, GOLD)
        clock.shift(DAY)
        with pytest.raises(OverLimit, match="all of its runs"):
            world.submit(team, GOLD)


def test_rejected_and_failed_runs_cost_nothing_but_a_withdrawn_one_does():
    world = World(total_quota=1)
    team = world.team("A")
    world.submit(team, BAD_RUN)
    team.runs.filter(pk=world.submit(team, GOLD).pk).update(status="failed")
    withdraw(world.submit(team, GOLD), team.user)
    assert allowances(team, [world.evaluation], timezone.now())[0].left_in_total == 0


def test_a_queued_run_holds_its_slot_and_tracks_share_the_quota():
    world = World(total_quota=1)
    team = world.team("A")
    world.submit(team, GOLD, score=False)
    with pytest.raises(OverLimit):
        world.submit(team, GOLD, track=world.task.tracks.create(slug="open", name="Open"))


def test_attempts_have_their_own_rate_limit():
    world = World(hourly_attempts=2)
    team = world.team("A")
    world.submit(team, BAD_RUN)
    world.submit(team, BAD_RUN)
    with pytest.raises(OverLimit, match="within an hour"):
        world.submit(team, GOLD)
    with time_machine.travel(timezone.now() + timedelta(minutes=61)):
        assert world.submit(team, GOLD).status == "scored"


def test_an_organizer_uploads_for_a_team_after_the_deadline_or_as_a_trial(world):
    team, client = world.team("A"), client_of(world.organizer)
    world.close()
    client.post(world.url("manage/runs/upload/"), {"file": upload(run_missing(1)), "team": team.pk})
    trial = client.post(world.url("manage/runs/upload/"), {"file": upload(GOLD)})
    work_off()
    assert world.ranking(world.organizer) == [(1, "A")]
    assert "100.00" in client.get(trial.url).text
    assert client_of(team.user).get(trial.url).status_code == 404
    assert world.task.audit_log.filter(text__startswith="Uploaded run").count() == 2


def test_no_more_runs_are_promised_for_today_than_are_left_in_total():
    world = World(daily_quota=5, total_quota=2)
    team = world.team("A")
    world.submit(team, GOLD)
    assert 'id="left-today">1<' in client_of(team.user).get(world.url("submit/")).text


def test_the_submit_page_shows_what_a_team_needs():
    world = World(
        daily_quota=5,
        total_quota=9,
        deadline=datetime(2099, 7, 2, 11, 59, tzinfo=UTC),
        time_zone="Etc/GMT+12",
    )
    team = world.team("A")
    world.submit(team, GOLD)
    page = client_of(team.user).get(world.url("submit/")).text
    assert 'id="left-today">4<' in page
    assert 'id="left-in-total">8<' in page
    assert "1 Jul 2099, 23:59 AoE" in page
    assert "00:00 AoE" in page
    assert "http://testserver/api/v1/tasks/task/runs?wait=true" in page
    assert "outer tag and inner tag" in page


def test_a_team_with_an_extension_is_offered_that_phase_first(world):
    team = world.team("Late")
    world.close()
    world.add_phase("Post-evaluation", opens_at=timezone.now() - DAY / 2)
    extend_deadline(world.phase, team, timezone.now() + DAY, world.organizer)
    assert "Submit a run to Test" in client_of(team.user).get(world.url("submit/")).text
    assert world.board().phase == world.phase


def test_an_organizers_upload_costs_no_quota_and_can_be_chosen_for_the_team():
    world = World(total_quota=2, counting="chosen")
    team = world.team("A")
    choose(world.submit(team, run_missing(2)), team.user)
    world.close()
    run = world.submit(team, GOLD, user=world.organizer, by_organizers=True)
    client_of(world.organizer).post(world.url(f"manage/runs/{run.pk}/judge/"), {"choose": ""})
    assert world.board().rows[0].run_id == run.pk
    assert allowances(team, [world.evaluation], timezone.now())[0].left_in_total == 1
