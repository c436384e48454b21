import pytest
from django.utils import timezone

import nerscore
from nerboard.competitions import leaks
from nerboard.competitions.datasets import add_dataset, offered_datasets
from nerboard.competitions.models import Gold, GoldRequest, Subtask
from nerboard.competitions.uploads import Incoming
from nerboard.jobs.attempts import run_job
from nerboard.jobs.models import Job
from nerboard.results.publication import publish
from nerboard.runs import rescoring
from tests.platform.documents import NOTES, as_json
from tests.platform.world import DAY, World, client_of, decide, finish, upload, upload_gold, work_off
from tests.texts import GOLD, OTHER_GOLD, run_missing

FIXED = run_missing(2)


def preview_of(world, content, query="", phase="test"):
    return upload_gold(client_of(world.organizer), world.url(f"manage/phases/{phase}/{query}"), content)


def versions_in_use(world):
    return [each.evaluations.get().gold.version for each in world.task.phases.order_by("pk")]


def test_a_first_gold_in_an_open_phase_waits_until_it_is_confirmed(world):
    news, team = world.add_subtask("news", gold=None), client_of(world.team("A").user)
    add_dataset(news, "dev", Incoming("dev.tsv", OTHER_GOLD), None)

    def what_teams_get():
        sent = team.post(world.api("/runs"), {"file": upload(OTHER_GOLD), "subtask": "news"})
        return team.get(world.api("/data/text-test--news")).status_code, sent.status_code

    preview = preview_of(world, OTHER_GOLD, "?subtask=news")
    assert all(each in preview.text for each in ("was read as", "A sample", "can no longer download"))
    assert what_teams_get() == (404, 403)
    for path in ("", "subtasks/", "phases/test/?subtask=news"):
        assert "onfirm" in preview.client.get(world.url(f"manage/{path}")).text.partition("<main")[2]
    first, second = decide(preview), decide(preview)
    assert first.url == second.url
    assert "The gold is in place" in finish(first).text
    assert what_teams_get() == (200, 201)
    assert "has been applied" in finish(decide(preview)).text
    assert (news.golds.count(), offered_datasets(world.task).count()) == (1, 0)


@pytest.mark.parametrize("button", [{}, {"discard": ""}])
def test_a_stale_page_does_not_decide_on_another_file_with_its_number(button):
    world = World(gold=None)
    stale = preview_of(world, GOLD)
    decide(stale, discard="")
    preview_of(world, OTHER_GOLD)
    assert "Look at it again" in finish(decide(stale, **button)).text
    assert (world.evaluation.gold, world.phase.golds.get().version) == (None, 1)


def test_of_two_first_golds_the_later_needs_a_new_look_and_is_then_a_correction():
    world = World(gold=None)
    first, second = preview_of(world, GOLD), preview_of(world, FIXED)
    answers = decide(first), decide(second)
    assert "nothing was applied" in finish(answers[1]).text
    again = finish(decide(second))
    assert (again.context["removed"], world.evaluation.gold.version) == (2, 1)
    finish(decide(again))
    assert world.evaluation.gold.version == 2


def test_a_preview_is_not_used_under_a_metric_that_cannot_rank_on_it():
    world = World(gold=None, scheme="conll")
    preview = preview_of(world, as_json(NOTES))
    Subtask.objects.update(ranking_metric="accuracy")
    assert "cannot rank runs" in finish(decide(preview)).text
    assert world.evaluation.gold is None


def test_organizers_are_told_once_if_the_phase_opens_while_its_gold_waits(outbox):
    world = World(gold=None, opens_at=timezone.now() + DAY)
    preview_of(world, GOLD)
    assert not outbox
    world.set(opens_at=timezone.now())
    work_off()
    work_off()
    assert ["has opened without a gold" in mail.subject for mail in outbox] == [True]
    assert world.evaluation.gold is None


def test_a_first_gold_after_publication_leaves_the_results_as_they_are(world):
    world.submit(world.team("A"), FIXED)
    world.add_subtask("late", gold=None)
    world.publish()
    published = client_of().get(world.api("/leaderboard")).json()
    preview = preview_of(world, OTHER_GOLD, "?subtask=late")
    assert "until you publish a revision" in preview.text
    finish(decide(preview))
    assert len(world.phase.evaluations_with_gold) == 2
    assert client_of().get(world.api("/leaderboard")).json() == published


def test_a_copy_takes_the_correction_that_is_under_way_and_never_replaces_a_gold(world):
    later, client = world.add_phase("Later", gold=None), client_of(world.organizer)
    world.submit(world.team("A"), GOLD)
    fix, url = world.fix_gold(FIXED, rescore=False), world.url("manage/phases/later/gold/copy/test/")
    assert "The gold is in place" in finish(client.post(url)).text
    assert "has a gold by now" in finish(client.post(url)).text
    assert later.golds.get().sha256 == fix.sha256


def test_a_refused_file_is_explained_on_its_page_and_is_not_kept(
    world, outbox, tmp_path, django_capture_on_commit_callbacks
):
    client, stored = client_of(world.organizer), set(tmp_path.glob("files/*/*"))
    answer = client.post(
        world.url("manage/phases/test/"), {"file": upload(GOLD.replace(b"B-LOC", b"B-CITY"))}
    )
    assert "queued" in client.get(answer.url).text
    with django_capture_on_commit_callbacks() as callbacks:
        work_off()
    callbacks[-1]()  # the others wake workers
    assert set(tmp_path.glob("files/*/*")) == stored
    assert [(answer.url in mail.body, "CITY" in mail.body) for mail in outbox] == [(True, False)]
    assert answer.url in client.get(world.url("manage/")).text
    assert "CITY" in client.get(answer.url).text
    assert answer.url not in client.get(world.url("manage/")).text
    assert client_of(world.team("A").user).get(answer.url).status_code == 403


def test_requests_read_no_gold_and_a_fix_for_many_phases_reads_and_compares_it_once(world, monkeypatch):
    twins, calls = [world.add_phase(name).slug for name in "abc"], []
    Gold.objects.filter(phase=world.phase).update(text_columns=[0])

    def count(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, **options: calls.append(name) or real(*a, **options))

    count(nerscore, "read_gold")
    count(leaks, "Fingerprint")
    answer = client_of(world.organizer).post(world.url("manage/phases/test/"), {"file": upload(FIXED)})
    assert not calls
    monkeypatch.delattr("nerboard.organizing.views.gold.describe_difference")
    preview = finish(answer)
    calls.clear()
    answer = decide(preview, also=twins)
    assert not calls
    assert "is being applied" in answer.client.get(decide(preview, discard="").url).text
    work_off()
    assert calls == ["read_gold", *["Fingerprint"] * 3]  # its own, and one for each version
    assert versions_in_use(world) == [2] * 4
    fixes = Gold.objects.filter(version=2).order_by("phase")
    assert [each.same_text.filter(version=2).count() for each in fixes] == [3] * 4
    assert [each.text_columns for each in fixes] == [[0], [], [], []]
    polled = answer.client.get(answer.url, headers={"HX-Request": "true"})
    assert polled["HX-Redirect"] == world.url("manage/phases/test/")


def test_a_crash_leaves_no_phase_changed_and_the_job_can_be_tried_again(world, monkeypatch, outbox):
    twin, move_to = world.add_phase("Twin"), rescoring.move_to
    world.close()
    answer = decide(preview_of(world, FIXED), also=twin.slug)
    assert publish(world.phase, world.organizer) is None
    with monkeypatch.context() as patch:
        patch.setattr(
            rescoring, "move_to", lambda gold, by: 1 / 0 if gold.phase == twin else move_to(gold, by)
        )
        page = finish(answer).text
    assert ("The site failed" in page, "publication of Test is called off" in page) == (True, True)
    assert (versions_in_use(world), twin.golds.count(), world.phase.published_at) == ([1, 1], 1, None)
    assert ["was stopped" in mail.subject for mail in outbox] == [True]
    answer.client.post(world.url(f"manage/jobs/{Job.objects.get().pk}/retry/"))
    assert "The gold is in place" in finish(answer).text
    assert versions_in_use(world) == [2, 2]


def test_a_publication_waits_for_a_fix_that_was_asked_for(world):
    world.close()
    decide(preview_of(world, FIXED))
    publish(world.phase, world.organizer)
    work_off()
    assert world.phase.revisions.get().parts.get().gold.version == 2


def test_a_request_whose_phase_is_deleted_is_stopped(world):
    client = client_of(world.organizer)
    answer = client.post(world.url("manage/phases/test/"), {"file": upload(FIXED)})
    client.post(world.url("manage/phases/test/delete/"))
    run_job(Job.objects.get().pk)
    assert "has been deleted" in client.get(answer.url).text
    assert (GoldRequest.objects.get().file, Job.objects.count()) == ("", 0)
