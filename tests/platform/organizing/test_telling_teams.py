"""What organizers tell teams: who they are, announcements, and figures from papers."""

import pytest

from nerboard.competitions.models import Announcement, Task, Team
from nerboard.competitions.teams import join
from nerboard.results.models import Reference
from tests.platform.competitions.test_questions import recipients
from tests.platform.organizing.test_forms import save
from tests.platform.world import World, body, client_of, new_user

NEWS = {"title": "News", "text": "Data & <tools> are out."}


@pytest.fixture
def world():
    return World(gold=None)


@pytest.fixture
def organizer(world):
    return client_of(world.organizer)


def test_a_tasks_page_names_its_organizers_and_only_the_contact_that_they_chose(world, organizer, client):
    world.task.organizers.add(new_user("private@home.example.org"))
    page = client.get(world.url()).text
    assert ("task-organizer" in page, "example.org" in page) == (True, False)
    settings = organizer.get(world.url("manage/settings/"))
    assert "Give one email address" in save(organizer, settings, contact="javascript:alert(1)").text
    for contact, link in [
        ("a?b@lists.org", "mailto:a%3Fb@lists.org"),
        ("https://a.org/x", "https://a.org/x"),
    ]:
        save(organizer, settings, organized_by="The names group", contact=contact, seen="")
        page = client.get(world.url()).text
        assert ("The names group" in page, "task-organizer" in page) == (True, False)
        assert f'href="{link}"' in page


def test_an_announcement_is_mailed_once_to_each_member_who_wants_it(world, organizer, outbox):
    team, waiting, declined = world.team("A"), world.team("B"), world.team("C")
    Team.objects.filter(name="B").update(status="pending")
    Team.objects.filter(pk=declined.pk).update(status="declined")
    join(team, new_user("blocked", is_active=False))
    join(team, quiet := new_user("quiet"))
    client_of(quiet).post(world.url("team/mail/"))
    for _ in range(2):
        organizer.post(world.url("manage/announcements/"), NEWS | {"send": "on"})
    assert outbox == []  # a job sends them
    url = world.url(f"manage/announcements/{Announcement.objects.get().pk}/")
    organizer.post(url, {"title": "Old news", "text": "Edited."})
    organizer.post(url + "send/")
    assert recipients(outbox) == [team.user.email, waiting.user.email]
    assert outbox[0].body.startswith(NEWS["text"])
    assert "Get these mails" in client_of(quiet).get(world.url("team/")).text
    client_of(quiet).post(world.url("team/mail/"), {"start": ""})
    organizer.post(world.url("manage/announcements/"), NEWS | {"send": "on"})
    assert quiet.email in recipients(outbox)


@pytest.mark.parametrize("has_mail", [False, True])
def test_what_cannot_be_mailed_now_can_be_mailed_later(world, organizer, outbox, settings, has_mail):
    team, settings.HAS_MAIL = world.team("A"), has_mail
    Task.objects.update(published=not has_mail)
    page = organizer.post(world.url("manage/announcements/"), NEWS | {"send": "on"}, follow=True).text
    assert ("cannot be mailed" if has_mail else "sends no mail") in page
    assert "it to the teams" not in page
    send = world.url(f"manage/announcements/{Announcement.objects.get().pk}/send/")
    organizer.post(send)
    assert recipients(outbox) == []
    settings.HAS_MAIL = True
    Task.objects.update(published=True)
    organizer.post(send)
    assert recipients(outbox) == [team.user.email]


def test_an_edited_announcement_says_so_and_an_old_tab_does_not_undo_it(world, organizer, client):
    url = world.url(f"manage/announcements/{world.task.announcements.create(**NEWS).pk}/")
    tab = organizer.get(url)
    save(organizer, tab)
    assert "edited" not in client.get(world.url()).text
    assert [save(organizer, tab, text="Next week.").status_code for _ in range(2)] == [302, 302]
    assert "Someone else saved" in save(organizer, tab, title="Older news").text
    page = client.get(world.url()).text
    assert ("edited" in page, "Next week." in page, "Older news" in page) == (True, True, False)


def test_an_edited_reference_changes_the_live_board_and_no_published_revision(client):
    world = World("published")
    organizer, figures = client_of(world.organizer), {"strict": {"f1": 70.0}, "gone": {"f1": 1.0}}
    reference = world.phase.references.create(subtask=world.subtask, name="A paper", headline=figures)
    world.publish()
    exported = body(client.get(world.api("/leaderboard")))
    assert b"A paper" in exported
    tab = organizer.get(world.url(f"manage/phases/test/references/{reference.pk}/"))
    logged = world.task.audit_log.count()
    for _ in range(2):
        assert save(organizer, tab, name="The paper", **{"figure-strict": "71.50"}).status_code == 302
    assert "Someone else saved" in save(organizer, tab, url="https://example.org").text
    assert world.task.audit_log.count() == logged + 1
    assert Reference.objects.get().headline == figures | {"strict": {"f1": 71.5}}
    assert body(client.get(world.api("/leaderboard"))) == exported
    live = organizer.get(world.url("leaderboard/?revision=live")).text
    assert ("The paper" in live, "71.50" in live) == (True, True)
