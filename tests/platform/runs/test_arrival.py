"""A request is judged by when it arrived, and goes to the phase that it names."""

import time
from datetime import UTC, datetime, timedelta

import time_machine
from django.utils import timezone

from nerboard.jobs.backlog import SILENT_AFTER, report_backlog
from nerboard.pages.arrival import ARRIVAL
from nerboard.results.publication import publish
from tests.platform.world import DAY, World, client_of, upload, work_off
from tests.texts import BAD_RUN, GOLD

MINUTE = timedelta(minutes=1)


def post_after_waiting(team, path, **fields):
    """The answer to a request that waited two minutes for a thread."""
    return client_of(team.user).post(path, fields, **{ARRIVAL: time.monotonic() - 120})


def test_what_arrived_in_time_is_done_in_its_phase_after_the_deadline():
    deadline = timezone.now() - MINUTE
    world = World(deadline=deadline, counting="chosen")
    world.add_phase("Post-evaluation", opens_at=deadline)
    team = world.team("A")
    assert post_after_waiting(team, world.api("/runs"), file=upload(GOLD)).json()["phase"] == "test"
    post_after_waiting(team, world.url("submit/"), file=upload(GOLD), phase="test")
    work_off()
    first, second = team.runs.filter(phase=world.phase, received_at__lt=deadline)
    assert post_after_waiting(team, f"/api/v1/runs/{first.pk}/choose").status_code == 200
    assert post_after_waiting(team, f"/api/v1/runs/{second.pk}/withdraw").status_code == 200
    assert client_of(team.user).post(f"/api/v1/runs/{first.pk}/withdraw").status_code == 403


def test_a_run_that_arrived_before_midnight_uses_that_days_quota():
    with time_machine.travel(datetime(2030, 3, 2, 0, 1, tzinfo=UTC)):
        world = World(daily_quota=1)
        team = world.team("A")
        world.submit(team, GOLD)
        answers = [post_after_waiting(team, world.api("/runs"), file=upload(GOLD)) for _ in range(2)]
        assert [answer.status_code for answer in answers] == [201, 429]


def test_publication_waits_for_a_punctual_upload_that_a_web_process_still_holds():
    world = World(deadline=timezone.now() - MINUTE)
    report_backlog("behind", timezone.now() - 2 * MINUTE)
    report_backlog("late ones only", timezone.now())
    assert publish(world.phase, world.organizer) is None
    work_off()
    assert post_after_waiting(world.team("A"), world.api("/runs"), file=upload(GOLD)).status_code == 201
    report_backlog("behind", None)
    work_off()
    assert world.phase.published_at
    assert world.ranking() == [(1, "A")]


def test_publication_does_not_wait_for_a_web_process_that_died():
    world = World(deadline=timezone.now() - MINUTE)
    report_backlog("dead", timezone.now() - 2 * MINUTE)
    with time_machine.travel(timezone.now() + SILENT_AFTER):
        assert publish(world.phase, world.organizer)


def test_submit_it_again_leads_to_the_phase_of_the_run_and_never_to_another(world):
    team = world.team("A")
    client, run = client_of(team.user), world.submit(team, BAD_RUN)
    world.add_phase("Blind", visibility="blind", deadline=timezone.now() + DAY)
    link = world.url("submit/?phase=test")
    assert f'href="{link}">submit it again' in client.get(run.get_absolute_url()).text
    assert "Submit a run to Test" in client.get(link).text
    world.close()
    page = client.get(link).text
    assert "The deadline of Test was" in page
    assert 'type="file"' not in page
    assert 'href="?phase=blind"' in page
    client.post(link, {"file": upload(GOLD)})
    assert team.runs.count() == 1
    assert client.get(world.url("submit/?phase=deleted")).status_code == 404
