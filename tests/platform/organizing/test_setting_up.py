import re
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from nerboard.competitions.models import Task
from tests.platform.world import DAY, client_of, decide, finish, new_user, upload, upload_gold, work_off
from tests.texts import BAD_RUN, GOLD, OTHER_GOLD, run_missing

FORM = {
    "title": "GermEval 2014",
    "scheme_name": "germeval",
    "plan": "single",
    "visibility": "public",
    "registration": "open",
}
DAYS = dict.fromkeys(["first_day", "last_day"], timezone.now().date() + 30 * DAY)
PHASE = {"name": "Test", "visibility": "blind", "counting": "last", "opens_at": "2030-01-01T00:00"}


@pytest.fixture
def organizer():
    return client_of(new_user("organizer", may_create_tasks=True))


def test_only_people_whom_the_administrator_allows_create_tasks():
    assert client_of(new_user("anyone")).post("/tasks/new/", FORM).status_code == 403
    assert not Task.objects.exists()


def test_one_page_leads_to_an_open_task_with_a_quota_and_the_golds_statistics(organizer):
    organizer.post("/tasks/new/", FORM | {"gold": upload(GOLD), "train": upload(OTHER_GOLD), "publish": ""})
    task = Task.objects.get(slug="germeval-2014", published=True, subtasks__ranking_metric="strict")
    phase = task.phases.get()
    assert (phase.state, phase.daily_quota, phase.detail) == ("open", 10, False)
    assert phase.golds.get().statistics["classes"]["LOC"] == [2, 1]
    steps = organizer.get("/tasks/germeval-2014/manage/").context["steps"]
    assert [step.text for step in steps if not step.done] == ["Describe the task", "Train a baseline"]


def test_the_full_plan_has_a_blind_test_whose_gold_post_evaluation_shares(organizer):
    organizer.post(
        "/tasks/new/",
        FORM
        | DAYS
        | {"plan": "usual", "two_tracks": "on", "gold": upload(GOLD), "dev_gold": upload(OTHER_GOLD)},
    )
    development, test, post = Task.objects.get(published=False).phases.all()
    assert [phase.state for phase in (development, test, post)] == ["open", "upcoming", "upcoming"]
    assert (test.visibility, test.total_quota, post.deadline) == ("blind", 3, None)
    assert test.deadline - test.opens_at == DAY - timedelta(seconds=1)
    assert [track.slug for track in test.task.tracks.all()] == ["closed", "open"]
    assert development.golds.get().sha256 != test.golds.get().sha256 == post.golds.get().sha256


def test_a_task_stays_a_draft_while_its_open_phase_lacks_gold(organizer):
    assert (
        "Upload the gold for Test" in organizer.post("/tasks/new/", FORM | {"publish": ""}, follow=True).text
    )
    assert not Task.objects.get().published
    finish(decide(upload_gold(organizer, "/tasks/germeval-2014/manage/phases/test/", GOLD)))
    organizer.post("/tasks/germeval-2014/manage/publish/")
    assert Task.objects.get().published


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"gold": BAD_RUN}, "line 5"),
        ({"gold": GOLD, "classes": "PER\nLOC"}, "ORG"),
        ({"gold": GOLD, "gold_encoding": "klingon"}, "klingon"),
        ({"ranking_metric": "structured"}, "no such metric"),
        ({"scheme_name": "cnec2", "classes": "pf"}, "fixed"),
        ({"gold": b"1\tnichts\tO\tO\n"}, "no entities"),
        ({"plan": "usual", "first_day": "2020-01-01", "last_day": "2020-01-02"}, "after today"),
        ({"slug": "new"}, "taken by the site"),
        ({"title": "New"}, "taken by the site"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_task(organizer, fields, message):
    fields = {name: upload(value) if isinstance(value, bytes) else value for name, value in fields.items()}
    assert message in organizer.post("/tasks/new/", FORM | fields).text
    assert not Task.objects.exists()


def test_a_task_has_its_own_classes_and_ranking_metric(organizer):
    gold = upload(b"1\tOtter\tB-SHIP\tO\n2\tsinkt\tO\tO\n")
    organizer.post(
        "/tasks/new/", FORM | {"gold": gold, "classes": "SHIP\r\nPORT\r\n", "ranking_metric": "outer"}
    )
    subtask = Task.objects.get().subtasks.get()
    assert (subtask.scheme.classes, subtask.ranking_metric) == (("SHIP", "PORT"), "outer")


@pytest.mark.parametrize(
    ("zone", "in_utc"),
    [
        ("Etc/GMT+12", datetime(2030, 7, 2, 11, 59, 59, tzinfo=UTC)),
        ("Europe/Prague", datetime(2030, 7, 1, 21, 59, 59, tzinfo=UTC)),
    ],
)
def test_a_deadline_is_entered_and_shown_in_its_named_zone(world, zone, in_utc):
    client, url = client_of(world.organizer), world.url("manage/phases/test/rules/")
    client.post(url, PHASE | {"time_zone": zone, "deadline": "2030-07-01T23:59"})
    assert world.phase.deadline == in_utc
    assert 'value="2030-07-01T23:59"' in client.get(url).text
    assert "visibility to blind" in world.task.audit_log.first().text


@pytest.mark.parametrize("deadline", ["2030-03-31T02:30", "2029-01-01T00:00", "9999-12-31T23:59"])
def test_a_deadline_that_cannot_be_is_refused(world, deadline):
    fields = PHASE | {"time_zone": "Europe/Prague", "deadline": deadline}
    answer = client_of(world.organizer).post(world.url("manage/phases/test/rules/"), fields)
    assert list(answer.context["form"].errors) == ["deadline"]


def test_organizers_markdown_is_rendered_without_scripts(world):
    text = "**bold** <script>alert(1)</script> [x](javascript:alert(1))"
    client_of(world.organizer).post(world.url("manage/announcements/"), {"title": "News", "text": text})
    page = client_of().get(world.url()).text
    assert "<strong>bold</strong> &lt;script&gt;" in page
    assert 'href="javascript' not in page


def test_a_co_organizer_is_added_by_user_name_and_the_last_one_stays(world):
    colleague, client = new_user("colleague"), client_of(world.organizer)
    assert client_of(colleague).get(world.url("manage/")).status_code == 403
    client.post(world.url("manage/organizers/"), {"username": "Colleague"})
    client.post(world.url(f"manage/organizers/{world.organizer.pk}/remove/"))
    client_of(colleague).post(world.url(f"manage/organizers/{colleague.pk}/remove/"))
    assert list(world.task.organizers.all()) == [colleague]


def test_a_phase_or_track_with_teams_runs_cannot_be_deleted(world):
    client = client_of(world.organizer)
    client.post(world.url("manage/new-track/"), {"name": "Open"})
    world.add_phase("Spare")
    world.submit(world.team("A"), GOLD)
    for path in ["phases/test", "phases/spare", *(f"tracks/{track.pk}" for track in world.task.tracks.all())]:
        client.post(world.url(f"manage/{path}/delete/"))
    assert [str(world.task.phases.get()), str(world.task.tracks.get())] == ["Test", "Main"]


def test_the_dashboard_flags_the_same_predictions_from_different_teams(world):
    first, copier, honest = (world.team(name) for name in "ABC")
    world.submit(first, run_missing(2))
    world.submit(copier, run_missing(2).replace(b"\n", b"\r\n"))
    world.submit(honest, run_missing(1))
    world.submit(honest, run_missing(1))
    work_off()
    groups = client_of(world.organizer).get(world.url("manage/")).context["identical"]
    assert [[run.team.name for run in group] for group in groups] == [["A", "B"]]


def test_runs_are_identical_only_on_the_same_text(world):
    other_text = re.sub(rb"(?m)^(\d+\t)", rb"\1x", GOLD)  # with its entities in the same places
    world.submit(world.team("Elsewhere"), other_text, world.add_phase("Development", other_text))
    first, again = world.team("First"), world.add_phase("Post-evaluation", GOLD)
    world.submit(first, GOLD)
    world.submit(first, GOLD, again)
    world.submit(world.team("Copier"), GOLD, again)
    assert world.task.runs.values("predictions").distinct().order_by().count() == 1
    groups = client_of(world.organizer).get(world.url("manage/")).context["identical"]
    assert [[run.team.name for run in group] for group in groups] == [["First", "Copier"]]


def test_an_old_tab_does_not_undo_a_co_organizers_change(world):
    client, url = client_of(world.organizer), world.url("manage/phases/test/rules/")
    seen = client.get(url).context["form"]["seen"].value()
    fields = PHASE | {"time_zone": "UTC", "visibility": "public", "seen": seen}
    world.set(visibility="blind")
    assert "Someone else saved this form" in client.post(url, fields).text
    assert world.phase.visibility == "blind"
    assert (
        client.post(url, fields | {"seen": client.get(url).context["form"]["seen"].value()}).status_code
        == 302
    )


def test_runs_that_an_earlier_deadline_makes_late_are_pointed_out(world):
    run = world.submit(world.team("A"), GOLD)
    world.close()
    client = client_of(world.organizer)
    page = client.get(world.url("manage/phases/test/results/")).text
    assert "1 run arrived after the deadline" in page
    assert f'<li>A: <a href="{world.url(f"runs/{run.pk}/")}">' in page
    assert ">Late<" in client.get(world.url("manage/runs/")).text
