from django.db import connection
from django.test.utils import CaptureQueriesContext

import nerscore
from nerboard.analysis import watch
from nerboard.competitions.datasets import add_dataset
from nerboard.competitions.uploads import Incoming
from tests.pages import pages_of
from tests.platform.world import DAY, World, client_of, work_off
from tests.texts import GOLD, OTHER_GOLD, run_missing

# A task with one subtask has no switch, overall board or table of subtasks to ask for.
EXTRA = 6
# Without a list, the classes have to be looked up in the data.
OPEN_CLASSES = nerscore.scheme_from_values({"entities": "two-level", "metrics": {"f1": {"match": "exact"}}})


def query_counts(subtask_count, team_count):
    """Of each page, in a live phase and after publication. Every team enters every subtask."""
    world = World(f"with-{subtask_count}", scheme=OPEN_CLASSES, detail=True, daily_quota=5)
    subtasks = [
        world.subtask,
        *(world.add_subtask(f"s{number}", scheme=OPEN_CLASSES) for number in range(1, subtask_count)),
    ]
    teams = [world.team(f"Team {number}") for number in range(team_count)]
    for subtask in subtasks[::2]:  # the others could borrow it
        add_dataset(subtask, "train", Incoming("train.tsv", OTHER_GOLD), None)
    for subtask in subtasks:
        runs = [
            world.submit(team, run_missing(number) if number else GOLD, subtask=subtask, score=False)
            for number, team in enumerate(teams)
        ]
    overall = world.task.overalls.create(slug="all", name="All") if subtask_count > 1 else None
    if overall:
        overall.subtasks.set(subtasks)
    clients = {
        "visitor": client_of(),
        "team": client_of(teams[1].user),
        "organizer": client_of(world.organizer),
    }
    pages = pages_of(world.task.slug, runs[1].pk, subtasks[-1].slug, overall and overall.slug)
    counts = {}
    for state in ("live", "published"):
        for _ in range(2):  # a first view may queue an analysis, and the next draws it
            work_off()
            for reader, path in pages:
                clients[reader].get(path)
        for reader, path in pages:
            with CaptureQueriesContext(connection) as queries:
                assert clients[reader].get(path).status_code == 200, (reader, path)
            name = path.replace(world.task.slug, "SLUG").replace(f"={subtasks[-1].slug}", "")
            counts[state, reader, name.replace(f"/{runs[1].pk}/", "/ID/")] = len(queries)
        if state == "live":
            world.publish()
    return counts


def test_no_page_takes_more_queries_with_more_subtasks_or_teams(monkeypatch):
    monkeypatch.setattr(watch, "QUIET", DAY)  # only the analyses that these pages ask for
    one, three, twenty = query_counts(1, 3), query_counts(3, 4), query_counts(20, 3)
    assert {page: (three[page], count) for page, count in twenty.items() if count != three[page]} == {}
    assert {page: (count, twenty[page]) for page, count in one.items() if twenty[page] > count + EXTRA} == {}
