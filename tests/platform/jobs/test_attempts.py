from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

import nerscore
from nerboard.jobs.attempts import MAX_FAILURES, Superseded, claim, run_job
from nerboard.jobs.models import Job
from nerboard.jobs.sweep import end_expired_leases
from nerboard.outages import DiscreetFormatter
from nerboard.runs.scoring import SCORE
from tests.platform.world import client_of, work_off
from tests.texts import GOLD, run_missing


def crash(*arguments):
    raise RuntimeError(GOLD.decode())


def test_a_job_runs_once_however_often_its_message_arrives(world):
    run = world.submit(world.team("A"), GOLD, score=False)
    job_id = Job.objects.get().pk
    run_job(job_id)
    run_job(job_id)
    assert run.scores.count() == 1


def test_an_attempt_that_lost_its_lease_cannot_store(world):
    run = world.submit(world.team("A"), GOLD, score=False)
    slow = claim(Job.objects.get().pk)
    end_expired_leases()
    assert claim(slow.job.pk) is None
    with time_machine.travel(timezone.now() + timedelta(minutes=1)):
        end_expired_leases()
    with time_machine.travel(timezone.now() + timedelta(minutes=2)):
        second = claim(slow.job.pk)
    with pytest.raises(Superseded):
        SCORE.work(slow)
    SCORE.work(second)
    assert run.scores.count() == 1


def test_a_job_that_always_crashes_fails_tells_the_organizer_and_can_be_tried_again(
    world, outbox, monkeypatch, caplog
):
    team, client = world.team("A"), client_of(world.organizer)
    with monkeypatch.context() as patch:
        patch.setattr(nerscore, "score", crash)
        run = world.submit(team, GOLD)
    job = Job.objects.get(kind="score")
    assert (run.status, job.state, job.attempts) == ("failed", "failed", MAX_FAILURES)
    assert {mail.to[0] for mail in outbox} == {team.user.email, world.organizer.email}
    assert f"job {job.pk} (score {run.pk})" in caplog.text
    logged = "".join(map(DiscreetFormatter().format, caplog.records))
    assert "RuntimeError" in logged
    assert "B-PER" not in logged + job.error
    assert "failed after 4 attempts" in client.get(world.url("manage/")).text
    client.post(world.url(f"manage/jobs/{job.pk}/retry/"))
    work_off()
    assert world.ranking() == [(1, "A")]


def test_a_run_that_cannot_be_rescored_does_not_block_the_board(world, monkeypatch):
    world.submit(world.team("A"), GOLD)
    with monkeypatch.context() as patch:
        patch.setattr(nerscore, "score", crash)
        world.fix_gold(run_missing(1))
    assert (world.evaluation.gold.version, world.ranking()) == (2, [])
    client_of(world.organizer).post(world.url(f"manage/jobs/{Job.objects.get(kind='rescore').pk}/retry/"))
    work_off()
    assert world.ranking() == [(1, "A")]
