"""Who sees which analysis. tests/platform/leaks walks every page of a blind phase."""

import io
import json
import re
import zipfile

import pytest
from django.utils import timezone

from nerboard.competitions.datasets import add_dataset
from nerboard.competitions.models import Team
from nerboard.competitions.uploads import Incoming
from nerboard.runs.models import Run
from nerscore.comparison.sections import USUAL_SECTIONS
from tests.platform.analysis.contest import GOLD, GOOD, WORST, Contest
from tests.platform.world import body, work_off

DETAILED = {
    "significance": "intervals",
    "classes": "classes-strict",
    "overlap": "overlap",
    "combinations": "oracle",
    "errors": "error-kinds",
    "data": "dataset",
}
PASSAGE = 'class="passage"'


def seen(contest, who):
    """Which kinds of figure this viewer gets, by page and by file alike."""
    detail = [f'id="{key}"' in contest.text(f"{section}/", who) for section, key in DETAILED.items()]
    detail += [
        contest.get(f"{s}/{key}.{kind}", who).status_code == 200
        for s, key in DETAILED.items()
        for kind in ("csv", "tex")
    ]
    detail += [contest.get("downloads/report.html", who).status_code == 200]
    results, board = (
        contest.text("", who),
        contest.clients[who].get(contest.url("leaderboard/")).content.decode(),
    )
    detail += ["95% from" in results, ">Vote<" in results, "95% interval" in board]
    assert len(set(detail)) == 1, detail
    own_errors = b"Errors by kind" in contest.get(f"runs/{contest.runs['Kestrel'].pk}/", who).content
    kinds = {"headline": 'id="metrics"' in results, "detail": detail[0], "Kestrel's errors": own_errors}
    return {kind for kind, is_seen in kinds.items() if is_seen}


ALL = {"headline", "detail", "Kestrel's errors"}


@pytest.mark.parametrize(
    ("rules", "kestrel", "others"),
    [
        ({"detail": True}, ALL, ALL),
        ({"detail": False}, {"headline"}, {"headline"}),
        ({"visibility": "own", "detail": True}, {"Kestrel's errors"}, set()),
        ({"visibility": "blind", "detail": True}, set(), set()),
    ],
)
def test_visibility_and_detail_decide(rules, kestrel, others):
    contest = Contest(**rules).analyse()
    assert [seen(contest, who) for who in ("organizer", "Kestrel", "Raven", "visitor")] == [
        ALL,
        kestrel,
        others,
        others,
    ]
    contest.publish()
    assert seen(contest, "visitor") == ALL


def test_gold_labels_are_for_organizers_and_once_released_for_teams(contest):
    contest.submit(contest.teams["Kestrel"], WORST)
    contest.submit(contest.team("Wren's twin"), WORST)
    contest.analyse().publish()

    def sees_labels(who):
        pages = [PASSAGE in contest.text(path, who) for path in ("browser/", "suspects/")]
        assert len({*pages, contest.get("suspects/suspects.csv", who).status_code == 200}) == 1
        return pages[0]

    assert [sees_labels(who) for who in ("organizer", "Raven", "visitor")] == [True, False, False]
    contest.phase.golds.update(released_at=timezone.now())
    assert [sees_labels(who) for who in ("organizer", "Raven", "visitor")] == [True, True, False]
    contest.fix_gold(GOOD)
    assert contest.get("browser/?revision=live", "Raven").status_code == 404


def test_the_browser_shows_a_team_only_runs_that_it_may_see(contest):
    spare = contest.submit(contest.teams["Kestrel"], WORST, name="spare")
    contest.phase.golds.update(released_at=timezone.now())
    path = f"browser/?run={contest.runs['Raven'].pk}&beside={spare.pk}"
    assert [("spare" in contest.text(path, who)) for who in ("Kestrel", "organizer", "Raven")] == [
        True,
        True,
        False,
    ]
    assert contest.get(f"runs/{spare.pk}/", "Raven").status_code == 404
    other_track = contest.task.tracks.create(slug="x", name="X")
    there = contest.submit(contest.teams["Raven"], GOOD, track=other_track)
    withdrawn = contest.submit(contest.teams["Raven"], WORST, track=other_track)
    Run.objects.filter(pk=withdrawn.pk).update(withdrawn_at=timezone.now())
    contest.submit(contest.teams["Raven"], b"no run at all")
    counting = {there.pk, *(run.pk for run in contest.runs.values())}

    def offered(who):
        """The runs in the menu, which must be just those that open."""
        listed = set(map(int, re.findall(r'<option value="(\d+)"', contest.text("browser/", who))))
        runs = Run.objects.values_list("pk", flat=True)
        assert listed == {pk for pk in runs if PASSAGE in contest.text(f"browser/?run={pk}", who)}
        return listed

    assert offered("organizer") == {*counting, spare.pk, withdrawn.pk}
    assert offered("Raven") == {*counting, withdrawn.pk}
    contest.set(visibility="own")
    assert offered("Kestrel") == {contest.runs["Kestrel"].pk, spare.pk}
    assert "Raven" not in contest.text(path, "Kestrel")
    contest.set(visibility="blind")
    assert PASSAGE not in contest.text(path, "Kestrel")


def test_an_anonymous_board_stays_anonymous_also_in_an_organizers_report():
    contest = Contest(detail=True, anonymous=True)
    contest.submit(contest.teams["Raven"], WORST)
    Team.objects.filter(name="Raven").update(institution="Raven College", methods=["CRF"])
    contest.analyse().phase.golds.update(released_at=timezone.now())
    paths = [
        f"{key}/" for key in (*USUAL_SECTIONS, "browser", "suspects", f"runs/{contest.runs['Raven'].pk}")
    ]
    told = {who: "".join(contest.text(path, who) for path in paths) for who in ("Kestrel", "organizer")}
    assert all(secret in told["organizer"] for secret in ("Raven College", "Spread among"))
    for text in (told["Kestrel"], contest.text("downloads/report.html", "organizer").partition("</main>")[0]):
        assert not re.search("Raven|Wren|Spread among", text)
    assert "Kestrel" in told["Kestrel"]


def test_a_rival_learns_the_spread_of_a_teams_runs_but_not_each_figure(contest):
    for content in (GOOD, WORST):
        contest.submit(contest.teams["Kestrel"], content)

    def marks(who):
        spec = re.search(r'id="spread".*?application/json">(.*?)</script>', contest.text("", who))[1]
        return len(json.loads(spec)["data"][1]["x"])

    assert [marks(who) for who in ("organizer", "Kestrel", "Raven")] == [3, 3, 0]
    assert contest.table("results/spread.csv")[1][:2] == ["Kestrel", "3"]
    contest.set(detail=False)
    assert "Spread among" not in contest.text()


def test_training_data_that_repeats_hidden_gold_is_neither_counted_nor_used():
    contest = Contest(detail=False)
    add_dataset(contest.subtask, "train", Incoming("slip.tsv", GOLD), contest.organizer)
    assert contest.get("data/dataset.csv").status_code == 404
    assert "Seen and unseen" not in contest.analyse().text("errors/", "organizer")


@pytest.mark.parametrize(
    ("rules", "marked"),
    [
        ({"detail": True}, set()),
        ({"detail": True, "anonymous": True}, {"table", "kit"}),
        ({"visibility": "own"}, {"table", "kit", "report"}),
        ({"visibility": "blind"}, {"table", "kit", "report"}),
    ],
)
def test_an_organizers_file_says_in_its_name_if_the_board_is_hidden_or_anonymous(rules, marked):
    contest = Contest(**rules).analyse()
    contest.clients["organizer"].post(contest.url("analysis/downloads/"))
    work_off()
    paths = {
        "table": "results/metrics.csv",
        "report": "downloads/report.html",
        "kit": "downloads/paper-kit.zip",
        "gold": "suspects/suspects.csv",
    }
    files = {key: contest.get(path, "organizer") for key, path in paths.items()}
    assert {key for key in files if "CONFIDENTIAL" in files[key]["Content-Disposition"]} == {*marked, "gold"}
    with zipfile.ZipFile(io.BytesIO(body(files["kit"]))) as kit:
        assert (b"Confidential" in kit.read("results.tex")) == ("kit" in marked)
    assert "CONFIDENTIAL" not in contest.get(paths["table"]).get("Content-Disposition", "")
