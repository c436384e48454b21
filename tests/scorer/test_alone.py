"""The scorer with NumPy alone, on a system that is not Linux and whose default encoding is not UTF-8."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import nerscore
from tests.scorer.files import BRACKETS, GERMEVAL

SCRIPT = """
import importlib, os, pkgutil, sys
import numpy

LACKING = {"fcntl", "grp", "pwd", "resource", "termios"}

class OnlyNumPy:
    def find_spec(name, path=None, target=None):
        top = name.partition(".")[0]
        if top not in LACKING and top in {*sys.stdlib_module_names, "numpy", "nerscore"}:
            return next(filter(None, (each.find_spec(name, path, target) for each in finders)), None)

finders, sys.meta_path = sys.meta_path, [OnlyNumPy]
for name in "chown fork geteuid getuid killpg mkfifo O_NOFOLLOW O_NONBLOCK sched_getaffinity uname".split():
    vars(os).pop(name, None)

import nerscore
from nerscore.cli import main

for module in pkgutil.walk_packages(nerscore.__path__, "nerscore.", onerror=lambda name: None):
    if not module.name.startswith(("nerscore.comparison", "nerscore.findings", "nerscore.__main__")):
        importlib.import_module(module.name)
calls = [f"score czech czech --format {style}" for style in ("text", "json", "markdown", "csv", "latex")]
calls += [f"convert german {format} --to {format}" for format in nerscore.FORMATS]
calls += ["score brat brat --scheme own.toml", "check german --against german"]
calls += ["conlleval german", "nereval joined"]
for call in calls:
    sys.argv[1:] = call.split()
    assert main() == 0, call
assert main(["compare", "german", "german"]) == 1
try:
    nerscore.compare
except ImportError as error:
    print(error)
"""


def test_every_command_but_compare_works_and_that_one_names_its_extra(tmp_path):
    joined = b"1\tK\xc3\xb6ln\tB-LOC\tO\tB-LOC\tO\n"
    scheme = 'title = "\N{SNOWMAN}"\nentities = "nested"\n[metrics.exact]\nmatch = "exact"\n'.encode()
    for name, data in {"czech": BRACKETS, "german": GERMEVAL, "joined": joined, "own.toml": scheme}.items():
        (tmp_path / name).write_bytes(data)
    command = [sys.executable, "-X", "warn_default_encoding", "-W", "error::EncodingWarning", "-c", SCRIPT]
    in_ascii = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run(command, cwd=tmp_path, env=in_ascii, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "Scheme: \N{SNOWMAN}" in done.stdout
    for printed in (done.stderr, done.stdout):
        assert "pip install matplotlib plotly scipy threadpoolctl" in printed


def test_documents_whose_names_differ_in_case_never_overwrite_each_other(tmp_path):
    corpus = nerscore.Corpus.from_documents({"A": "One.", "a": "Two."}, "nested")
    # A hard link stands for a disk that ignores case.
    Path(tmp_path, "A.txt").touch()
    Path(tmp_path, "a.txt").hardlink_to(tmp_path / "A.txt")
    with pytest.raises(FileExistsError, match=r"for one file\. Write a \.zip"):
        nerscore.save(corpus, tmp_path, "brat")
