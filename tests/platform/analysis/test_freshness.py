"""Analyses are stored by jobs. A page never waits for one, and never shows a stale one."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

import nerscore
from nerboard.analysis import computation
from nerboard.analysis.models import Analysis
from nerboard.analysis.watch import refresh_analyses
from nerboard.competitions.datasets import add_dataset
from nerboard.competitions.uploads import Incoming
from nerboard.jobs.attempts import Superseded, claim, run_job
from nerboard.jobs.kinds import retry
from nerboard.jobs.models import Job
from nerboard.runs import standing
from tests.platform.analysis.contest import GOLD, GOOD, MIDDLING, STRONG, WEAK
from tests.platform.world import work_off
from tests.texts import OTHER_GOLD

WAITING = "Analysing the current runs"


def counts(gold, run):
    words = nerscore.overlap([corpus := nerscore.read_gold(gold), nerscore.read_run(run, corpus)])
    return f"{words.agreeing[0, 1]}/{words.counted[0, 1]}"


def test_a_page_queues_one_job_and_polls_until_it_is_done(contest):
    assert WAITING in contest.text("overlap/")
    assert contest.get("overlap/", headers={"X-Progress": "overlap"}).status_code == 204
    assert list(Job.objects.values_list("kind", "queue")) == [("analysis", "bulk")]
    work_off()
    page = contest.get("overlap/", headers={"X-Progress": "overlap"}).content.decode()
    assert counts(GOLD, STRONG) in page
    assert "X-Progress" not in page
    assert not Job.objects.exists()


def test_headline_figures_and_intervals_do_not_wait_for_slower_findings(contest):
    assert "Systems by metrics" in contest.text()
    run_job(Job.objects.get().pk)
    page = contest.text("significance/")
    assert "95% from" in page
    assert "Pairwise significance" not in page
    assert '"X-Progress": "significance"' in page


def test_the_site_finds_what_the_command_finds(contest):
    offline = nerscore.compare(GOLD, {"Kestrel": STRONG, "Raven": MIDDLING, "Wren": WEAK}).findings
    contest.analyse()
    assert Analysis.objects.values(*offline).get() == offline
    low, high = offline["intervals"]["metrics"]["loose"][2]
    board = contest.clients["visitor"].get(contest.url("leaderboard/?metric=loose")).content.decode()
    assert f"{low:.2f}–{high:.2f}" in board.partition("Wren")[2]


CHANGES = {
    "a better run": lambda c: c.submit(c.teams["Wren"], GOOD),
    "a new gold": lambda c: c.fix_gold(GOOD),
    "a withdrawal": lambda c: standing.withdraw(c.runs["Wren"], c.teams["Wren"].user),
    "a team that joins the organizers": lambda c: c.task.organizers.add(c.teams["Wren"].user),
    "training data": lambda c: add_dataset(c.subtask, "train", Incoming("t.tsv", OTHER_GOLD), c.organizer),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_hides_the_old_analysis_at_once_and_replaces_it(contest, change):
    with time_machine.travel(timezone.now(), tick=False):
        old = contest.analyse() and Analysis.objects.get()
        CHANGES[change](contest)
        assert (
            "95% interval" not in contest.clients["visitor"].get(contest.url("leaderboard/")).content.decode()
        )
        assert WAITING in contest.text("overlap/")
        assert contest.get("overlap/overlap-counts.csv").status_code == 404
        work_off()
    assert Analysis.objects.get().pk != old.pk
    assert counts(GOOD if change == "a new gold" else GOLD, STRONG) in contest.text("overlap/")


def test_the_scheduler_refreshes_after_a_burst_without_any_reader(contest, django_assert_max_num_queries):
    Analysis.objects.all().delete()
    with time_machine.travel(timezone.now(), tick=False) as clock:
        for _ in range(3):
            contest.submit(contest.teams["Wren"], GOOD)
            clock.shift(timedelta(seconds=3))
            work_off()
        assert not Analysis.objects.exists()
        clock.shift(timedelta(seconds=3))
        work_off()
        with django_assert_max_num_queries(3):
            refresh_analyses()
    assert counts(GOLD, GOOD) in contest.text("overlap/")


def test_a_published_revision_keeps_its_analysis_when_the_gold_is_fixed(contest):
    contest.analyse().publish()
    assert counts(GOLD, STRONG) in contest.text("overlap/")
    contest.fix_gold(GOOD)
    contest.analyse("?revision=live")
    assert counts(GOLD, STRONG) in contest.text("overlap/")
    assert counts(GOOD, STRONG) in contest.text("overlap/?revision=live", "organizer")


def test_a_failed_analysis_says_so_stops_polling_and_can_be_retried(contest, monkeypatch):
    contest.get("overlap/")
    with monkeypatch.context() as patch:
        patch.setattr(computation, "pack_runs", None)
        work_off()
    page = contest.text("overlap/")
    assert "The analysis failed" in page
    assert "X-Progress" not in page
    retry(Job.objects.get())
    work_off()
    assert counts(GOLD, STRONG) in contest.text("overlap/")


def test_long_tests_give_way_to_other_work_and_finish_later(contest, monkeypatch):
    monkeypatch.setattr(computation, "GIVE_WAY_SECONDS", 0)
    contest.get()
    run_job(Job.objects.get().pk)
    tests = Job.objects.get()
    contest.fix_gold(GOOD, rescore=False)
    run_job(tests.pk)
    assert list(Job.objects.order_by("pk").values_list("kind", flat=True)) == [
        *["rescore"] * 3,
        "significance",
    ]
    assert Analysis.objects.get().significance is None
    work_off()
    assert Analysis.objects.get().significance["p_values"]


def test_an_analysis_that_was_superseded_ends_at_its_next_run(contest):
    contest.get()
    attempt = claim(Job.objects.get().pk)
    _, runs = computation.load_runs(Analysis.objects.get().inputs["scores"], attempt)
    assert len(runs[0].spans)
    attempt.lost.set()
    with pytest.raises(Superseded):
        runs[1]
