from django.core.management import call_command
from django.db import connection

from nerboard.competitions.access import Viewer
from nerboard.competitions.datasets import offered_datasets
from nerboard.competitions.models import Task
from nerboard.demo.loading import load_demo
from nerboard.results.boards import find_board
from nerboard.runs.models import Run
from tests.platform.world import client_of, work_off


def test_the_migrations_match_the_models():
    call_command("makemigrations", check=True, dry_run=True)


def test_the_demo_has_three_synthetic_tasks_whose_teams_err_in_their_own_ways():
    load_demo()
    load_demo()
    work_off()
    languages, *others = Task.objects.all()
    assert len(others) == 2
    assert set(Run.objects.values_list("status", flat=True)) == {"scored"}
    assert offered_datasets(languages).count() == 3
    board = client_of().get("/api/v1/tasks/demo-languages/leaderboard?overall=all").json()
    assert [(each["slug"], each["metric"]) for each in board["subtasks"]] == [
        (code, "macro") for code in ("en", "es", "nl")
    ]
    ranks = {row["team"]: row["rank"] for row in board["rows"] if row["role"] == "participant"}
    assert (ranks.pop("Clipped"), sorted(ranks.values())) == (None, [1, 2, 3, 4, 5, 6])
    assert [row["role"] for row in board["rows"] if len(row["subtasks"]) == 3].count("baseline") == 1
    for task in others:
        figures = {
            row.team: row.metrics[task.subtasks.get().ranking_metric] for row in find_board(Viewer(task)).rows
        }
        assert len(figures) == 9
        assert figures["Cautious"]["precision"] > figures["Cautious"]["recall"] + 10
        assert figures["Eager"]["recall"] > figures["Eager"]["precision"] + 10
        assert "Synthetic" in client_of().get(f"/tasks/{task.slug}/leaderboard/").text


def test_the_suite_runs_on_the_database_that_was_asked_for(request):
    assert connection.vendor == ("postgresql" if request.config.getoption("postgresql") else "sqlite")
