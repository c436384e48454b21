import io
import re
import zipfile

from django.db import connection
from django.test.utils import CaptureQueriesContext

import nerscore
from nerboard.analysis import mean_intervals
from nerboard.analysis.models import MeanIntervals
from nerboard.jobs.kinds import retry
from nerboard.jobs.models import Job
from tests.platform.overall.cup import MISSES, SUBTASKS, Cup, text_of
from tests.platform.world import body, client_of, work_off

INTERVAL = r"\d+\.\d\d–\d+\.\d\d"


def intervals(cup, user=None, query=""):
    return re.findall(INTERVAL, cup.page(f"leaderboard/?overall=mean{query}", user))


def computed(cup, user=None, query=""):
    intervals(cup, user, query)
    work_off()
    return intervals(cup, user, query)


def test_a_mean_has_the_scorers_interval(cup):
    def subtask(position, slug):
        gold = nerscore.read_gold(text_of(slug), scheme="germeval")
        runs = [
            nerscore.score(gold, text_of(slug, MISSES[team][position])).run for team in ("Bunting", "Avocet")
        ]
        return nerscore.ComparisonInput(gold, runs, "strict")

    expected = nerscore.find_mean_intervals(subtask(*each) for each in enumerate(SUBTASKS))["intervals"]
    assert computed(cup) == [f"{low:.2f}–{high:.2f}" for low, high in expected]
    assert not re.search(INTERVAL, cup.page("leaderboard/?overall=points"))


def test_an_interval_is_never_stale_and_a_revision_keeps_its_own(cup):
    first = computed(cup)
    cup.enter(cup.teams["Curlew"], (None, None, 0))
    assert intervals(cup) == []
    published = computed(cup)
    assert published == ["100.00–100.00", *first]
    assert MeanIntervals.objects.count() == 1
    cup.publish()
    assert intervals(cup) == published
    cup.fix_gold(text_of("it", 4), subtask=cup.subtasks["it"])
    assert computed(cup, cup.organizer, "&revision=live") != published
    cup.mean.delete()
    assert intervals(cup) == published


def test_intervals_need_detail():
    cup = Cup(detail=False)
    assert len(computed(cup, cup.organizer)) == 2
    user = cup.teams["Avocet"].user
    assert intervals(cup, user) == []
    for path in ("analysis/overall/", "analysis/overall/overall-mean-mean.csv"):
        assert "95% from" in cup.page(path, cup.organizer)
        assert "Bunting" in cup.page(path, user)
        assert "95% from" not in cup.page(path, user)


def test_a_board_says_why_it_has_no_intervals(cup):
    short = b"1\tElsby\tB-LOC\tO\n"
    cup.mean.subtasks.add(tiny := cup.add_subtask("tiny", short))
    cup.submit(cup.teams["Avocet"], short, subtask=tiny)
    cup.page("leaderboard/?subtask=tiny")
    assert computed(cup) == []
    assert "One subtask has no intervals, so the mean has none" in cup.page("leaderboard/")
    assert "Intervals and tests need at least" in cup.page("leaderboard/?subtask=tiny")


def test_a_failed_job_is_told_and_can_be_tried_again(cup, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(mean_intervals, "load_runs", None)
        assert computed(cup) == []
    assert "could not be computed" in cup.page("leaderboard/")
    retry(Job.objects.get())
    assert len(computed(cup)) == 2


def test_the_report_and_the_kit_open_with_the_overall_boards(cup):
    organizer, downloads = client_of(cup.organizer), cup.url("analysis/downloads/")
    assert organizer.get(downloads + "report.html").status_code == 302
    work_off()
    report = cup.page("analysis/downloads/report.html")
    assert report.index('id="section-overall"') < report.index('id="section-results"')
    assert "By points: teams by subtasks" in report
    assert "Gold versions of the overall board By mean: 1 for every subtask." in report
    organizer.post(downloads)
    work_off()
    kit = zipfile.ZipFile(io.BytesIO(body(organizer.get(downloads + "paper-kit.zip"))))
    assert kit.read("figures/overall-mean-mean-subtasks.pdf").startswith(b"%PDF")
    assert b"95% from" in kit.read("tables/overall-mean-mean.csv")
    cup.enter(cup.teams["Bunting"], (None, 0, None))  # in another subtask than the kit's
    assert organizer.get(downloads + "paper-kit.zip").status_code == 302


def test_the_report_names_the_corrected_golds_of_an_overall_board(cup):
    cup.fix_gold(text_of("fr", 1), subtask=cup.subtasks["fr"])
    client_of().get(cup.url("analysis/downloads/"))
    work_off()
    assert "By mean: 2 for Fr; 1 for the other subtasks." in cup.page("analysis/downloads/report.html")


def test_queries_do_not_grow_with_subtasks_teams_or_boards(cup):
    paths = [
        "leaderboard/",
        "leaderboard/?overall=points",
        "leaderboard/export.csv?overall=mean",
        "leaderboard/changes/",
    ]
    paths += ["analysis/overall/", "analysis/downloads/", "manage/subtasks/", "manage/exports/"]
    paths += ["manage/subtasks/overall/new/", "manage/phases/test/results/"]
    client = client_of(cup.organizer)

    def counts():
        found = {}
        for path in paths:
            client.get(cup.url(path))
            work_off()
            with CaptureQueriesContext(connection) as queries:
                assert client.get(cup.url(path)).status_code == 200
            found[path] = len(queries)
        return found

    few = counts()
    cup.enter(cup.team("Dunlin"), (2, 2, 2))
    for slug in ("nl", "sv"):
        cup.subtasks[slug] = cup.add_subtask(slug, text_of(slug))
        cup.submit(cup.teams["Avocet"], text_of(slug), subtask=cup.subtasks[slug])
        cup.mean.subtasks.add(cup.subtasks[slug])
        cup.add_overall(slug, subtasks=["de", slug])
    assert counts() == few
