"""Release 0.1.0 looked some things up afresh that are stored now. The upgrade has to work them out."""

import json
import sqlite3
import zipfile
from contextlib import closing

from tests.live.site import Site
from tests.releases.record import DATA


def copy_row(table, where, changes):
    return f"""
    CREATE TEMP TABLE copied AS SELECT * FROM {table} WHERE {where} LIMIT 1;
    UPDATE copied SET {changes}; INSERT INTO {table} SELECT * FROM copied; DROP TABLE copied;
    """


def log(task, year, text):
    changes = f"id = NULL, created_at = '{year}-01-01', text = '{text}'"
    return copy_row("competitions_auditentry", f"task_id = {task}", changes)


# Task 1 is the German one, with two revisions; run 2 counts for its team 1. Task 2 has training data.
HISTORY = [
    *(copy_row("runs_run", "id = 2", f"id = {run}, disqualified_for = 'Late'") for run in (91, 92)),
    *(copy_row("runs_score", "run_id = 2 AND gold_id = 1", f"id = NULL, run_id = {run}") for run in (91, 92)),
    log(1, 2000, "Disqualified run 91 of team Full: Late"),
    log(1, 2200, "Disqualified run 92 of team Full: Late"),
    copy_row("results_revision", "number = 1", "id = 90, phase_id = 2, gold_id = 2, entries = '[]'"),
    log(2, 2200, "Changed as administrator: published"),
    "UPDATE competitions_task SET published = 0, synthetic = 1 WHERE id = 2;",
    """UPDATE competitions_task SET scheme_name = 'conll', classes = '["pf"]' WHERE id = 2;""",
    "UPDATE competitions_team SET institution = 'A college' WHERE id = 1;",
    "INSERT INTO competitions_task_organizers (task_id, user_id)"
    " SELECT task_id, user_id FROM competitions_membership WHERE team_id = 1;",
]
LOOK = """
import json
from nerboard.competitions.datasets import remove_dataset
from nerboard.results.contents import training_corpus
german = RevisionPart.objects.get(revision__phase=1, revision__number=1)
czech = RevisionPart.objects.get(revision=90)
remove_dataset(Dataset.objects.get(), None)
print(json.dumps({
    "spread": german.spreads["2"],
    "institution": german.descriptions["1"]["institution"],
    "names": german.names,
    "sentences": [czech.splits[0][1]["sentences"], len(training_corpus(*czech.training).sentences())],
    "metrics": [[metric.name for metric in each.scheme.metrics][-1] for each in (czech, czech.subtask)],
    "classes": czech.subtask.scheme.classes,
    "hidden": [task.slug for task in Task.objects.filter(hidden=True)],
    "demos": [demo.slug for demo in LoadedDemo.objects.all()],
    "unranked": [team.pk for team in Team.objects.filter(had_organizer=True)],
}))
"""


def test_revisions_hidden_tasks_and_organizers_teams_of_0_1_0_are_carried_over(tmp_path):
    with zipfile.ZipFile(DATA / "0.1.0" / "folder.zip") as archive:
        archive.extractall(tmp_path / "data")
    with closing(sqlite3.connect(tmp_path / "data" / "nerboard.sqlite3")) as database:
        database.executescript("".join(HISTORY))
    site = Site(tmp_path)
    site.command("prepare")
    assert json.loads(site.python(LOOK)) == {
        "spread": [100, 100],
        "institution": "A college",
        "names": {"task": "german", "phase": "Test", "tracks": {"1": "Main"}},
        "sentences": [12, 12],
        "metrics": ["accuracy", "macro"],
        "classes": ["pf"],
        "hidden": ["czech"],
        "demos": ["czech"],
        "unranked": [1],
    }
