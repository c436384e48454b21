"""A run that got a receipt is scored, exactly once, whatever dies and with no one stepping in."""

import gzip
import io
import random
import resource
import zipfile
from contextlib import contextmanager, suppress

import psutil
import pytest
import requests

import nerscore
from nerboard.demo.german import GERMAN
from tests.faults.conftest import RECOVERY_SECONDS
from tests.live.site import disk_full, paused, wait_until
from tests.texts import GOLD

only_with_servers = pytest.mark.parametrize("site", ["machines"], indirect=True)
only_embedded = pytest.mark.parametrize("site", ["embedded"], indirect=True)


@contextmanager
def caught_while_scoring(night):
    """Submit a run, whose worker starts the job and hangs in it."""
    trap = night.site.file("hang", b"")
    run = night.submit()
    wait_until(lambda: night.value("status", "runs_run", run) == "running")
    try:
        yield run
    finally:
        trap.unlink()


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_a_worker_is_killed_while_scoring(night):
    with caught_while_scoring(night):
        for worker in night.site.processes("worker", "score"):
            worker.kill()
    night.submit()
    night.assert_each_receipt_is_scored_once()


def test_a_worker_is_killed_while_training(night):
    site = night.site
    gold, train = map(nerscore.write, GERMAN.splits([30, 200], random.Random(1)))
    files = ["--gold", site.file("test.tsv", gold), "--train", site.file("train.tsv", train)]
    site.command("createtask", "trained", "--scheme", "germeval", *files)
    (child,) = wait_until(lambda: site.processes("nerboard.training.child"))
    with paused([child]):
        night.submit()
        night.assert_each_receipt_is_scored_once()  # scoring goes on meanwhile
        site.processes("worker", "train")[0].kill()
    wait_until(lambda: has_ended(child))
    wait_until(lambda: site.rows("trained"), RECOVERY_SECONDS)
    assert night.site.query("SELECT COUNT(*) FROM runs_run WHERE file_name LIKE 'baseline%'") == [(1,)]
    wait_until(lambda: not list(site.folder.rglob("scratch/*")))


@only_embedded
def test_clean_restarts_cost_a_training_nothing_and_leave_no_folder(night):
    site = night.site
    gold, train = map(nerscore.write, GERMAN.splits([30, 60], random.Random(2)))
    files = ["--gold", site.file("test.tsv", gold), "--train", site.file("train.tsv", train)]
    site.command("createtask", "restarted", "--scheme", "germeval", *files)
    (child,) = wait_until(lambda: site.processes("nerboard.training.child"))
    child.suspend()
    with caught_while_scoring(night):  # a job that cannot be interrupted
        site.stop()
        jobs = night.site.query("SELECT kind, state, failures FROM jobs_job WHERE attempts > 0 ORDER BY kind")
    assert jobs == [("baseline", "waiting", 0), ("score", "waiting", 0)]
    assert not list(site.folder.rglob("scratch/*"))
    site.start()
    wait_until(lambda: site.rows("restarted"), RECOVERY_SECONDS)
    night.assert_each_receipt_is_scored_once()


def test_the_web_process_is_killed_after_the_commit_and_before_the_publish(night):
    trap = night.site.file("die", b"")
    with pytest.raises(requests.ConnectionError):
        night.submit()
    trap.unlink()
    (run,) = night.site.get("/api/v1/tasks/night/runs", night.token).json()["runs"]
    night.receipts.append(run["id"])
    night.assert_each_receipt_is_scored_once()


def test_everything_is_killed_and_started_again(night):
    site = night.site
    with caught_while_scoring(night):
        night.submit()
        for process in [psutil.Process(site.process.pid), *site.processes()]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        site.process.wait()
    site.start()
    night.assert_each_receipt_is_scored_once()


def test_a_message_is_delivered_twice(night):
    with paused(night.site.processes("worker", "score")):
        night.submit()
        night.site.python("from nerboard.jobs.broker import send; send('score', 2)")
    night.submit()
    night.assert_each_receipt_is_scored_once()


@only_embedded
def test_the_storage_fills_up(night):
    site = night.site
    workers = site.processes("worker", "score")
    files = set((site.folder / "data" / "files").rglob("*"))
    with disk_full(site.processes("web")):
        answer = site.submit("night", night.token, GOLD)
        assert site.get("/healthz").json()["storage"] is False
    assert (answer.status_code, "id" in answer.json()) == (503, False)
    assert set((site.folder / "data" / "files").rglob("*")) == files

    with disk_full(workers):
        night.submit()
        wait_until(lambda: not list((site.folder / "data" / "broker").rglob("*.score.msg")))
    night.assert_each_receipt_is_scored_once()


@only_with_servers
def test_the_object_store_is_killed(night):
    site = night.site
    with caught_while_scoring(night) as run:
        site.store.stop()
    answer, health = site.submit("night", night.token, GOLD), site.get("/healthz")
    assert (answer.status_code, "id" in answer.json()) == (503, False)
    assert (health.status_code, health.json()["storage"], health.json()["database"]) == (503, False, True)
    assert site.get(f"/api/v1/runs/{run}/file", night.token).status_code == 503
    job = f"SELECT attempts, failures FROM jobs_job WHERE kind = 'score' AND subject = {run}"
    wait_until(lambda: night.site.query(job)[0][0] >= 2)
    assert night.site.query(job)[0][1] == 0
    site.store.start()
    wait_until(site.is_healthy)
    night.assert_each_receipt_is_scored_once()
    assert site.store.SECRET not in site.log


@only_with_servers
def test_files_are_private_repaired_and_deleted_in_the_store_and_in_no_folder(night):
    site, store = night.site, night.site.store
    site.command("createtask", "brief", "--scheme", "germeval", "--gold", site.file("gold.tsv", GOLD))
    ((task, upload, arrays),) = night.site.query(
        "SELECT task_id, file, arrays FROM competitions_gold JOIN competitions_phase phase "
        "ON phase.id = phase_id ORDER BY task_id DESC LIMIT 1"
    )
    assert requests.get(f"{store.endpoint}/private/site/{upload}").status_code == 403
    store.client.delete_object(Bucket="private", Key=f"site/{arrays}")
    assert site.submit("brief", site.new_team("brief", "A"), GOLD).json()["status"] == "scored"
    assert arrays in store.names()
    site.python(f"from nerboard.storage import discard_task; discard_task({task})")
    assert [name for name in store.names() if name.startswith(f"{task}/")] == []
    assert store.names()
    assert not list(site.folder.rglob("files"))


@only_with_servers
def test_redis_is_killed_with_jobs_queued_and_more_arrive_while_it_is_down(night):
    site = night.site
    with paused(site.processes("worker", "score")):
        for _ in range(3):
            night.submit()
        site.broker.stop()
    night.submit()
    health = site.get("/healthz")
    assert (health.status_code, health.json()["broker"], health.json()["database"]) == (503, False, True)
    site.broker.start()
    night.assert_each_receipt_is_scored_once()


@only_with_servers
def test_postgresql_restarts(night):
    site = night.site
    with paused(site.processes("worker", "score")):
        night.submit()
        site.database.stop()
    assert site.submit("night", night.token, GOLD).status_code == 503
    assert site.get("/healthz").json()["database"] is False
    site.database.start()
    night.submit()
    night.assert_each_receipt_is_scored_once()


def bombs():
    def zipped(name, content):
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(name, content)
        return file.getvalue()

    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    return {
        "3 MB unpacked": gzip.compress(b"\n" * 10_000_000) * 200,
        "3 MB unpacked ": zipped("run.tsv", b"\n" * 210_000_000),
        "outside": zipped("../../run.tsv", GOLD),
        "declar": f'<!DOCTYPE doc [<!ENTITY e0 "Tovi">{entities}]>\n<doc>&e9;</doc>'.encode(),
        "32": b"<gu " * 100_000 + b"Elsby" + b">" * 100_000,
    }


@only_embedded
def test_hostile_files_are_refused_by_a_worker_that_has_one_gigabyte(night):
    site = night.site
    site.command(
        "createtask", "nested", "--scheme", "cnec2", "--gold", site.file("gold.txt", b"<gu Elsby>\n")
    )
    token, workers = site.new_team("nested", "Hostile"), site.processes("worker", "score")
    for worker in workers:
        worker.rlimit(resource.RLIMIT_AS, (1 << 30, resource.RLIM_INFINITY))
    for cause, content in bombs().items():
        run = site.submit("nested", token, content).json()
        assert run["status"] == "rejected"
        assert cause.strip() in run["problems"][0]["message"]
    assert all(worker.is_running() for worker in workers)
