"""Organizers' changes to overall boards, before and after publication."""

import re

import pytest

from nerboard.competitions.models import Overall, Team
from nerboard.results.publication import draft_revision, fingerprint, has_unpublished_changes, revise
from tests.platform.overall.cup import text_of
from tests.platform.world import client_of, work_off


def save(cup, path, subtasks=("de", "fr"), **fields):
    ticked = [cup.subtasks[slug].pk for slug in subtasks]
    fields = {"name": "North", "method": "mean", "points": "", "subtasks": ticked, **fields}
    return client_of(cup.organizer).post(cup.url(f"manage/subtasks/overall/{path}/"), fields)


def publish_revision(cup):
    revise(cup.phase, "A reason", fingerprint(draft_revision(cup.phase)), cup.organizer)


def test_an_organizer_adds_edits_and_deletes_a_board(cup):
    assert save(cup, "new", method="points", points="3; 1.5 1").status_code == 302
    assert "has that name" in save(cup, "new").text
    assert cup.rows("north") == [(1, "Curlew", 6), (2, "Avocet", 3), (3, "Bunting", 2.5)]
    assert "points (3, 1.5, 1) over De; Fr" in cup.page("manage/subtasks/", cup.organizer)
    pk = Overall.objects.get(slug="north").pk
    save(cup, pk, name="Far north", points="3, 1.5, 1")
    assert cup.rows("north")[0] == (1, "Curlew", 100)
    assert "Changed overall board Far north: by the mean over de, fr" in cup.page(
        "manage/log/", cup.organizer
    )
    assert [save(cup, f"{pk}/delete").status_code for _ in range(2)] == [302, 404]


def test_a_form_with_a_mistake_or_from_an_old_tab_saves_nothing(cup, subtests):
    for points in ("", "ten", "10, 20", "0", "nan", "5, -1", "12,5 10"):
        with subtests.test(points):
            assert "errorlist" in save(cup, "new", method="points", points=points).text
    assert "at least two" in save(cup, "new", subtasks=["de"]).text
    assert "that short name" in save(cup, "new", slug="MEAN").text
    assert Overall.objects.count() == 2
    form = cup.page(f"manage/subtasks/overall/{cup.mean.pk}/", cup.organizer)
    seen = re.search(r'name="seen" value="(.*?)"', form)[1]
    assert save(cup, cup.mean.pk, seen=seen, method="points", points="2, 1").status_code == 302
    assert "Someone else saved" in save(cup, cup.mean.pk, cup.subtasks, seen=seen).text
    assert Overall.objects.get(pk=cup.mean.pk).points == [2, 1]


def test_nothing_later_changes_a_published_board(cup):
    cup.publish()
    assert not has_unpublished_changes(cup.phase)

    def published():
        files = [
            cup.page(f"leaderboard/export.{each}?overall={slug}")
            for each in ("json", "csv", "tex")
            for slug in ("mean", "points")
        ]
        return [*files, re.search(r"<table.*</table>", cup.page("leaderboard/"), re.DOTALL)[0]]

    published()
    work_off()  # the intervals
    before = published()
    save(cup, cup.mean.pk, method="points", points="1")
    save(cup, f"{cup.points.pk}/delete")
    save(cup, "new", name="Late")
    Team.objects.filter(name="Avocet").update(name="Renamed")
    cup.task.subtasks.update(name="Other", ranking_metric="loose")
    cup.fix_gold(text_of("de", 1))
    assert published() == before
    assert "is not part of revision 1" in cup.page("leaderboard/?overall=late")
    assert "Late" not in cup.page("leaderboard/")
    assert client_of().get(cup.url("leaderboard/?overall=late&revision=live")).status_code == 404


@pytest.mark.parametrize("path", ["new", "{}", "{}/delete"])
def test_each_change_of_a_board_is_an_unpublished_change(cup, path):
    cup.publish()
    save(cup, path.format(cup.mean.pk))
    assert has_unpublished_changes(cup.phase)
    said = {"new": "North is new", "{}": "now ranks by the mean over De, Fr.", "{}/delete": "no longer has"}[
        path
    ]
    assert said in cup.page("manage/phases/test/results/", cup.organizer)
    publish_revision(cup)
    assert not has_unpublished_changes(cup.phase)
    changes = cup.page(f"leaderboard/changes/?overall={'north' if path == 'new' else 'mean'}")
    assert said in changes
    assert ("dropped out" if "delete" in path else ">new<") in changes
    assert cup.rows("mean", revision="1")[0][:2] == (1, "Bunting")


def test_changes_show_who_moved_after_a_gold_fix(cup):
    cup.publish()
    cup.fix_gold(text_of("it", 4), subtask=cup.subtasks["it"])
    assert "By mean (overall)" in cup.page("manage/phases/test/results/", cup.organizer)
    publish_revision(cup)
    assert "Changes since revision 1" in cup.page("leaderboard/")
    assert re.search(r"Avocet</th>\s*<td[^>]*><span[^>]*>▲ 1", cup.page("leaderboard/changes/?overall=mean"))
