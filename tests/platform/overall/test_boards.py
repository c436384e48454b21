import csv
import io
import zipfile
from statistics import fmean

import pytest
from django.core.management import call_command

from nerboard.competitions.golds import add_gold
from nerboard.competitions.models import Team
from nerboard.competitions.teams import house_team
from nerboard.competitions.uploads import Incoming
from tests.platform.overall.cup import Cup, text_of
from tests.platform.world import body, client_of, new_user, work_off
from tests.texts import f1_missing


def mean(*misses):
    return pytest.approx(fmean(map(f1_missing, misses)))


def test_by_mean_a_team_that_lacks_a_subtask_has_no_rank(cup):
    assert cup.rows("mean") == [
        (1, "Bunting", mean(1, 2, 3)),
        (2, "Avocet", mean(1, 1, 4)),
        (None, "Curlew", None),
    ]
    assert list(cup.answer("mean")["rows"][2]["subtasks"]) == ["de", "fr"]
    assert "2 of 3" in cup.page("leaderboard/?overall=mean")


def test_by_points_ties_earn_the_same_and_only_participants_earn(cup):
    # de: 50 to Curlew, 40 to both others. fr: 50 to Curlew, 40 to Avocet. it: 50 to Bunting, 40 to Avocet.
    ranked = [(1, "Avocet", 120), (2, "Curlew", 100), (3, "Bunting", 90)]
    assert cup.rows("points") == ranked
    hosts = cup.team("Hosts")
    Team.objects.filter(pk=hosts.pk).update(had_organizer=True)
    cup.enter(hosts, (0, 0, 0))
    cup.enter(house_team(cup.task, Team.Kind.BASELINE, "CRF"), (0, 0, 0), user=cup.organizer)
    for subtask in cup.subtasks.values():
        cup.phase.references.create(subtask=subtask, name="A paper", headline={"strict": {"f1": 99}})
    others = ["A paper", "Hosts", "CRF"]
    assert cup.rows("points") == [*ranked, *((None, name, None) for name in others)]
    assert cup.rows("mean")[:4] == [
        (None, "Hosts", 100),
        (None, "CRF", 100),
        (None, "A paper", 99),
        (1, "Bunting", mean(1, 2, 3)),
    ]


def test_each_track_and_phase_has_its_own_board_over_the_subtasks_that_it_uses(cup):
    cup.enter(cup.teams["Curlew"], (5, 5, 5), track=cup.task.tracks.create(slug="open", name="Open"))
    assert cup.rows("mean", track="open") == [(1, "Curlew", mean(5))]
    later = cup.add_phase("Later", text_of("de"))
    add_gold(later.evaluation_of(cup.subtasks["fr"].pk), Incoming("fr.tsv", text_of("fr")), cup.organizer)
    cup.enter(cup.teams["Curlew"], (1, 3, None), phase=cup.task.phases.get(pk=later.pk))
    assert cup.rows("mean", phase="later") == [(1, "Curlew", mean(1, 3))]
    assert "This phase does not use It." in cup.page("leaderboard/?phase=later")
    cup.add_overall("south", subtasks=["it"])
    assert "is not part of this phase" in cup.page("leaderboard/?phase=later&overall=south")
    assert cup.answer("south")["phase"] == "test"


def test_the_page_opens_on_the_first_overall_board_and_the_api_on_the_first_subtask(cup):
    assert "Test, By mean" in cup.page("leaderboard/")
    for query in ("?subtask=de", "?metric=loose"):
        assert "Test, De" in cup.page(f"leaderboard/{query}")
    assert cup.answer("")["subtask"] == "de"
    assert cup.answer("nope") == {"detail": "No such overall board. The task has: mean, points."}
    assert "no choice of subtask" in cup.answer("mean", subtask="de")["detail"]


def test_a_team_that_sees_only_its_own_scores_learns_no_rank_and_no_points():
    cup = Cup(visibility="own")
    user = cup.teams["Avocet"].user
    assert cup.rows("mean", user) == [(None, "Avocet", mean(1, 1, 4))]
    assert cup.rows("points", user) == [(None, "Avocet", None)]
    assert {each["points"] for each in cup.answer("points", user)["rows"][0]["subtasks"].values()} == {None}
    assert "pts" not in cup.page("leaderboard/?overall=points", user)
    assert "120" not in cup.page("leaderboard/export.csv?overall=points", user)
    assert "Avocet" not in cup.page("analysis/overall/", user)
    assert cup.rows("points") == []


def test_a_blind_phase_on_one_subtasks_text_hides_the_overall_board(cup):
    blind = cup.add_phase("Blind", None, visibility="blind")
    add_gold(blind.evaluation_of(cup.subtasks["it"].pk), Incoming("it.tsv", text_of("it")), cup.organizer)
    user = cup.teams["Avocet"].user
    assert cup.rows("mean", user, phase="test") == cup.rows("points", phase="test") == []
    assert client_of(user).get(cup.url("leaderboard/export.csv?phase=test&overall=mean")).status_code == 403
    export = client_of(cup.organizer).get(cup.url("leaderboard/export.csv?phase=test&overall=mean"))
    assert "-CONFIDENTIAL.csv" in export["Content-Disposition"]


def test_an_anonymous_board_uses_the_aliases_of_the_subtasks_boards():
    cup = Cup(anonymous=True)
    aliases = {row["team"] for row in cup.answer("", subtask="de")["rows"]}
    assert {team for _, team, _ in cup.rows("mean")} == aliases
    assert not aliases & set(cup.teams)
    assert {team for _, team, _ in cup.rows("points", cup.teams["Avocet"].user)} - aliases == {"Avocet"}


def test_a_board_says_so_everywhere_while_a_subtask_is_rescored(cup):
    before = cup.rows("mean")
    cup.fix_gold(text_of("it", 4), rescore=False, subtask=cup.subtasks["it"])
    assert cup.rows("mean") == before
    assert cup.answer("mean")["rescoring"] == ["it"]
    places = ["leaderboard/?", "leaderboard/export.csv?", "leaderboard/export.tex?", "analysis/overall/?"]
    for path in places:
        assert "provisional: the runs of It are being rescored" in cup.page(f"{path}overall=mean")
    work_off()
    assert cup.rows("mean")[0] == (1, "Avocet", mean(1, 1, 0))
    assert not any("provisional" in cup.page(f"{path}overall=mean") for path in places)


def test_exports_have_the_rows_of_the_board(cup, capfdbinary):
    Team.objects.filter(name="Avocet").update(name="=A_1<b>")
    text = cup.page("leaderboard/export.csv?overall=points")
    first = next(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))
    assert [first[key] for key in ("rank", "value", "fr_strict", "fr_points")] == ["1", "120", "94.74", "40"]
    assert not first["team"].startswith("=")
    assert r"=A\_1" in cup.page("leaderboard/export.tex?overall=points")
    assert "=A_1&lt;b&gt;" in cup.page("leaderboard/?overall=points")
    export = client_of().get(cup.api("/exports/results.json?overall=points"))
    assert "task-overall-points-test-main-live.json" in export["Content-Disposition"]
    call_command("exportresults", "task", overall="points", format="json")
    assert capfdbinary.readouterr().out == body(export)
    admin = client_of(new_user("root", is_staff=True, is_superuser=True))
    packed = admin.post(
        "/admin/competitions/task/", {"action": "export_xlsx", "_selected_action": cup.task.pk}
    )
    assert "task-overall-mean-test-main-live.xlsx" in zipfile.ZipFile(io.BytesIO(body(packed))).namelist()
    assert "By points (overall)" in cup.page("manage/exports/", cup.organizer)
