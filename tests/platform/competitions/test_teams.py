import re

import pytest

from nerboard.competitions.models import Task, Team
from nerboard.competitions.teams import invitation_path, join, renew_invitation
from nerboard.errors import NotAllowed
from tests.platform.accounts.test_accounts import SIGN_UP
from tests.platform.world import client_of, new_user, work_off
from tests.texts import GOLD


def register(world, user, name, **fields):
    return client_of(user).post(world.url("team/"), {"name": name, **fields}, follow=True)


def test_an_invitation_link_works_until_it_is_revoked(world, outbox):
    team = world.team("A")
    founder = client_of(team.user)
    founder.post(world.url("team/invitation/"))
    founder.post(world.url("team/invitation/mail/"), {"address": "friend@example.org"})
    team.refresh_from_db()
    link = invitation_path(team)
    work_off()
    assert link in outbox[0].body
    client_of(new_user("friend")).post(link)
    founder.post(world.url("team/invitation/"), {"revoke": ""})
    assert client_of(new_user("stranger")).post(link).status_code == 404
    assert team.memberships.count() == 2


def invitation_of(world, name):
    team = world.team(name)
    renew_invitation(team)
    return team, invitation_path(team)


@pytest.mark.parametrize("way", ["Sign up", "Sign in"])
def test_an_invitee_reads_the_invitation_and_is_back_at_it_with_an_account(world, client, way):
    team, link = invitation_of(world, "Owls")
    new_user("known", password=SIGN_UP["password1"])
    page = client.post(link).text  # as after a session has ended
    assert "Team Owls invites you" in page
    form_url = re.search(rf'href="([^"]+)">{way} to join', page)[1]
    fields = SIGN_UP | {"login": "known", "password": SIGN_UP["password1"]}
    assert client.post(form_url, fields).url == link
    assert [client.post(link).url for _ in range(2)] == [world.url("team/")] * 2
    assert "You are in team Owls" in client.get(link).text
    assert team.memberships.count() == 2


def test_an_invitation_warns_an_organizer_and_turns_away_a_member_of_another_team(world):
    _, link = invitation_of(world, "Owls")
    assert "loses its rank" in client_of(world.organizer).get(link).text
    assert "already in a team" in client_of(world.team("Larks").user).post(link, follow=True).text


def test_a_dead_invitation_says_why_and_gives_away_no_team_or_hidden_task(world, client):
    team, link = invitation_of(world, "Owls")
    renew_invitation(team)
    page = client.get(link)
    assert (page.status_code, "Ask the team for its" in page.text, "Owls" in page.text) == (404, True, False)
    assert "you are in team Owls" in client_of(team.user).get(link).text
    Task.objects.update(published=False, hidden=True)
    hidden = client.get(invitation_path(team)).text
    assert "Its task is not open" in hidden
    assert hidden == client.get("/tasks/never-was/join/code/").text


def test_a_removed_member_cannot_return_by_the_old_link(world):
    team, friend = world.team("A"), new_user("friend")
    client_of(team.user).post(world.url("team/invitation/"))
    team.refresh_from_db()
    client_of(friend).post(invitation_path(team))
    client_of(team.user).post(world.url(f"team/members/{friend.memberships.get().pk}/remove/"))
    assert client_of(friend).post(invitation_path(team)).status_code == 404
    assert not friend.memberships.exists()


def test_a_person_has_one_team_which_is_fixed_by_its_first_run_unless_an_organizer_moves_them(world):
    team, other = world.team("A"), world.team("B")
    with pytest.raises(NotAllowed, match="already in a team"):
        join(other, team.user)
    world.submit(team, GOLD)
    membership = team.memberships.get()
    answer = client_of(team.user).post(world.url(f"team/members/{membership.pk}/remove/"), follow=True)
    assert "only an organizer" in answer.text
    client_of(world.organizer).post(world.url(f"manage/members/{membership.pk}/move/"), {"to": other.pk})
    assert team.user.memberships.get().team == other
    assert world.ranking() == [(1, "A")]


def test_a_team_without_members_or_runs_frees_its_name(world):
    team = world.team("A")
    assert "has that name" in register(world, new_user("second"), "a").text
    client_of(team.user).post(world.url(f"team/members/{team.memberships.get().pk}/remove/"))
    assert not Team.objects.exists()


@pytest.mark.parametrize("name", ["", "two\nlines", "nul\0", "\u202eflipped", "x" * 61])
def test_a_name_is_one_short_line(world, name):
    assert register(world, new_user("founder"), name).context["form"].errors
    assert not Team.objects.exists()


def test_a_team_waits_for_approval_before_it_downloads_or_submits(world, outbox):
    Task.objects.update(registration="approval")
    user = new_user("founder")
    register(world, user, "A")
    team, client = Team.objects.get(), client_of(user)
    assert client.get(world.url("data/text-test/")).status_code == 403
    with pytest.raises(NotAllowed, match="approve"):
        world.submit(team, GOLD)
    client_of(world.organizer).post(world.url(f"manage/teams/{team.pk}/decide/"), {"approve": ""})
    assert client.get(world.url("data/text-test/")).status_code == 200
    work_off()
    assert [mail.to for mail in outbox] == [[world.organizer.email], [user.email]]


def test_terms_are_accepted_before_downloading_and_again_when_they_change(world):
    def digest():
        return Task.objects.get().terms_digest

    Task.objects.update(terms="Research use only.")
    user = new_user("founder")
    client, text = client_of(user), world.url("data/text-test/")
    assert register(world, user, "A", terms=digest()).context["form"].errors
    register(world, user, "A", terms=digest(), accept="on")
    assert client.get(text).status_code == 200
    old = digest()
    Task.objects.update(terms="No redistribution.")
    client.post(world.url("team/terms/"), {"terms": old})
    assert client.get(text).status_code == client.get(world.api("/data/text-test")).status_code == 403
    client.post(world.url("team/terms/"), {"terms": digest()})
    assert client.get(text).status_code == 200


def test_a_system_description_uses_the_organizers_lists_and_only_web_links(world):
    Task.objects.update(methods=["CRF", "divination"])
    team = world.team("A")
    client, url = client_of(team.user), world.url("team/system/")
    errors = client.post(url, {"paper_url": "javascript:alert(1)", "methods": ["SVM"]}).context["form"].errors
    assert set(errors) == {"paper_url", "methods"}
    client.post(url, {"system_name": "Oracle", "code_url": "example.org/code", "methods": ["divination"]})
    page = client_of().get(world.submit(team, GOLD).get_absolute_url()).text
    assert all(text in page for text in ("Oracle", "divination", "https://example.org/code"))
