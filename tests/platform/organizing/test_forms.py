"""Forms that are sent twice, from an old tab, or with a name that is taken."""

from datetime import UTC, datetime
from html.parser import HTMLParser

import pytest

from nerboard.accounts.administration import delete_account
from nerboard.competitions.models import Task, Team
from nerboard.competitions.teams import join
from nerboard.runs.models import Run
from tests.platform.world import client_of, new_user, work_off
from tests.texts import BAD_RUN, GOLD

PHASE = {"time_zone": "UTC", "opens_at": "2030-01-01T00:00", "visibility": "blind", "counting": "last"}


class Posted(HTMLParser):
    """The fields that a browser would post from a page that is left as it is."""

    def __init__(self, page):
        super().__init__()
        self.fields, self.name = {}, None
        self.feed(page.text)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.name = attributes.get("name", self.name)
        is_unticked = attributes.get("type") in ("checkbox", "radio") and "checked" not in attributes
        if (tag == "input" and not is_unticked) or "selected" in attributes:
            default = "on" if "checked" in attributes else ""
            self.fields.setdefault(self.name, []).append(attributes.get("value", default))

    def handle_data(self, text):
        if self.lasttag == "textarea":
            self.fields.setdefault(self.name, [text.replace("\n", "\r\n")])


def save(client, page, **typed):
    return client.post(page.wsgi_request.path, Posted(page).fields | typed)


@pytest.fixture
def organizer(world):
    return client_of(world.organizer)


def test_a_new_time_zone_moves_only_a_time_that_is_edited_with_it(world, organizer):
    deadline = datetime(2030, 7, 2, 11, 59, 59, tzinfo=UTC)
    world.set(time_zone="Europe/Berlin", deadline=deadline)
    url, opening = world.url("manage/phases/test/rules/"), world.phase.opens_at
    save(organizer, organizer.get(url), time_zone="Etc/GMT+12")
    assert (world.phase.time_zone, world.phase.opens_at, world.phase.deadline) == (
        "Etc/GMT+12",
        opening,
        deadline,
    )
    save(organizer, organizer.get(url), time_zone="UTC", deadline="2030-08-01T12:00")
    assert (world.phase.opens_at, world.phase.deadline) == (
        opening,
        datetime(2030, 8, 1, 12, 0, 59, tzinfo=UTC),
    )


def test_an_edit_conflict_keeps_both_peoples_work_and_lets_the_user_go_on(world, organizer):
    Task.objects.update(terms="One\ntwo")
    first, second = (organizer.get(world.url("manage/settings/")) for _ in range(2))
    save(organizer, first, description="Theirs", rules="Their rules", methods="CRF\r\nSVM")
    conflict = save(organizer, second, description="Mine", summary="My summary")
    assert set(conflict.context["form"].errors) == {"__all__", "description", "rules", "methods"}
    assert ("Theirs" in conflict.text, "Hidden field" in conflict.text) == (True, False)
    assert Task.objects.get().description == "Theirs"
    assert save(organizer, conflict).status_code == 302
    saved = Task.objects.values_list("description", "summary", "rules", "methods").get()
    assert saved == ("Mine", "My summary", "Their rules", ["CRF", "SVM"])


def test_an_old_tab_takes_over_a_phases_new_rules(world, organizer):
    world.set(detail=True)
    old = organizer.get(world.url("manage/phases/test/rules/"))
    world.set(visibility="blind", anonymous=True, detail=False, time_zone="Asia/Tokyo", daily_quota=0)
    opening = world.phase.opens_at
    save(organizer, save(organizer, old, name="Final"))
    rules = ["name", "visibility", "anonymous", "detail", "time_zone", "daily_quota", "opens_at"]
    assert world.task.phases.values_list(*rules).get() == (
        "Final",
        "blind",
        True,
        False,
        "Asia/Tokyo",
        0,
        opening,
    )


def test_teammates_do_not_overwrite_each_others_description(world):
    team, mate = world.team("A"), new_user("mate")
    join(team, mate)
    one, other = client_of(team.user), client_of(mate)
    first, second = (each.get(world.url("team/system/")) for each in (one, other))
    save(one, first, system_name="Oracle", methods=["SVM", "CRF"])
    save(other, save(other, second, institution="A college"))
    team.refresh_from_db()
    assert (team.system_name, sorted(team.methods), team.institution) == (
        "Oracle",
        ["CRF", "SVM"],
        "A college",
    )


def test_saving_twice_is_no_conflict(world, organizer):
    page = organizer.get(world.url("manage/settings/"))
    assert [save(organizer, page, description="New").status_code for _ in range(2)] == [302, 302]


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("announcements/", {"title": "News", "text": "The data is out."}),
        ("phases/test/references/", {"name": "A paper", "figure-strict": "77.7"}),
        ("new-track/", {"name": "Open"}),
        ("new-phase/", PHASE | {"name": "Later"}),
        ("organizers/", {"username": "colleague"}),
    ],
)
def test_a_double_click_creates_one_thing(world, organizer, path, fields):
    new_user("colleague")
    logged = world.task.audit_log.count()
    for _ in range(2):
        organizer.post(world.url(f"manage/{path}"), fields)
    assert world.task.audit_log.count() == logged + 1


def test_the_log_names_no_text_that_was_left_alone(world, organizer):
    Task.objects.update(description="Two\nlines\n")
    save(organizer, organizer.get(world.url("manage/settings/")), summary="New")
    assert world.task.audit_log.first().text == "Changed the task: summary to New"


def test_a_button_for_something_that_is_gone_says_so(world, organizer):
    url = world.url(f"manage/phases/{world.add_phase('Later', gold=None).slug}/delete/")
    first, second = (organizer.post(url) for _ in range(2))
    assert (first.status_code, second.status_code) == (302, 404)
    assert "is no longer there" in second.text
    assert f'href="{world.url()}">Go to the task' in second.text
    assert "Go to the task" not in organizer.post("/nowhere/").text


def test_after_publication_a_change_says_that_it_needs_a_revision(world, organizer):
    run = world.submit(world.team("A"), GOLD)
    changes = {
        f"runs/{run.pk}/judge/": {"reason": "It was trained on the test set"},
        "phases/test/references/": {"name": "A paper", "figure-strict": "77.7"},
        "phases/test/references/0/delete/": {},
    }
    for is_published in (False, True):
        for path, fields in changes.items():
            page = organizer.post(world.url(f"manage/{path}"), fields, follow=True)
            assert ("only with a revision" in page.text) == is_published, path
        page = organizer.get(world.url("manage/phases/test/extensions/"))
        assert ("no team can get more time" in page.text) == is_published
        if not is_published:
            world.publish()


def test_a_double_click_makes_one_invitation_and_one_mail(world, outbox):
    client, links = client_of(world.team("A").user), set()
    for _ in range(2):
        client.post(world.url("team/invitation/"))
        links.add(client.get(world.url("team/")).context["link"])
        client.post(world.url("team/invitation/mail/"), {"address": "friend@example.org"})
    work_off()
    assert (len(links), len(outbox)) == (1, 1)


def test_organizers_are_added_on_a_page_of_their_own_which_keeps_a_mistyped_name(world, organizer):
    assert "Add an organizer" not in organizer.get(world.url("manage/settings/")).text
    page = organizer.post(world.url("manage/organizers/"), {"username": "nobody"}).text
    assert all(text in page for text in ("No account has that user name", 'value="nobody"'))


@pytest.mark.parametrize(("path", "name"), [("new-track/", " MAIN"), ("new-phase/", "test")])
def test_two_tracks_or_phases_cannot_share_a_name(world, organizer, path, name):
    assert "has that name" in organizer.post(world.url(f"manage/{path}"), PHASE | {"name": name}).text
    assert (world.task.tracks.count(), world.task.phases.count()) == (1, 1)


def test_twins_from_an_earlier_release_can_be_edited_and_told_apart(world, organizer):
    twin = world.task.tracks.create(slug="main-2", name="Main")
    url = world.url(f"manage/tracks/{twin.pk}/")
    statuses = [organizer.post(url, {"name": name}).status_code for name in ("Main", "Open", "Main")]
    assert statuses == [302, 302, 200]


@pytest.mark.parametrize("how", ["leaves", "deletes the account"])
def test_a_team_whose_only_upload_was_rejected_frees_its_name(world, how):
    team = world.team("A")
    world.submit(team, BAD_RUN)
    if how == "leaves":
        client_of(team.user).post(world.url(f"team/members/{team.memberships.get().pk}/remove/"))
        assert not Team.objects.exists()
    else:
        delete_account(team.user)
    client_of(new_user("next")).post(world.url("team/"), {"name": "A"})
    assert Team.objects.get().memberships.get().user.username == "next"


def test_a_run_that_the_site_failed_to_score_keeps_its_team(world):
    team = world.team("A")
    world.submit(team, GOLD, score=False)
    Run.objects.update(status="failed")
    client_of(team.user).post(world.url(f"team/members/{team.memberships.get().pk}/remove/"))
    assert team.memberships.exists()
    delete_account(team.user)
    assert "has that name" in client_of(new_user("next")).post(world.url("team/"), {"name": "A"}).text
