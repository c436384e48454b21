import shutil
from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from nerboard.accounts.tokens import issue_token
from nerboard.jobs.models import Heartbeat, Queue
from tests.platform.world import client_of, new_user
from tests.texts import GOLD


def test_a_disk_without_room_for_an_upload_is_not_healthy_and_shows_on_the_dashboard(
    world, client, monkeypatch
):
    Heartbeat.objects.bulk_create(Heartbeat(queue, timezone.now()) for queue in Queue)
    organizer, usage = client_of(world.organizer), shutil.disk_usage("/")
    for free, status, text in [
        (3 << 30, 200, "3.0\xa0GB of free space.</p>"),
        (5 << 20, 503, "Uploads may fail"),
    ]:
        monkeypatch.setattr(shutil, "disk_usage", lambda folder, free=free: usage._replace(free=free))
        health = client.get("/healthz")
        assert (health.status_code, health.json()["storage"]) == (status, status == 200)
        assert text in organizer.get(world.url("manage/")).text


def test_only_an_administrator_gets_the_metrics(world, client):
    assert client.get("/metrics").status_code == 401
    assert client.get("/metrics", headers={"Authorization": "Bearer wrong"}).status_code == 401
    assert client_of(world.organizer).get("/metrics").status_code == 403


def test_the_metrics_tell_the_queues_length_its_oldest_job_and_the_scoring_time(world):
    team, token = world.team("A"), issue_token(new_user("root", is_superuser=True), "Prometheus")
    for score in (True, True, False, False, False):
        world.submit(team, GOLD, score=score)
    with time_machine.travel(timezone.now() + timedelta(hours=1)):
        text = Client().get("/metrics", headers={"Authorization": f"Bearer {token}"}).text
    found = {
        (sample.name.removeprefix("nerboard_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert (found["jobs", "score", "waiting"], found["jobs", "train", "waiting"]) == (3, 0)
    assert found["oldest_job_seconds", "score"] == pytest.approx(3600, abs=300)
    assert found["oldest_job_seconds", "train"] == found["workers_up", "score"] == 0
    assert (
        found["job_duration_seconds_count", "score"]
        == found["job_duration_seconds_bucket", "score", "+Inf"]
        == 2
    )
    assert found["job_duration_seconds_sum", "score"] > 0
    assert found["free_bytes", "data"] > 0
