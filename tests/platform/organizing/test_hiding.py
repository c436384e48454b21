"""What an administrator hides or deletes stays so."""

import pytest

import nerscore
from nerboard.competitions.creation import create_task, delete_task
from nerboard.competitions.models import Subtask, Task
from nerboard.competitions.teams import create_team
from nerboard.demo import loading
from tests.platform.world import client_of, new_user


@pytest.fixture
def administrator():
    return client_of(new_user("root", is_staff=True, is_superuser=True))


def set_published(administrator, task, published):
    fields = {"published": published, "organizers": [user.pk for user in task.organizers.all()]}
    assert administrator.post(f"/admin/competitions/task/{task.pk}/change/", fields).status_code == 302


def test_only_an_administrator_publishes_a_hidden_task_again(world, administrator):
    organizer = client_of(world.organizer)
    set_published(administrator, world.task, False)
    assert "Publish the task" not in organizer.get(world.url("manage/")).text
    assert "administrator has hidden" in organizer.post(world.url("manage/publish/"), follow=True).text
    assert client_of().get(world.url()).status_code == 404
    set_published(administrator, world.task, True)
    assert Task.objects.values_list("published", "hidden").get() == (True, False)


def test_a_hidden_task_keeps_the_track_addresses_that_teams_hold(world, administrator):
    set_published(administrator, world.task, False)
    client_of(world.organizer).post(world.url(f"manage/tracks/{world.track.pk}/"), {"name": "Closed"})
    assert world.task.tracks.values_list("name", "slug").get() == ("Closed", "main")


def test_a_start_finishes_an_interrupted_demo_but_leaves_a_hidden_or_deleted_one(administrator, monkeypatch):
    monkeypatch.setattr(loading, "TEST_SENTENCES", 20)
    draft = Task(slug="demo-czech", title="Interrupted", synthetic=True)
    create_task(draft, None, Subtask.under(nerscore.SCHEMES["cnec2"]))
    loading.load_demo()
    czech, *others = Task.objects.filter(published=True).order_by("slug")
    create_team(czech, "Real people", new_user("member"))
    set_published(administrator, czech, False)
    assert len(others) == 2
    for task in others:
        delete_task(task)
    loading.load_demo()
    assert list(Task.objects.values_list("pk", "published")) == [(czech.pk, False)]
    assert czech.teams.filter(name="Real people").exists()
