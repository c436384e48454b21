"""Deleting a task, or one of its phases, while a worker is storing a score on PostgreSQL."""

import pytest

from tests.live.servers import PostgreSQL
from tests.live.site import Site
from tests.texts import GOLD

# The worker stops just before or after it locks the phase, until the deletion has to wait for it.
DELETE_WHILE_SCORING = """
import threading, time
from django.db import connection
from django.test import Client
from nerboard.competitions.teams import house_team
from nerboard.competitions.uploads import Incoming
from nerboard.jobs.attempts import run_job
from nerboard.runs.submission import accept_run

task = Task.objects.get(slug=SLUG)
team, run = house_team(task, "trial", "Trials"), Incoming("run.tsv", open("gold.tsv", "rb").read())
accept_run(run, team, task.subtasks.get().evaluations.get(), task.tracks.get(), by_organizers=True)
is_storing = threading.Event()

def pause(execute, statement, *arguments):
    if statement.startswith(PAUSE_BEFORE) and not is_storing.is_set():
        is_storing.set()
        while not connection.connection.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone():
            time.sleep(0.01)
    return execute(statement, *arguments)

def work():
    with connection.execute_wrapper(pause):
        run_job(task.jobs.get(kind="score").pk)

client = Client(raise_request_exception=False, headers={"Host": "localhost"})
client.force_login(User.objects.create_superuser(SLUG))
worker = threading.Thread(target=work, daemon=True)
worker.start()
assert is_storing.wait(30)
status = client.post(PATH.format(task=task), {"post": "yes"}).status_code
worker.join(30)
print(status, Phase.objects.filter(task=task.pk).count(), Score.objects.count())
"""
TASK, PHASE = "/admin/competitions/task/{task.pk}/delete/", "/tasks/{task.slug}/manage/phases/test/delete/"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with PostgreSQL() as database:
        site = Site(tmp_path_factory.mktemp("site"), DATABASE_URL=database.url)
        site.command("prepare")
        yield site


@pytest.mark.parametrize(
    ("slug", "path", "pause_before"),
    [
        ("task-late", TASK, 'UPDATE "runs_run" SET "status" = %s, '),
        ("task-early", TASK, 'UPDATE "competitions_phase"'),
        ("phase", PHASE, 'UPDATE "competitions_phase"'),
    ],
    ids=["task, score written", "task, phase not yet locked", "phase"],
)
def test_deleting_waits_for_the_worker_and_neither_fails(site, slug, path, pause_before):
    site.command("createtask", slug, "--scheme", "germeval", "--gold", site.file("gold.tsv", GOLD))
    code = f"SLUG, PATH, PAUSE_BEFORE = {(slug, path, pause_before)!r}" + DELETE_WHILE_SCORING
    done = site.call("shell", "--verbosity", "0", "--command", code)
    assert done.stdout.split() == ["302", "0", "0"], done.stderr
    assert "Traceback" not in done.stderr
