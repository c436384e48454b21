from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

import nerscore
from nerboard.competitions.models import Subtask, Team
from nerboard.errors import NotAllowed
from nerboard.jobs.kinds import retry
from nerboard.jobs.models import Job
from nerboard.organizing.structure import extend_deadline
from nerboard.results import publication
from nerboard.runs.standing import disqualify
from tests.platform.jobs.test_attempts import crash
from tests.platform.world import DAY, World, body, client_of, work_off
from tests.texts import GOLD, run_missing

FINAL = [(1, "A"), (2, "B")]


@pytest.fixture
def contest():
    world = World(visibility="blind")
    world.teams = [world.team("A"), world.team("B")]
    world.runs = [
        world.submit(team, run) for team, run in zip(world.teams, [GOLD, run_missing(4)], strict=True)
    ]
    return world


def test_publishing_stores_the_ranking_and_mails_the_teams(contest, outbox):
    revision = contest.publish()
    work_off()
    (part,) = revision.parts.all()
    assert (revision.number, part.gold, part.scorer_version) == (
        1,
        contest.evaluation.gold,
        contest.evaluation.scorer_version,
    )
    assert [entry.run_id for entry in part.entries] == [run.pk for run in contest.runs]
    assert contest.ranking() == FINAL
    assert sorted(mail.to[0] for mail in outbox) == sorted(team.user.email for team in contest.teams)


def test_the_button_waits_for_the_last_extension_and_its_run(contest):
    contest.close()
    extend_deadline(contest.phase, contest.teams[1], timezone.now() + DAY, contest.organizer)
    assert contest.publish() is None
    work_off()
    assert contest.ranking() == []
    contest.submit(contest.teams[1], GOLD, score=False)
    with time_machine.travel(timezone.now() + DAY + timedelta(minutes=1)):
        assert publication.waiting_for(contest.phase) == "the last runs to be scored"
        work_off()
    assert contest.ranking() == [(1, "A"), (1, "B")]


def test_a_set_time_publishes_by_itself_unless_it_is_called_off(contest):
    contest.close()
    client, tomorrow = client_of(contest.organizer), f"{timezone.now() + DAY:%Y-%m-%dT%H:%M}"
    client.post(contest.url("manage/phases/test/results/"), {"publish_at": tomorrow})
    client.post(contest.url("manage/phases/test/results/publish/"), {"cancel": ""})
    assert contest.phase.publish_at is None
    client.post(contest.url("manage/phases/test/results/"), {"publish_at": tomorrow})
    work_off()
    assert contest.ranking() == []
    with time_machine.travel(timezone.now() + DAY):
        work_off()
    assert contest.ranking() == FINAL


def test_nothing_changes_the_published_ranking_until_a_revision(contest):
    contest.publish()
    contest.submit(contest.teams[1], GOLD, contest.add_phase("Post-evaluation"))
    contest.fix_gold(run_missing(4))
    Team.objects.filter(name="A").update(name="Renamed")
    Subtask.objects.update(ranking_metric="inner")
    assert (contest.ranking(), contest.board().metric) == (FINAL, "strict")
    assert client_of().get(f"/api/v1/runs/{contest.runs[0].pk}").json()["metrics"]["strict"]["f1"] == 100
    assert client_of().get(contest.api("/leaderboard?revision=live")).status_code == 404
    with pytest.raises(NotAllowed, match="published"):
        contest.submit(contest.teams[0], GOLD)


def test_a_revision_is_previewed_and_labelled_and_named_by_each_export(contest):
    contest.publish()
    contest.fix_gold(run_missing(4))
    client, url = client_of(contest.organizer), contest.url("manage/phases/test/results/")
    preview = client.get(url)
    assert "▲ 1" in preview.text
    previewed = preview.context["revision_form"].initial["previewed"]
    client.post(url + "revise/", {"label": "Gold corrected", "previewed": previewed})
    assert contest.ranking() == [(1, "B"), (2, "A")]
    assert contest.ranking(revision="1") == FINAL
    for extension, mention in [
        ("csv", b",2,2,"),
        ("json", b'"revision": "2"'),
        ("tex", b"revision 2 (Gold corrected)"),
    ]:
        export = client_of().get(contest.url(f"leaderboard/export.{extension}"))
        assert f"task-test-main-revision-2.{extension}" in export["Content-Disposition"]
        assert mention in body(export)


def test_a_revision_is_refused_if_it_is_not_what_was_previewed(contest):
    contest.publish()
    contest.fix_gold(run_missing(4))
    previewed = publication.fingerprint(publication.draft_revision(contest.phase))
    disqualify(contest.runs[0], "Late", contest.organizer)
    with pytest.raises(NotAllowed, match="changed after your preview"):
        publication.revise(contest.phase, "Gold corrected", previewed, contest.organizer)


def test_a_phase_without_deadline_cannot_be_published(contest):
    with pytest.raises(NotAllowed, match="deadline"):
        publication.publish(contest.phase, contest.organizer)


def test_a_set_time_waits_for_a_run_that_the_site_failed_to_score(contest):
    run = contest.submit(contest.team("Unlucky"), GOLD, score=False)
    Job.objects.filter(kind="score").update(state="failed")
    contest.task.runs.filter(pk=run.pk).update(status="failed")
    contest.close()
    contest.set(publish_at=timezone.now())
    work_off()
    assert contest.phase.published_at is None
    retry(Job.objects.get(kind="score"))
    work_off()
    assert (1, "Unlucky") in contest.ranking()


@pytest.mark.parametrize("remedy", ["trying again", "another correction"])
def test_a_set_time_waits_until_runs_that_failed_to_be_rescored_have_a_score(contest, monkeypatch, remedy):
    with monkeypatch.context() as patch:
        patch.setattr(nerscore, "score", crash)
        contest.fix_gold(run_missing(1))
    contest.close()
    contest.set(publish_at=timezone.now())
    work_off()
    assert contest.phase.published_at is None
    if remedy == "trying again":
        for job in Job.objects.filter(kind="rescore"):
            retry(job)
    else:
        contest.fix_gold(GOLD, rescore=False)
    work_off()
    assert (contest.board().revision_name, contest.ranking()) == ("1", FINAL)


def test_a_time_that_has_passed_does_not_publish(contest):
    contest.close()
    url = contest.url("manage/phases/test/results/")
    assert "has passed" in client_of(contest.organizer).post(url, {"publish_at": "2020-01-01T00:00"}).text
    assert contest.phase.publish_at is None
