"""A revision stores all that its pages and files show, and nothing later changes it."""

import io
import zipfile

import pytest
from django.core.cache import caches

from nerboard.accounts.administration import delete_account
from nerboard.analysis.models import Analysis
from nerboard.competitions.datasets import add_dataset, remove_dataset
from nerboard.competitions.models import Task, Team
from nerboard.competitions.models.data import corpora
from nerboard.competitions.uploads import Incoming
from nerboard.results import publication
from nerboard.runs.standing import disqualify
from tests.platform.analysis.contest import WORST
from tests.platform.world import body, work_off
from tests.texts import GOLD, OTHER_GOLD


def shown(contest):
    """Revision 1's tables, report and kit, computed afresh, and what a run's pages say."""
    Analysis.objects.all().delete()
    caches["drawings"].clear()
    corpora.clear()
    query, run, visitor = "?revision=1", contest.runs["Kestrel"].pk, contest.clients["visitor"]
    contest.analyse(query).clients["organizer"].post(contest.url(f"analysis/downloads/{query}"))
    work_off()
    with zipfile.ZipFile(
        io.BytesIO(body(contest.get(f"downloads/paper-kit.zip{query}", "organizer")))
    ) as kit:
        found = {name: kit.read(name).decode() for name in kit.namelist() if not name.endswith(".pdf")}
    run_page, errors_page = (
        visitor.get(contest.url(f"runs/{run}/{query}")),
        contest.get(f"runs/{run}/{query}"),
    )
    return found | {
        "report": contest.text(f"downloads/report.html{query}").partition("</main>")[0],
        "export": body(visitor.get(contest.url(f"leaderboard/export.tex{query}"))).decode(),
        "run": (run_page.context["report"].team, "Old College" in run_page.text),
        "errors": errors_page.context["exhibits"],
    }


def test_nothing_later_changes_what_a_revision_shows(contest):
    kestrel = contest.teams["Kestrel"]
    spare = contest.submit(kestrel, WORST)
    Team.objects.filter(pk=kestrel.pk).update(institution="Old College", methods=["CRF"])
    add_dataset(contest.subtask, "train", Incoming("old.tsv", OTHER_GOLD), contest.organizer)
    contest.publish()
    before = shown(contest)
    assert all(text in before["report"] for text in ("Spread among", "Old College", "Seen and unseen"))
    assert not publication.has_unpublished_changes(contest.phase)

    disqualify(spare, "Hand-made", contest.organizer)
    Team.objects.filter(pk=kestrel.pk).update(name="Falcon", institution="New College", methods=["SVM"])
    Task.objects.update(title="Renamed")
    contest.set(name="Renamed")
    contest.task.tracks.update(name="Renamed")
    remove_dataset(add_dataset(contest.subtask, "train", Incoming("new.tsv", GOLD), None), None)
    contest.task.organizers.add(contest.teams["Raven"].user)
    delete_account(contest.teams["Wren"].user)
    previewed = publication.fingerprint(publication.draft_revision(contest.phase))
    publication.revise(contest.phase, "Much has changed", previewed, contest.organizer)
    assert shown(contest) == before
    assert "Final results" not in str(before)
    assert "New College" in contest.analyse().text("data/")


def test_a_description_that_comes_after_publication_goes_into_the_next_revision(contest):
    contest.publish()
    contest.clients["Raven"].post(contest.url("team/system/"), {"institution": "Late College"})
    assert "Late College" not in contest.text("data/")
    organizer, url = contest.clients["organizer"], contest.url("manage/phases/test/results/")
    preview = organizer.get(url)
    assert "It also updates system descriptions" in preview.text
    organizer.post(url + "revise/", {"label": "Systems", **preview.context["revision_form"].initial})
    assert "Late College" in contest.text("data/")


@pytest.mark.parametrize("case", ["revision", "live board", "hidden task"])
def test_a_file_is_confidential_unless_a_visitor_sees_the_same_board(contest, case):
    contest.publish()
    Task.objects.update(published=case != "hidden task")
    query, organizer = "?revision=live" if case == "live board" else "", contest.clients["organizer"]
    contest.analyse(query)
    organizer.post(contest.url(f"analysis/downloads/{query}"))
    work_off()
    paths = ["results/metrics.csv", "downloads/report.html", "downloads/paper-kit.zip"]
    files = [contest.get(path + query, "organizer") for path in paths]
    files += [organizer.get(contest.url(f"leaderboard/export.csv{query}"))]
    files += [organizer.get(contest.api(f"/exports/results.json{query}"))]
    assert {"CONFIDENTIAL" in each["Content-Disposition"] for each in files} == {case != "revision"}


def test_an_analysis_file_is_confidential_while_visitors_see_no_detail(contest):
    contest.set(detail=False)
    contest.analyse()
    assert "CONFIDENTIAL" in contest.get("downloads/report.html", "organizer")["Content-Disposition"]
    export = contest.clients["organizer"].get(contest.url("leaderboard/export.csv"))
    assert "CONFIDENTIAL" not in export["Content-Disposition"]
