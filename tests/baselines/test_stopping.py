"""Training reports its progress, and leaves nothing behind however it ends."""

import os
import signal
import subprocess
import sys
import tempfile
import time

import pytest

import nerbaselines
import nerscore
from nerbaselines import BaselineError
from nerbaselines.crf import crfsuite
from tests.baselines.corpora import made_up


class CancelledError(Exception):
    pass


@pytest.fixture
def scratch(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def crfsuite_runs_in(folder):
    return f"child.py {folder}" in subprocess.check_output(
        ["ps", "-Awwo", "args"], text=True, errors="replace"
    )


def test_progress_rises_from_0_to_1_through_the_stages(path, scratch):
    reports = []
    corpus = made_up("germeval")
    nerbaselines.train(corpus, path, dev=corpus, language="none", progress=lambda *each: reports.append(each))
    shares, stages = zip(*reports, strict=True)
    assert list(shares) == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert list(dict.fromkeys(stages)) == [
        "Preparing", "Making features", "Training the CRF", "Training the inner CRF", "Tuning", "Saving",
    ]  # fmt: skip
    assert stages.count("Training the CRF") > 10
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(("stage", "call"), [("Making features", 1), ("Training the CRF", 4), ("Saving", 1)])
def test_an_exception_from_progress_stops_training_and_keeps_the_old_model(path, scratch, stage, call):
    path.write_bytes(b"old")
    stages = []

    def progress(share, current):
        stages.append(current)
        if stages.count(stage) == call:
            raise CancelledError

    with pytest.raises(CancelledError):
        nerbaselines.train(made_up("conll"), path, language="none", progress=progress)
    assert stages.count(stage) == call
    assert path.read_bytes() == b"old"
    assert list(path.parent.iterdir()) == [path]
    assert not list(scratch.iterdir())


def test_a_crash_of_crfsuite_is_a_clear_error(path, scratch, monkeypatch, tmp_path_factory):
    child = tmp_path_factory.mktemp("child") / "child.py"
    child.write_text("raise MemoryError('no room')")
    monkeypatch.setattr(crfsuite, "CHILD", child)
    with pytest.raises(BaselineError, match=r"CRFsuite stopped \(MemoryError: no room\)"):
        nerbaselines.train(made_up("conll"), path, language="none")
    assert not [*path.parent.iterdir(), *scratch.iterdir()]


def test_a_missing_temporary_folder_is_a_clear_error(path, scratch):
    scratch.rmdir()
    with pytest.raises(BaselineError, match="temporary files"):
        nerbaselines.train(made_up("conll"), path, language="none")


@pytest.mark.parametrize(("how", "status"), [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGTERM, 130)])
def test_ending_the_command_ends_crfsuite_and_removes_its_files(tmp_path, scratch, how, status):
    data = tmp_path / "train.conll"
    data.write_bytes(nerscore.write(made_up("conll", 3000)))
    arguments = ["train", data, "--model", tmp_path / "model", "--recipe", "paper"]
    with subprocess.Popen([sys.executable, "-m", "nerbaselines", *arguments]) as command:
        wait_until(lambda: crfsuite_runs_in(scratch))
        os.kill(command.pid, how)
    assert command.returncode == status
    wait_until(lambda: not list(scratch.iterdir()))
    wait_until(lambda: not crfsuite_runs_in(scratch))
    assert list(tmp_path.iterdir()) == [data]


def test_the_temporary_folder_may_have_any_name(trained, path, tmp_path, monkeypatch):
    folder = tmp_path / "Dočasné 文件"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    nerbaselines.train(made_up("conll"), path, language="none")
    assert path.read_bytes() == trained("conll").read_bytes()
