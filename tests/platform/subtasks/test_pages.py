"""What pages do to stay readable with several subtasks."""

import re

from tests.platform.world import client_of
from tests.texts import GOLD, OTHER_GOLD


def test_many_subtasks_do_not_stand_before_a_teams_runs(languages):
    def are_runs_first():
        page = client_of(languages.kestrel.user).get(languages.url("history/")).text
        return page.index('id="runs"') < page.index('id="entered"')

    languages.submit(languages.kestrel, GOLD)
    assert not are_runs_first()
    for number in range(4):
        languages.add_subtask(f"more-{number}")
    assert are_runs_first()


def test_exports_are_folded_by_phase(languages):
    languages.add_phase("Later")
    page = client_of(languages.organizer).get(languages.url("manage/exports/")).text
    assert sorted(re.findall(r"<summary>(\w+) <small>(.+?)</small>", page)) == [
        ("Later", "1 gold"),
        ("Later", "1 leaderboard"),
        ("Test", "3 golds"),
        ("Test", "3 leaderboards"),
    ]


def test_a_runs_analysis_and_identical_runs_name_their_subtask(languages):
    for team in (languages.kestrel, languages.team("Copier")):
        run = languages.submit(team, OTHER_GOLD, subtask=languages.news)
    client = client_of(languages.organizer)
    assert "Test, News" in client.get(languages.url(f"analysis/runs/{run.pk}/")).text
    assert "<b>News:</b>" in client.get(languages.url("manage/")).text


def test_a_revisions_preview_folds_the_tables_of_many_subtasks(languages):
    def folded():
        page = client_of(languages.organizer).get(languages.url("manage/phases/test/results/")).text
        return re.findall(r"<summary>(Part\d)</summary>", page)

    parts = [languages.add_subtask(f"part{number}") for number in range(4)]
    languages.publish()
    for part in parts:
        assert folded() == []
        languages.phase.references.create(subtask=part, name="A paper", headline={"strict": {"f1": 70}})
    assert folded() == [part.name for part in parts]
