import re

import pytest
from django.apps import apps
from django.core import serializers
from django.test import Client

from nerboard import storage
from nerboard.accounts.models import ApiToken, User
from nerboard.competitions.models import Task
from nerboard.organizing.structure import add_organizer
from tests.platform.world import World, client_of, new_user
from tests.texts import GOLD

SIGN_UP = {
    "username": "newcomer",
    "email": "new@example.org",
    "password1": "a long one",
    "password2": "a long one",
}


@pytest.fixture
def admin():
    return client_of(new_user("root", is_staff=True, is_superuser=True))


def test_signing_up_needs_no_mail_server(client, mailoutbox):
    client.post("/accounts/signup/", SIGN_UP)
    assert "newcomer" in client.get("/accounts/").text
    assert "Ask its administrator" in client.get("/accounts/password/reset/").text
    assert mailoutbox == []


def test_whoever_is_sent_to_the_administrator_learns_how_to_reach_them(admin):
    newcomer = client_of(new_user("newcomer"))
    paths = ["/accounts/password/reset/", "/accounts/password/reset/done/", "/tasks/new/", "/contact/"]
    assert "Say how they can reach you" in admin.get("/accounts/").text
    assert "Say how they can reach you" not in newcomer.get("/accounts/").text
    for kind, advice in [
        ("privacy", "runs this site’s server"),
        ("legal", "who runs"),
        ("contact", "Room 12"),
    ]:
        admin.post("/admin/accounts/legalpage/add/", {"kind": kind, "text": "Room 12"})
        assert [path for path in paths if advice not in newcomer.get(path).text] == []
    assert "Say how they can reach you" not in admin.get("/accounts/").text


def test_a_token_is_shown_once_stored_hashed_and_revocable(world):
    client = client_of(world.organizer)
    token = client.post("/accounts/", {"name": "cluster"}, follow=True).context["new_token"]
    stored = ApiToken.objects.get(name="cluster")
    assert token not in str(vars(stored)) + client.get("/accounts/").text
    script = Client(headers={"Authorization": f"Bearer {token}"})
    assert script.get(world.api("/runs")).status_code == 200
    client.post(f"/accounts/tokens/{stored.pk}/revoke/")
    assert (
        script.get(world.api("/runs")).status_code == script.get(world.api("/leaderboard")).status_code == 401
    )


def test_an_administrators_reset_link_works_once(admin):
    user = new_user("forgetful")
    page = admin.post("/admin/accounts/user/", {"action": "make_reset_links", "_selected_action": user.pk})
    link = re.search(r"http://testserver(/\S+/)</code>", page.text)[1]
    for password in ("the first new one", "the second new one"):
        client = Client()
        form_url = client.get(link).get("Location", link)
        client.post(form_url, {"password1": password, "password2": password})
    user.refresh_from_db()
    assert user.check_password("the first new one")


def test_deleting_an_account_keeps_the_results_and_nothing_of_the_person(admin, world):
    team = world.team("A")
    User.objects.filter(pk=team.user.pk).update(username="unmistakable", email="unmistakable@example.org")
    world.submit(team, GOLD)
    team.runs.update(file_name="unmistakable.tsv")
    world.publish()
    add_organizer(world.task, "unmistakable", world.organizer)
    admin.post(f"/admin/accounts/user/{team.user.pk}/change/", {"may_create_tasks": "on", "is_active": "on"})
    admin.post(f"/admin/accounts/user/{team.user.pk}/delete/", {"post": "yes"})
    everything = serializers.serialize(
        "json", [row for model in apps.get_models() for row in model.objects.all()]
    )
    assert "unmistakable" not in everything
    assert world.ranking() == [(1, "A")]
    assert "a deleted account" in admin.get(world.url("manage/log/")).text


def test_deleting_a_task_removes_its_files_and_no_others(admin, world, django_capture_on_commit_callbacks):
    other = World("other")
    run, kept = world.submit(world.team("A"), GOLD), other.submit(other.team("B"), GOLD)
    world.publish()
    world.submit(run.team, GOLD, score=False, by_organizers=True)
    with django_capture_on_commit_callbacks(execute=True):
        admin.post(f"/admin/competitions/task/{world.task.pk}/delete/", {"post": "yes"})
    assert list(Task.objects.all()) == [other.task]
    assert storage.load(kept.file) == GOLD
    with pytest.raises(storage.DamagedFile):
        storage.load(run.file)


def test_the_administrator_writes_the_privacy_page(admin):
    admin.post("/admin/accounts/legalpage/add/", {"kind": "privacy", "text": "We keep *little*."})
    assert "<em>little</em>" in Client().get("/privacy/").text
    assert "not written" in Client().get("/legal/").text


def test_sign_in_and_sign_up_attempts_are_limited(client):
    User.objects.create_user("victim", password="the right one")
    for _ in range(5):
        client.post("/accounts/login/", {"login": "victim", "password": "a guess"})
    assert (
        "Too many" in client.post("/accounts/login/", {"login": "victim", "password": "the right one"}).text
    )
    assert client.get("/admin/login/").url.startswith("/accounts/login/")
    assert 429 in {client.post("/accounts/signup/", {}).status_code for _ in range(25)}
