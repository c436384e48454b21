import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from queue import Empty

import pytest
import time_machine
from django.utils import timezone

from nerboard.jobs import broker
from nerboard.jobs.attempts import claim, run_next
from nerboard.jobs.models import Job
from nerboard.jobs.scratch import remove_abandoned_folders, scratch_folder
from nerboard.jobs.sweep import replace_missing_messages
from nerboard.jobs.work import MAIL, queue_mail
from nerboard.pages.limits import claim_use
from nerboard.runs.models import Run
from tests.texts import GOLD, run_missing


@pytest.fixture
def channel():
    """A channel to the file broker, which starts empty."""
    with broker.celery_app().connection_for_write() as connection:
        for queue in ("score", "bulk"):
            connection.default_channel.queue_purge(queue)
        yield connection.default_channel


def test_postponed_mails_hide_no_lost_job_and_a_paused_worker_gets_no_repeats(channel):
    MAIL.enqueue(range(600), task_id=None)
    Job.objects.update(attempts=1, due_at=timezone.now() + timedelta(days=1))
    MAIL.enqueue(range(3), task_id=None)
    for minutes in range(5):
        with time_machine.travel(timezone.now() + timedelta(minutes=minutes)):
            replace_missing_messages()
        assert channel.queue_declare("bulk").message_count == 3


def test_teams_take_turns(world):
    eager, other, late = world.team("Eager"), world.team("Other"), world.team("Late")
    order = []

    def score(count):
        for _ in range(count):
            run_next("score")
            order.append(Run.objects.exclude(pk__in=[run.pk for run in order]).get(status="scored"))

    for team in [eager] * 5 + [other] * 2:
        world.submit(team, GOLD, score=False)
    score(4)
    for _ in range(2):
        world.submit(late, GOLD, score=False)
    score(5)
    assert "".join(run.team.name[0] for run in order) == "EOEOELELE"
    assert [run for run in order if run.team == eager] == list(eager.runs.order_by("pk"))


def test_a_mail_does_not_wait_for_a_whole_rescoring(world, outbox):
    team = world.team("A")
    for _ in range(4):
        world.submit(team, GOLD)
    world.fix_gold(run_missing(1), rescore=False)
    queue_mail(["someone@example.org"], "Your link", "")
    for _ in range(2):
        run_next("bulk")
    assert [mail.subject for mail in outbox] == ["Your link"]


def test_each_message_of_the_file_broker_goes_to_one_reader_and_never_leaves_its_folder(channel, monkeypatch):
    def count_messages(_):
        for count in range(101):
            try:
                channel._get("score")
            except Empty:
                return count
        return None

    monkeypatch.setattr("tempfile.tempdir", "/no/such/folder")
    broker.send("score", 100)
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(count_messages, range(4))) == 100


def test_only_the_folder_of_a_dead_attempt_is_removed(tmp_path):
    MAIL.enqueue([1], task_id=None)
    attempt = claim(Job.objects.get().pk)
    with scratch_folder(attempt.job) as folder:
        remove_abandoned_folders()
        left = shutil.copytree(folder, tmp_path / "left")
    assert not folder.exists()
    shutil.copytree(left, folder)  # as a killed worker leaves it
    attempt.fail("The worker stopped")
    remove_abandoned_folders()
    assert not folder.exists()


def test_a_daily_limit_counts_the_last_day_only():
    with time_machine.travel(timezone.now(), tick=False) as clock:
        for _ in range(10):
            assert claim_use("invitations", 3, seconds=86_400)
            clock.shift(timedelta(hours=9))
        assert [claim_use("invitations", 3, seconds=86_400) for _ in range(2)] == [True, False]
