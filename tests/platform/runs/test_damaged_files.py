import csv
import io
import zipfile
from pathlib import Path

import pytest
from django.core.files.storage import default_storage

import nerscore
from nerboard import storage
from nerboard.competitions.creation import delete_task
from nerboard.competitions.datasets import add_dataset
from nerboard.competitions.golds import release_gold
from nerboard.competitions.models.data import corpora
from nerboard.competitions.uploads import Incoming
from nerboard.jobs.attempts import MAX_FAILURES, run_job
from nerboard.jobs.models import Job
from nerboard.results.exports.archive import archive_pieces
from nerboard.results.publication import count_failed_runs
from nerboard.runs.rescoring import switch_rescored_boards
from tests.platform.world import World, client_of, work_off
from tests.texts import GOLD, OTHER_GOLD, f1_missing, run_missing


def cut_short(name):
    file = Path(default_storage.path(name))
    file.write_bytes(file.read_bytes()[:-30])
    corpora.clear()


def lose(name):
    default_storage.delete(name)
    corpora.clear()


def fail_for_good(kind):
    for _ in range(MAX_FAILURES):
        Job.objects.filter(kind=kind).update(due_at="2000-01-01T00:00Z")
        run_job(Job.objects.get(kind=kind).pk)


def test_a_run_that_is_cut_short_is_not_rescored(monkeypatch):
    world = World(gold=b"<pf Tovi> jede\ndo <gu Brna>\n", scheme="cnec2")
    run = world.submit(world.team("A"), b"1\tpf\tTovi\n5\tgu\tBrna\n")
    assert run.scores.get().headline
    Path(default_storage.path(run.file)).write_bytes(b"1\tpf\tTovi\n")
    monkeypatch.setattr(nerscore, "SCORER_VERSION", "next")
    switch_rescored_boards()
    fail_for_good("rescore")
    work_off()
    assert (world.ranking(), count_failed_runs(world.phase)) == ([], 1)


def test_a_new_run_that_the_storage_damages_fails_and_is_not_rejected(world):
    run = world.submit(world.team("A"), GOLD, score=False)
    cut_short(run.file)
    fail_for_good("score")
    run.refresh_from_db()
    assert run.status == "failed"


def test_no_damaged_upload_is_served(world):
    run = world.submit(world.team("A"), GOLD)
    dataset = add_dataset(world.subtask, "train", Incoming("train.tsv", OTHER_GOLD), world.organizer)
    release_gold(world.evaluation, world.organizer)
    for upload in (run, dataset, world.evaluation.gold):
        cut_short(upload.file)
    client = client_of(world.organizer)
    client.raise_request_exception = False
    paths = [f"data/file-{dataset.pk}/", "data/gold-test/", f"manage/data/{dataset.pk}/"]
    for url in [*map(world.url, paths), f"/api/v1/runs/{run.pk}/file"]:
        assert client.get(url).status_code >= 500, url


@pytest.mark.parametrize("damage", [cut_short, lose])
def test_damaged_arrays_are_rebuilt_from_the_uploads(world, damage):
    score = world.submit(world.team("A"), run_missing(4)).scores.get()
    dataset = add_dataset(world.subtask, "train", Incoming("train.tsv", OTHER_GOLD), world.organizer)
    for each in (score, dataset, world.evaluation.gold):
        damage(each.arrays)
    assert dataset.corpus().sentence_count == 2
    world.fix_gold(GOLD)
    assert world.board().rows[0].figure("strict") == pytest.approx(f1_missing(4))


def test_arrays_are_not_rebuilt_as_something_else(world, monkeypatch):
    score = world.submit(world.team("A"), run_missing(4)).scores.get()
    lose(score.arrays)
    read_run = nerscore.read_run
    monkeypatch.setattr(nerscore, "read_run", lambda _, text, **how: read_run(GOLD, text, **how))
    with pytest.raises(storage.DamagedFile):
        score.corpus()


@pytest.mark.parametrize("damage", [cut_short, lose])
def test_the_archive_names_a_damaged_run_and_holds_the_others(world, damage):
    damaged, _ = (world.submit(world.team(name), GOLD) for name in "AB")
    damage(damaged.file)
    archive = zipfile.ZipFile(io.BytesIO(b"".join(archive_pieces(world.task))))
    first, second = csv.DictReader(io.StringIO(archive.read("manifest.csv").decode("utf-8-sig")))
    assert (first["path"], archive.read(second["path"])) == ("", GOLD)
    assert set(archive.namelist()) == {"manifest.csv", second["path"], f"DAMAGED/run-{damaged.pk}.txt"}


def test_a_worker_leaves_no_file_of_a_task_that_is_deleted_under_it(world, monkeypatch):
    world.submit(world.team("A"), GOLD, score=False)
    folder, store = Path(default_storage.path(str(world.task.pk))), storage.store

    def delete_then_store(task_id, content):
        delete_task(world.task)
        storage.discard_task(task_id)
        return store(task_id, content)

    monkeypatch.setattr(storage, "store", delete_then_store)
    work_off()
    assert list(folder.iterdir()) == []
