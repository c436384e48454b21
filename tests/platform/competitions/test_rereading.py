import pytest
from django.utils.html import strip_tags

import nerscore
from nerboard.analysis.models import Analysis
from nerboard.competitions.datasets import add_dataset
from nerboard.competitions.uploads import Incoming
from nerboard.jobs.attempts import run_job
from nerboard.jobs.models import Job
from tests.platform.world import World, body, client_of, work_off
from tests.texts import BAD_RUN, GOLD, OTHER_GOLD, f1_missing, run_missing


@pytest.fixture
def upgrade(monkeypatch):
    """Install a scorer that reads each of these files as the other one."""

    def install(misread):
        read_gold = nerscore.read_gold
        monkeypatch.setattr(nerscore, "SCORER_VERSION", "next")
        monkeypatch.setattr(
            nerscore, "read_gold", lambda content, **how: read_gold(misread.get(content, content), **how)
        )

    return install


def test_a_new_scorer_rereads_golds_and_training_data(world, upgrade):
    add_dataset(world.subtask, "train", Incoming("train.tsv", OTHER_GOLD), world.organizer)
    world.submit(world.team("A"), run_missing(4))
    upgrade({GOLD: run_missing(4), OTHER_GOLD: OTHER_GOLD * 2})
    work_off()
    assert world.board().rows[0].figure("strict") == 100
    assert world.evaluation.gold.statistics["entities"] == 6
    dataset = world.task.datasets.get()
    assert (dataset.statistics["sentences"], dataset.corpus().sentence_count) == (4, 4)


def test_a_run_that_is_scored_before_the_rereading_job_gets_the_new_reading(world, upgrade):
    upgrade({GOLD: run_missing(4)})
    run = world.submit(world.team("A"), run_missing(4), score=False)
    run_job(Job.objects.get(kind="score").pk)
    assert run.scores.get().headline["strict"]["f1"] == 100


def test_a_published_score_keeps_the_reading_that_it_was_made_on(world, upgrade):
    run = world.submit(world.team("A"), run_missing(4))
    world.publish()
    upgrade({GOLD: run_missing(4)})
    work_off()
    assert world.board().rows[0].figure("strict") == pytest.approx(f1_missing(4))
    assert [len(score.gold_corpus().spans) for score in run.scores.order_by("pk")] == [10, 6]


def test_a_gold_that_is_now_refused_keeps_its_reading_and_the_organizers_are_told(world, upgrade, outbox):
    world.submit(world.team("A"), GOLD)
    upgrade({GOLD: BAD_RUN})
    work_off()
    assert (world.evaluation.scorer_version, world.board().rows[0].figure("strict")) == ("next", 100)
    (mail,) = outbox
    assert (mail.to, "B_LOC" in mail.body) == ([world.organizer.email], False)
    client = client_of(world.organizer)
    assert "which the scorer no longer takes" in client.get(world.url("manage/")).text
    assert "gold.tsv, line 5" in client.get(world.url("manage/phases/test/")).text


def test_a_reader_that_numbers_the_columns_differently_gives_teams_no_other_column(upgrade):
    gold = b"Tovi\tNNP\tQ1\tB-PER\nrows\tVBZ\tnil\tO\n"
    world = World(gold=gold, scheme="conll")
    client = client_of(world.organizer)
    client.post(world.url("manage/phases/test/test-file/"), {"column": ["0"]})
    upgrade({gold: b"Tovi\tQ1\tNNP\tB-PER\nrows\tnil\tVBZ\tO\n"})
    work_off()
    assert body(client.get(world.url("data/text-test/"))).split() == [b"Tovi", b"NNP", b"rows", b"VBZ"]


def test_a_revisions_analysis_is_the_same_after_its_gold_is_reread(world, upgrade):
    runs = [world.submit(world.team(f"Team {count}"), run_missing(count)) for count in (4, 5, 6)]
    world.publish()
    client = client_of(world.organizer)
    paths = ["analysis/data/", "analysis/errors/", "analysis/browser/", "analysis/suspects/"]

    def pages():
        for _ in range(2):  # the first visit queues the analysis
            work_off()
            answers = [client.get(world.url(path)) for path in [*paths, f"analysis/runs/{runs[0].pk}/"]]
        assert {answer.status_code for answer in answers} == {200}
        return [strip_tags(answer.text) for answer in answers]

    before = pages()
    upgrade({GOLD: run_missing(4)})
    Analysis.objects.all().delete()
    assert pages() == before
