import json
import random
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.files.storage import default_storage

import nerscore
from nerboard import storage
from nerboard.competitions.datasets import add_dataset
from nerboard.competitions.models import Gold
from nerboard.competitions.uploads import Incoming
from nerboard.demo.german import GERMAN
from nerboard.training import work
from nerboard.training.baselines import tag_again
from nerboard.training.models import Baseline
from tests.platform.world import World, body, client_of, decide, upload_gold, work_off

TEST, TRAIN, LATER = map(nerscore.write, GERMAN.splits([30, 60, 20], random.Random(1)))


def train(world, recipe="fast"):
    answer = client_of(world.organizer).post(
        world.url("manage/baselines/train/"), {"recipe": recipe}, follow=True
    )
    return answer.text


@pytest.fixture
def world():
    world = World(gold=TEST)
    add_dataset(world.subtask, "train", Incoming("train.tsv", TRAIN), world.organizer)
    return world


def test_one_click_puts_a_baseline_on_every_board_and_later_phases_get_it_too(world, monkeypatch):
    handed = []
    watch = work._watch_child

    def note_texts(folder, attempt):
        handed.extend(nerscore.Corpus.from_bytes(text.read_bytes()) for text in folder.glob("*.text"))
        watch(folder, attempt)

    monkeypatch.setattr(work, "_watch_child", note_texts)
    world.task.tracks.create(slug="open", name="Open")
    train(world)
    work_off()
    world.add_phase("Later", gold=None)
    decide(upload_gold(client_of(world.organizer), world.url("manage/phases/later/"), LATER))
    work_off()
    for which in [{"phase": "test"}, {"phase": "test", "track": "open"}, {"phase": "later"}]:
        (row,) = world.board(**which).rows
        assert (row.rank, row.role, row.team) == (None, "baseline", "CRF baseline (fast)")
        assert row.figure("strict") > 70
    assert world.task.runs.count() == 4
    assert [len(text.spans) for text in handed] == [0, 0, 0]
    assert "nerbaselines train ./train.tsv" in client_of(world.team("A").user).get(world.url("data/")).text


def test_without_training_data_there_is_a_message_and_no_job():
    world = World("bare")
    assert "needs training data" in train(world)
    assert not world.task.jobs.exists()


def test_no_baseline_is_trained_on_the_hidden_gold(world):
    world.task.datasets.all().delete()
    add_dataset(world.subtask, "train", Incoming("slip.tsv", TEST), world.organizer)
    assert "holds much of a hidden gold" in train(world)
    assert not world.task.baselines.exists()


def test_cancelling_ends_the_training_and_leaves_nothing(world, monkeypatch):
    watch = work._watch_child

    def cancel_then_watch(folder, attempt):
        client_of(world.organizer).post(world.url(f"manage/baselines/{attempt.subject}/cancel/"))
        watch(folder, attempt)

    monkeypatch.setattr(work, "_watch_child", cancel_then_watch)
    train(world)
    work_off()
    assert (world.task.baselines.get().state, world.task.runs.count()) == ("cancelled", 0)


def test_a_failed_training_says_why_and_leaves_no_run(world):
    train(world)
    world.task.datasets.all().delete()
    work_off()
    baseline = world.task.baselines.get()
    assert (baseline.state, baseline.model) == ("failed", "")
    assert "training data was removed" in baseline.error
    assert not world.task.runs.exists()
    assert not world.task.teams.exists()


def test_a_second_click_does_not_train_twice(world):
    train(world)
    assert "already being trained" in train(world)
    assert world.task.jobs.filter(kind="baseline").count() == 1


@pytest.fixture
def children(monkeypatch):
    """In place of a training, the first model finds nothing and the second everything. Lists the folders."""
    folders = []

    def train_and_tag(folder, attempt):
        folders.append(folder)
        model = Path(json.loads((folder / "job.json").read_text())["model_file"])
        if not model.exists():
            model.write_text("second" if Baseline.objects.count() > 1 else "first")
        gold = nerscore.read_gold(TEST)
        run = gold if model.read_text() == "second" else gold.without_labels()
        for text in folder.glob("*.text"):
            text.with_suffix(".run").write_bytes(nerscore.write(run))

    monkeypatch.setattr(work, "_watch_child", train_and_tag)
    return folders


def test_a_new_model_takes_the_place_of_the_old_even_if_that_waits_to_tag(
    world, children, django_capture_on_commit_callbacks
):
    train(world)
    work_off()
    old_model = world.task.baselines.get().model
    train(world)
    tag_again(world.task)  # as a corrected gold does while the new one is being trained
    with django_capture_on_commit_callbacks(execute=True):
        work_off()
    assert world.board().rows[0].figure("strict") == 100
    assert [(each.state, bool(each.model)) for each in world.task.baselines.all()] == [
        ("done", True),
        ("done", False),
    ]
    assert not default_storage.exists(old_model)


def test_a_text_that_changes_during_a_training_is_tagged_again(world, children, monkeypatch):
    submit = work._submit

    def change_then_submit(*arguments):
        Gold.objects.update(text_columns=[0])
        monkeypatch.setattr(work, "_submit", submit)
        submit(*arguments)

    monkeypatch.setattr(work, "_submit", change_then_submit)
    monkeypatch.setattr(Gold, "text", lambda gold: gold.corpus().without_labels())
    train(world)
    work_off()
    assert len(children) == 2


def test_the_command_on_the_data_page_gives_the_sites_run_at_home(world, tmp_path):
    train(world)
    work_off()
    (tmp_path / "train.tsv").write_bytes(TRAIN)
    (tmp_path / "text.tsv").write_bytes(
        body(client_of(world.team("A").user).get(world.url("data/text-test/")))
    )
    tag = "nerbaselines tag text.tsv --model baseline.model --output run.tsv"
    for command in (world.task.baselines.get().command, tag):
        subprocess.run([sys.executable, "-m", *shlex.split(command)], cwd=tmp_path, check=True)
    assert (tmp_path / "run.tsv").read_bytes() == storage.load(world.task.runs.get().file)


def test_the_baseline_gets_only_the_columns_that_teams_get():
    words = random.Random(1)

    def linked(count):
        kinds = [("LINK", "B-PER"), ("NIL", "O"), ("NIL", "O")]
        rows = [(f"w{words.randrange(10**6)}", *words.choice(kinds)) for _ in range(count)]
        return "".join("\t".join(row) + "\n" * (1 + (i % 8 == 7)) for i, row in enumerate(rows)).encode()

    world = World("linked", gold=linked(400), scheme="conll")
    add_dataset(world.subtask, "train", Incoming("train.tsv", linked(800)), world.organizer)
    train(world)
    work_off()
    assert world.board().rows[0].figure(world.subtask.ranking_metric) < 60
    client_of(world.organizer).post(world.url("manage/phases/test/test-file/"), {"column": ["0"]})
    work_off()
    train(world)
    work_off()
    assert world.board().rows[0].figure(world.subtask.ranking_metric) == 100
