import pytest
import time_machine
from django.utils import timezone

from nerboard.accounts.administration import delete_account
from nerboard.competitions import questions
from nerboard.competitions.models import Question, Task
from nerboard.competitions.teams import join, move_member
from tests.platform.organizing.test_forms import save
from tests.platform.world import DAY, World, client_of, new_user, work_off

ASKED, ANSWER = "We, the <b>Owls</b>, use Wikipedia. May we?", "Only in the open track."


@pytest.fixture
def world():
    return World(gold=None)


@pytest.fixture
def team(world):
    """The Owls, who have asked."""
    team = world.team("Owls")
    questions.ask(world.task, team.user, team, ASKED)
    return team


def ask(world, client, text):
    return client.post(world.url("questions/"), {"text": text})


def open_answer(world):
    client = client_of(world.organizer)
    return client, client.get(world.url(f"manage/questions/{Question.objects.get().pk}/"))


def answer(world, **typed):
    return save(*open_answer(world), answer=ANSWER, **typed)


def read(world, user=None):
    return client_of(user).get(world.url("questions/")).text


def recipients(outbox):
    work_off()
    return [address for mail in outbox for address in mail.to]


def test_a_private_answer_reaches_the_team_once_and_nobody_else(world, outbox):
    team, mate, rival = world.team("Owls"), new_user("mate"), world.team("Larks")
    join(team, mate)
    for _ in range(2):
        ask(world, client_of(team.user), ASKED)
    organizer, page = open_answer(world)
    assert "&lt;b&gt;Owls" in page.text
    assert [save(organizer, page, answer=ANSWER).status_code for _ in range(2)] == [302, 302]
    assert recipients(outbox) == [world.organizer.email, mate.email, team.user.email]
    assert not any("Wikipedia" in mail.body or ANSWER in mail.body for mail in outbox)
    assert ANSWER in read(world, mate)
    assert not any("Wikipedia" in read(world, each) for each in (None, rival.user))
    move_member(team.user.memberships.get(), rival, world.organizer)
    assert ANSWER not in read(world, team.user)


def test_without_mail_each_side_is_told_on_the_tasks_pages(world, team):
    def is_told(user):
        page = client_of(user).get(world.url()).text
        assert ("1 new" in page) == (">Read " in page)  # on a phone, the tab may be out of sight
        return "1 new" in page

    assert (is_told(world.organizer), is_told(team.user)) == (True, False)
    answer(world)
    assert (is_told(world.organizer), is_told(team.user)) == (False, True)
    assert ">New<" in read(world, team.user)
    assert not is_told(team.user)


def test_a_published_question_has_the_organizers_wording_and_not_the_askers_name(world, team):
    warning = answer(world, is_public="on")
    assert "names who asked (Owls)" in warning.text
    assert "Wikipedia" not in read(world)
    assert "needs a wording" in answer(world, is_public="on", public_text="").text
    answer(world, is_public="on", public_text="May teams use <Wikipedia>?")
    public = read(world)
    assert "May teams use &lt;Wikipedia&gt;?" in public
    assert (ANSWER in public, "Owls" in public, team.user.username in public) == (True, False, False)
    answer(world, is_public="")
    assert ANSWER not in read(world)
    answer(world, is_public="on", public_text="Are owls persons?", despite_names="on")
    assert "Are owls persons?" in read(world)


def test_an_old_tab_neither_replaces_an_answer_nor_publishes_it_again(world, team):
    answer(world, is_public="on", public_text="May teams use Wikipedia?")
    organizer, old_tab = open_answer(world)
    answer(world, is_public="")
    assert "Someone else saved" in save(organizer, old_tab, answer="Yes.").text
    assert list(Question.objects.values_list("answer", "is_public")) == [(ANSWER, False)]
    for _ in range(2):
        assert organizer.post(old_tab.wsgi_request.path + "delete/").status_code == 302
    assert "has been deleted" in organizer.get(old_tab.wsgi_request.path, follow=True).text


def test_floods_are_limited_and_what_was_typed_is_kept(world, outbox, monkeypatch):
    monkeypatch.setattr(questions, "QUESTIONS_PER_DAY", 2)
    monkeypatch.setattr(questions, "MAILS_PER_DAY", 3)
    first, second = client_of(new_user("first")), client_of(new_user("second"))
    assert ask(world, client_of(), "Who?").url.startswith("/accounts/login/")
    assert "at most 4000" in ask(world, first, "?" * 4001).text
    for client in (first, second):
        refusal = [ask(world, client, text) for text in ("Who?", "When?", "Where?")][-1]
    assert ("Please ask this one later" in refusal.text, "Where?" in refusal.text) == (True, True)
    assert (Question.objects.count(), len(recipients(outbox))) == (4, 3)
    with time_machine.travel(timezone.now() + DAY):
        assert ask(world, second, "Where?").status_code == 302


def test_a_hidden_task_takes_no_question_and_mails_no_answer(world, team, outbox):
    Task.objects.update(published=False, hidden=True)
    assert ask(world, client_of(team.user), "Where is the task?").status_code == 404
    answer(world)
    assert (Question.objects.get().answer, recipients(outbox)) == (ANSWER, [])


def test_a_task_without_organizers_tells_the_administrators(world, outbox):
    world.task.organizers.clear()
    root = new_user("root", is_superuser=True)
    ask(world, client_of(new_user("asker")), "Is anyone there?")
    assert recipients(outbox) == [root.email]


def test_a_question_outlasts_its_team(world, team, outbox):
    move_member(team.memberships.get(), None, world.organizer)
    answer(world)
    assert (world.task.teams.exists(), recipients(outbox)) == (False, [team.user.email])
    assert ANSWER in read(world, team.user)
    assert ANSWER not in read(world, new_user("teamless"))


def test_of_a_deleted_accounts_questions_only_what_was_published_stays(world, team):
    answer(world, is_public="on", public_text="May teams use Wikipedia?")
    questions.ask(world.task, team.user, team, "A private one")
    delete_account(team.user)
    assert list(Question.objects.values_list("text", "asker")) == [("", None)]
    assert "May teams use Wikipedia?" in read(world)
    assert "A deleted account" in client_of(world.organizer).get(world.url("manage/questions/")).text
