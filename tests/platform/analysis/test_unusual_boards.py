"""Boards at the edges: every page, table file, report and job must cope with them."""

import html
import re

import pytest

import nerscore
from nerboard.competitions.models import Subtask, Team
from nerboard.jobs.models import Job
from nerscore.comparison.sections import USUAL_SECTIONS
from nerscore.metrics.views import flat_view
from tests.comparison.made_up import contestants
from tests.platform.analysis.contest import GOLD, MIDDLING, STRONG
from tests.platform.world import World, body, client_of, work_off

EMPTY = nerscore.write(nerscore.read_gold(GOLD).with_spans([]))
_czech, _nested = contestants("cnec2", [0.9, 0.5])
CZECH, NESTED = nerscore.write(_czech), nerscore.write(_nested[0])
FLAT = [nerscore.write(_czech.with_spans(flat_view(run))) for run in _nested]
BOARDS = {
    "only a reference": ("germeval", "strict", []),
    "no entities": ("germeval", "strict", [EMPTY, EMPTY]),
    "identical runs": ("germeval", "inner", [STRONG, STRONG]),
    "perfect runs": ("germeval", "loose", [GOLD, GOLD]),
    "accuracy": ("germeval", "accuracy", [STRONG, MIDDLING]),
    "only flat runs": ("cnec2", "structured", FLAT),
    "flat beside nested": ("cnec2", "structured-span", [*FLAT, NESTED]),
    "flat ranked with nested": ("cnec2", "lenient", [*FLAT, NESTED]),
}


@pytest.mark.parametrize("name", BOARDS)
def test_every_page_and_file_is_served(name):
    scheme, metric, files = BOARDS[name]
    world = World(gold=GOLD if scheme == "germeval" else CZECH, scheme=scheme, detail=True)
    Subtask.objects.update(ranking_metric=metric)
    world.phase.references.create(subtask=world.subtask, name="A paper", headline={metric: {"f1": 50}})
    runs = [world.submit(world.team(f"Team {i}"), content) for i, content in enumerate(files)]
    assert all(run.is_standing for run in runs)
    client = client_of(world.organizer)
    client.get(world.url("analysis/"))
    work_off()
    client.post(world.url("analysis/downloads/"))
    work_off()
    assert not Job.objects.exists()
    paths = [*USUAL_SECTIONS, "browser", "suspects", "downloads", *(f"runs/{run.pk}" for run in runs)]
    pages = [client.get(world.url(f"analysis/{path}/")) for path in paths]
    assert {page.status_code for page in pages} == {200}
    text = "".join(page.content.decode() for page in pages)
    assert "X-Progress" not in text
    links = set(re.findall(r'href="([^"]+\.(?:tex|html|zip)\?[^"]+)"', text))
    assert {client.get(html.unescape(link)).status_code for link in links} == {200}
    assert any("paper-kit.zip" in link for link in links) == bool(runs)


def test_figures_stay_with_their_team_through_renames_and_another_ranking_metric(contest):
    def intervals(query=""):
        return {row[1]: row[2:5] for row in contest.table(f"significance/intervals.csv{query}", "organizer")}

    before = contest.analyse() and intervals()
    assert "Raven" in contest.text("significance/")
    Team.objects.filter(name="Raven").update(name="Rook")
    assert "Raven" not in contest.text("significance/")
    assert intervals()["Rook"] == before["Raven"]
    contest.publish()
    contest.text("significance/")
    Subtask.objects.update(ranking_metric="inner")
    contest.analyse("?revision=live")
    offline = nerscore.compare(GOLD, {"Rook": MIDDLING}, metric="inner")
    expected = [offline.systems[0].figure("inner"), *offline.interval(offline.systems[0], "inner")]
    assert intervals("?revision=live")["Rook"] == [f"{value:.2f}" for value in expected]
    assert intervals()["Rook"] == before["Raven"]


def test_two_tasks_with_the_same_rows_do_not_share_a_drawing():
    for slug in ("first", "second"):
        world = World(slug, gold=None)
        world.set(stamp="")
        world.phase.references.create(subtask=world.subtask, name="A paper", headline={"strict": {"f1": 50}})
        page = body(client_of().get(world.url("analysis/"))).decode()
        assert world.url("analysis/results/metrics.csv") in page
