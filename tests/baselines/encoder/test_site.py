"""`finetune` behind the site's button, with a tiny encoder in a Hugging Face cache of our own."""

import pytest

import nerscore
from nerboard.competitions.datasets import add_dataset
from nerboard.competitions.uploads import Incoming
from nerboard.jobs.attempts import run_job
from nerboard.training import work
from tests.baselines.corpora import made_up
from tests.platform.conftest import _database_and_storage  # noqa: F401
from tests.platform.world import World, client_of, work_off


@pytest.fixture
def world(save_encoder, tmp_path, monkeypatch, settings):
    repository, commit = tmp_path / "hub" / "models--tiny--bert", "0" * 40
    save_encoder(repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    settings.DATA = tmp_path
    world = World(gold=nerscore.write(made_up("conll", 20, 1)), scheme="conll")
    data = add_dataset(
        world.subtask, "train", Incoming("train.txt", nerscore.write(made_up("conll", 300))), None
    )
    data.leaks.update(waived=True)  # the made-up sentences share their frames
    add_dataset(world.subtask, "gazetteer", Incoming("names.txt", b"Wien"), None)
    return world


def test_it_shows_the_time_left_and_a_restart_does_not_train_again(world, monkeypatch, tmp_path):
    organizer, attempts, pages = client_of(world.organizer), [], []
    watch = work._watch_child

    class Restart:
        """Notes the page at each report. The first attempt's worker stops once the encoder is trained."""

        def is_set(self):
            baseline = world.task.baselines.get()
            if baseline.stage not in attempts[-1]:
                attempts[-1].append(baseline.stage)
                pages.append(organizer.get(world.url("manage/data/")).text)
            return len(attempts) == 1 and baseline.stage == "Saving"

    def watch_until_restart(folder, attempt):
        attempts.append([])
        attempt.lost = Restart()
        watch(folder, attempt)

    monkeypatch.setattr(work, "_watch_child", watch_until_restart)
    organizer.post(world.url("manage/baselines/train/"), {"recipe": "finetune", "encoder": "tiny/bert"})
    run_job(world.task.jobs.get(kind="baseline").pk)
    assert not world.task.runs.exists()
    assert any("min left" in page for page in pages)
    world.task.jobs.update(state="waiting")
    work_off()
    assert not any("min left" in stage for stage in attempts[1])
    (row,) = world.board().rows
    assert (row.team, world.task.runs.get().name) == ("Fine-tuned baseline", "tiny/bert")
    assert row.figure("conll") > 80
    assert "--recipe finetune --encoder tiny/bert --scheme conll" in world.task.baselines.get().command
    assert not list(tmp_path.glob("training/*"))
