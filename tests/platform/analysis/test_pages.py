import io
import re
import zipfile
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

import nerscore
from nerboard.analysis.models import Kit
from nerboard.competitions.models import Phase, Team
from nerscore.comparison.sections import USUAL_SECTIONS
from tests.platform.analysis.contest import GOLD, GOOD, MIDDLING, STRONG, WEAK, WORST
from tests.platform.world import World, body, client_of, work_off
from tests.texts import run_missing

PAGES = [f"{key}/" for key in (*USUAL_SECTIONS, "browser", "suspects", "downloads")]


def pages_of(world):
    client = client_of(world.organizer)
    client.get(world.url("analysis/"))
    work_off()
    responses = {path: client.get(world.url(f"analysis/{path}")) for path in PAGES}
    assert {response.status_code for response in responses.values()} == {200}
    return {path: response.content.decode() for path, response in responses.items()}


def test_a_task_without_phase_gold_or_runs_says_what_is_missing():
    world = World(gold=None)
    assert all('class="card empty"' in page for page in pages_of(world).values())
    assert "No scored runs yet" in pages_of(World("other"))["overlap/"]
    Phase.objects.filter(pk=world.phase_id).delete()
    assert b"No analysis yet" in client_of().get(world.url("analysis/")).content


def test_one_run_on_a_few_sentences_has_an_overlap_and_explains_the_rest(world):
    world.submit(world.team("Kestrel"), run_missing(2))
    pages = pages_of(world)
    assert pages["overlap/"].count("9/11") == 4  # in the plot and in the table, on each side of the diagonal
    assert "need at least 20" in pages["significance/"]
    assert "at least two ranked systems" in pages["combinations/"]
    assert "It takes two systems" in pages["suspects/"]


def test_flat_and_nested_runs_are_browsed_side_by_side_under_a_metric_that_both_have():
    world = World(gold="<P<pf Jan> <ps Novák>> bydlí v <gu Brně> .\n".encode(), scheme="cnec2")
    flat = world.submit(world.team("Flat"), "<P Jan Novák> bydlí v <I Brně> .\n".encode())
    assert "Nothing to show" not in pages_of(world)["errors/"]
    nested = world.submit(world.team("Nested"), "<P<pf Jan> <pf Novák>> bydlí v <gu Brně> .\n".encode())
    assert "Novák [pf]" in pages_of(world)["browser/"]
    page = client_of(world.organizer).get(world.url(f"analysis/browser/?run={nested.pk}&beside={flat.pk}"))
    assert "under CoNLL" in page.content.decode()
    assert re.findall(r"(\d+) errors?<", page.content.decode()) == ["0", "1"]
    world.set(detail=False)
    world.phase.references.create(subtask=world.subtask, name="A paper", headline={"conll": {"f1": 50}})
    assert "Left out: Flat. A flat run has supertypes only" in client_of().get(world.url("analysis/")).text


def test_baselines_and_references_are_shown_unranked(contest):
    Team.objects.filter(name="Kestrel").update(kind="baseline")
    contest.phase.references.create(
        subtask=contest.subtask, name="A paper", headline={"strict": {"f1": 99.5}}
    )
    rows = contest.analyse().table("results/metrics.csv")
    assert [row[:2] for row in rows[1:5]] == [
        ["", "A paper (reference)"],
        ["", "Kestrel (baseline)"],
        ["1", "Raven"],
        ["2", "Wren"],
    ]
    assert rows[5][:3] == ["", "Median", f"{contest.board().median('strict'):.2f}"]
    assert "the 2 ranked systems" in contest.text("combinations/")


def test_the_browser_filters_and_pages(contest):
    run = contest.runs["Wren"]
    kinds = {row[0]: row for row in contest.analyse().table("errors/error-kinds.csv")}
    spurious = int(kinds["Wren"][kinds["System"].index("Spurious")])
    pages = [contest.text(f"browser/?run={run.pk}&kind=spurious&page={n}", "organizer") for n in (1, 2)]
    listed = [
        kind
        for page in dict.fromkeys(p.partition("<ol")[2].partition("</ol>")[0] for p in pages)
        for kind in re.findall(r'class="kind">(.*?)<', page)
    ]
    assert listed == ["Spurious"] * spurious
    faults = re.findall(
        r'<li><span class="kind">.*?</li>', contest.text(f"browser/?run={run.pk}&class=ORG", "organizer")
    )
    assert faults
    assert all("[ORG" in fault for fault in faults)

    def browse(query):
        return contest.text(f"browser/?run={run.pk}&{query}", "organizer")

    found = browse("words=W21+w22").split('class="passage"')[1:]
    assert found
    assert all("<mark>w21</mark>" in passage for passage in found)
    assert "The text does not contain “<bdi>&lt;i&gt;</bdi>”" in browse("words=<i>")
    assert re.search("<small>Sentence (\\d+)", browse("start=31&kind=level"))[1] == "31"


def test_a_filter_that_cannot_be_met_says_so_and_lists_nothing(contest):
    complaints = {
        "kind=%00": "no errors of the kind",
        "class=<i>": "has the class “&lt;i&gt;”",
        "start=41": "There is no sentence 41. The text has 40.",
        f"words={'x' * 101}": "up to 100 characters",
    }
    for query, complaint in complaints.items():
        page = contest.text(f"browser/?{query}", "organizer")
        assert complaint in page
        assert not re.search('class="passage"|Every entity is right', page)
    for query in ("beside=99999999999999999999999", "page=-1", "beside=²"):
        assert 'class="passage"' in contest.text(f"browser/?{query}", "organizer")
    assert contest.analyse().get("suspects/?kind=%00&page=-1", "organizer").status_code == 200


def test_suspect_gold_links_to_its_sentence_and_comes_as_a_csv_for_excel(contest):
    contest.submit(contest.team("Wren's twin"), WEAK)
    page = contest.analyse().text("suspects/", "organizer")
    location, link = re.search(r'</span> (Sentence \d+),.*?<a href=".*?/(browser/.*?)"', page).groups()
    assert re.search(r"<small>(Sentence \d+)", contest.text(unescape(link), "organizer"))[1] == location
    assert contest.text("suspects/suspects.csv", "organizer").startswith("\ufeffSentence,")
    assert contest.text("results/metrics.tex").startswith("\\begin")


@pytest.mark.parametrize(
    "path", ["runs/", "results/metrics.exe", "results/none.csv", "runs/9999/", "?phase=x"]
)
def test_what_does_not_exist_is_not_found(contest, path):
    assert contest.get(path, "organizer").status_code == 404


def test_names_and_words_stay_text():
    gold = b"1\t<i>x\tB-PER\tO\n2\t<script>\tB-LOC\tO\n"
    world = World(gold=gold)
    for name in ("<script>a", "</script><i>x"):
        world.submit(world.team(name), gold.replace(b"B-LOC", b"O"), name="<script>")
    Team.objects.update(institution="<script>", methods=["<i>x"])
    pages = pages_of(world)
    assert not any(re.search("<script>|<i>x", page) for page in pages.values())
    assert all("&lt;script&gt;" in pages[path] for path in ("results/", "data/", "browser/", "suspects/"))


def test_queries_do_not_grow_with_the_teams(contest):
    def queries():
        contest.analyse()
        counts = []
        for path in PAGES:
            with CaptureQueriesContext(connection) as captured:
                contest.text(path, "organizer")
            counts.append(len(captured))
        return counts

    few = queries()
    for number in range(6):
        team = contest.team(f"Team {number}")
        for content in (GOOD, WORST):
            contest.submit(team, content)
    assert queries() == few


def test_the_report_waits_for_its_analysis_and_names_its_revision(contest):
    assert contest.get("downloads/report.html").status_code == 302
    contest.analyse().publish()
    response = contest.get("downloads/report.html")
    assert response["Content-Disposition"] == 'attachment; filename="task-test-main-revision-1-report.html"'
    report = body(response).decode().partition("</main>")[0]
    assert "Results of revision 1, published" in report
    assert f"{nerscore.score(GOLD, MIDDLING).metrics['strict'].f1:.2f}" in report
    assert "Confidential" not in report
    assert "Confidential" in contest.text("downloads/report.html?revision=live", "organizer")


def test_the_kit_is_made_by_a_job_for_organizers_and_never_served_stale(contest):
    contest.analyse()
    url = contest.url("analysis/downloads/")
    assert contest.clients["Kestrel"].post(url).status_code == 403
    for _ in range(2):
        contest.clients["organizer"].post(url)
    assert Kit.objects.get().content is None
    assert "Drawing the figures" in contest.text("downloads/", "organizer")
    work_off()
    assert contest.get("downloads/paper-kit.zip", "Kestrel").status_code == 403
    with zipfile.ZipFile(io.BytesIO(body(contest.get("downloads/paper-kit.zip", "organizer")))) as kit:
        assert (
            f"{nerscore.score(GOLD, STRONG).metrics['strict'].f1:.2f}"
            in kit.read("tables/metrics.tex").decode()
        )
    Team.objects.filter(name="Wren").update(institution="Elsby College")
    assert contest.get("downloads/paper-kit.zip", "organizer").status_code == 302
    assert "Make the paper kit" in contest.text("downloads/", "organizer")


def test_the_error_browser_never_shows_another_run_than_the_one_asked_for(contest):
    elsewhere = contest.submit(contest.teams["Wren"], WEAK, phase=contest.add_phase("Other", GOLD))
    there = contest.submit(contest.teams["Wren"], WEAK, track=contest.task.tracks.create(slug="x", name="X"))
    here = contest.runs["Raven"].pk
    for query in (f"run={elsewhere.pk}", f"run={elsewhere.pk}&beside={here}", "run=999", "run=x"):
        page = contest.get(f"browser/?phase=test&{query}", "organizer")
        assert "That run is not on this board" in page.text
        assert "sides" not in page.context
    page = contest.get(f"browser/?phase=test&run={here}&beside={elsewhere.pk}", "organizer")
    assert "The second run is not on this board" in page.text
    assert [side["id"] for side in page.context["sides"]] == [here]
    page = contest.get(f"browser/?phase=test&run={here}&beside={there.pk}", "organizer")
    assert [side["id"] for side in page.context["sides"]] == [here, there.pk]
    assert f'label="On the board, X track"><option value="{there.pk}" selected>' in page.text
    assert f'<option value="{elsewhere.pk}"' not in page.text
