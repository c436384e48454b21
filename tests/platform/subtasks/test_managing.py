import json
import random

from django.core.management import call_command
from django.utils import timezone

import nerscore
from nerboard.demo.german import GERMAN
from tests.platform.subtasks.languages import FLAT, Languages
from tests.platform.world import DAY, client_of, decide, finish, upload, upload_gold, work_off
from tests.texts import BAD_RUN, GOLD, OTHER_GOLD


def told(client, path, **fields):
    return client.post(path, fields, follow=True).text


def test_a_task_with_one_subtask_never_says_the_word_to_a_team(world):
    team = world.team("A")
    run = world.submit(team, GOLD)
    for path in ("", "data/", "leaderboard/", "analysis/", "submit/", "history/", f"runs/{run.pk}/"):
        page = client_of(team.user).get(world.url(path)).text
        assert (
            "subtask" not in page.replace('<input type="hidden" name="subtask" id="id_subtask">', "").lower()
        )


def test_an_organizer_adds_fills_renames_and_deletes_a_subtask(
    world, tmp_path, django_capture_on_commit_callbacks
):
    client, before = client_of(world.organizer), set(tmp_path.glob("files/*/*"))
    new = world.url("manage/subtasks/new/")
    assert "Old English is saved" in told(client, new, name="Old English", scheme_name="conll")
    assert "has that name" in told(client, new, name="old  english", scheme_name="conll")
    assert "has that short name" in told(client, new, name="Other", slug="Old_English", scheme_name="conll")
    added = world.task.subtasks.get(slug="old-english")
    finish(decide(upload_gold(client, world.url("manage/phases/test/?subtask=old-english"), FLAT)))
    told(client, world.url("manage/data/?subtask=old-english"), file=upload(b"Ansa B-PER\n"), kind="train")
    told(client, world.url("manage/data/"), file=upload(OTHER_GOLD), kind="train")
    assert [each.gold.scheme.name for each in world.phase.evaluation_list] == ["germeval", "conll"]
    assert [each.subtask for each in world.task.datasets.all()] == [added, world.subtask]
    world.subtask.datasets.get().delete()
    edit = world.url(f"manage/subtasks/{added.pk}/")
    told(client, edit, name="English", slug="en", ranking_metric="macro")
    assert world.board(subtask="en").metric == "macro"
    assert "English" in client.get(world.url("manage/subtasks/")).text
    own = {
        tmp_path / "files" / name
        for each in (added.golds.get(), added.datasets.get())
        for name in (each.file, each.arrays)
    }
    with django_capture_on_commit_callbacks(execute=True):
        assert "English is deleted" in told(client, f"{edit}delete/")
    left = set(tmp_path.glob("files/*/*"))
    assert (before <= left, own & left) == (True, set())
    assert "at least one subtask" in told(client, world.url(f"manage/subtasks/{world.subtask.pk}/delete/"))
    assert client.get(world.url("manage/phases/test/?subtask=en")).status_code == 404


def test_a_subtask_with_runs_keeps_its_short_name_and_stays(languages):
    client = client_of(languages.organizer)
    english, news = (
        languages.url(f"manage/subtasks/{each.pk}/") for each in (languages.english, languages.news)
    )
    languages.post(FLAT, subtask="en")
    told(client, english, name="Anglais", slug="other", ranking_metric="conll")
    assert languages.task.subtasks.get(name="Anglais").slug == "en"
    assert "Teams have submitted runs to Anglais" in told(client, f"{english}delete/")
    languages.publish()
    assert "part of published results" in told(client, f"{news}delete/")


def test_golds_are_released_one_by_one_or_all_at_once(languages):
    client, release = client_of(languages.organizer), languages.url("manage/phases/test/gold/release/")

    def released():
        files = client_of(languages.kestrel.user).get(languages.api("/data")).json()["files"]
        return [(each["subtask"], each["key"]) for each in files if each["holds_gold"]]

    stamp = languages.stamp_on("manage/phases/test/?subtask=en")
    client.post(f"{release}?subtask=en", stamp)
    assert released() == [("en", "gold-test--en")]
    client.post(release, {"all": "", **stamp})
    assert [slug for slug, _ in released()] == ["de", "news-de", "en"]


def test_mails_checklist_and_dashboard_name_the_subtask(outbox):
    languages = Languages()
    languages.add_subtask("fr", gold=None, name="French")
    languages.post({"de": BAD_RUN, "en": FLAT})
    languages.fix_gold(FLAT + b"\nMore O\n", subtask=languages.english)
    rejected, flagged = outbox
    assert ("(German) was rejected" in rejected.subject, "Test (English)" in flagged.body) == (True, True)
    dashboard = client_of(languages.organizer).get(languages.url("manage/")).text
    assert ("Upload a gold for French" in dashboard, "3 of 4 subtasks" in dashboard) == (True, True)


def test_a_baseline_trains_on_its_subtask_and_stands_only_there(languages):
    test, train = map(nerscore.write, GERMAN.splits([5, 12], random.Random(1)))
    languages.add_subtask("big", test)
    client = client_of(languages.organizer)
    told(client, languages.url("manage/data/?subtask=big"), file=upload(train, "train.tsv"), kind="train")
    assert "Train a baseline for Big" in client.get(languages.url("manage/")).text
    assert "needs training data" in told(client, languages.url("manage/baselines/train/"), recipe="fast")
    told(client, languages.url("manage/baselines/train/?subtask=big"), recipe="fast")
    work_off()
    assert languages.statuses() == [("big", "scored")]
    assert "./big-train.tsv" in languages.task.baselines.get().command
    assert "big-train.tsv" in client.get(languages.api("/data")).text


def test_a_later_phase_takes_all_golds_at_once_and_the_checklist_asks_for_those_it_lacks(languages):
    later, client = (
        languages.add_phase("Later", opens_at=timezone.now() + DAY),
        client_of(languages.organizer),
    )
    assert "Upload the gold of News; English for Later" in client.get(languages.url("manage/")).text
    for _ in range(2):
        client.post(languages.url("manage/subtasks/"), {"source": "test", "target": "later"})
    work_off()
    assert sorted(later.golds.values_list("subtask", "sha256")) == sorted(
        languages.phase.golds.values_list("subtask", "sha256")
    )
    assert "Upload the gold of" not in client.get(languages.url("manage/")).text


def test_the_command_exports_the_subtask_that_it_is_given(languages, capsysbinary):
    languages.post(FLAT, subtask="en")
    call_command("exportresults", "task", "--subtask", "en", "--format", "json")
    board = json.loads(capsysbinary.readouterr().out)
    assert (board["subtask"], [row["team"] for row in board["rows"]]) == ("en", ["Kestrel"])
