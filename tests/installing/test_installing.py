"""Installs the project as a user would. It downloads packages, so CI runs it and `make test` does not."""

import json
import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from uv import find_uv_bin

from nerscore.extras import COMPARE
from nerscore.version import VERSION
from tests.live.site import Site
from tests.needs import ROOT
from tests.texts import GOLD, run_missing

GIT_URL = f"git+{ROOT.as_uri()}"
# Where each folder of the project stands in an installation.
PLACES = {"scorer/nerscore": "nerscore", "baselines/": "", "platform/": "", "templates": "nerboard/templates"}


@pytest.fixture(autouse=True)
def _only_what_is_installed(monkeypatch, tmp_path):
    for name in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)


def output_of(*command, **variables):
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def error_of(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    return done.stderr


class Environment:
    def __init__(self, folder):
        self.programs = folder / "bin"
        output_of(find_uv_bin(), "venv", "--no-project", "--python", sys.executable, folder)

    def pip(self, *arguments):
        return output_of(find_uv_bin(), "pip", *arguments, "--python", self.programs / "python")

    def packages(self):
        return dict(line.split("==") for line in self.pip("list", "--format", "freeze").split())


def installed_files(*folders):
    """The committed files of these folders, by their paths in an installation."""
    return {
        path.replace(folder, PLACES[folder], 1)
        for folder in folders
        for path in output_of("git", "-C", ROOT, "ls-files", folder).splitlines()
    }


def test_a_wheel_serves_and_takes_a_run_from_the_scorer_alone(tmp_path):
    output_of(find_uv_bin(), "build", "--wheel", "--python", sys.executable, "--out-dir", tmp_path, ROOT)
    wheel = tmp_path / f"nerboard-{VERSION}-py3-none-any.whl"
    with zipfile.ZipFile(wheel) as archive:
        assert installed_files(*PLACES) <= set(archive.namelist())
    server, team = Environment(tmp_path / "server"), Environment(tmp_path / "team")
    server.pip("install", wheel)
    assert "nerscore" not in server.packages()  # on a registry, that name could be anyone's
    team.pip("install", ROOT / "scorer")
    nerboard = server.programs / "nerboard"

    with Site(tmp_path, program=[nerboard]) as site:
        gold = site.file("gold.tsv", GOLD)
        site.command("createtask", "own", "--scheme", "germeval", "--gold", gold)
        token = site.new_team("own", "A")
        site.start()
        submit = [team.programs / "nerscore", "submit", f"{site.url}/tasks/own/", gold, "--json"]
        (run,) = json.loads(output_of(*submit, NERBOARD_TOKEN=token))["runs"]
        assert run["metrics"]["strict"]["f1"] == 100
        for path in [
            "/",
            "/tasks/own/leaderboard/",
            "/static/nerboard/site.css",
            "/static/nerscore/plots.js",
        ]:
            assert site.get(path).status_code == 200
    assert "train" in output_of(server.programs / "nerbaselines", "--help")

    # Both distributions hold the same files, so removing one breaks the other.
    server.pip("install", ROOT / "scorer")
    assert VERSION in output_of(nerboard, "--version")
    server.pip("uninstall", "nerscore")
    assert "install nerboard again" in error_of(nerboard, "--version")


def test_a_git_url_installs_every_file(tmp_path):
    Environment(tmp_path / "environment").pip("install", "--no-deps", "--target", "installed", GIT_URL)
    assert [path for path in installed_files(*PLACES) if not Path("installed", path).is_file()] == []
    assert {"nerbaselines", "nerboard", "nerscore"} <= {each.name for each in Path("installed/bin").iterdir()}


def test_the_scorer_alone_needs_only_numpy_until_it_compares(tmp_path):
    environment = Environment(tmp_path / "environment")
    environment.pip("install", f"{GIT_URL}#subdirectory=scorer")
    packages, nerscore = environment.packages(), environment.programs / "nerscore"
    assert (set(packages), packages["nerscore"]) == ({"nerscore", "numpy"}, VERSION)
    Path("gold.tsv").write_bytes(GOLD)
    Path("run.tsv").write_bytes(run_missing(2))
    assert "strict,,,100.00,100.00,100.00" in output_of(nerscore, "score", "gold.tsv", "gold.tsv", "--csv")
    compare = [nerscore, "compare", "gold.tsv", "gold.tsv", "run.tsv", "--trials", "100"]
    assert f"pip install {' '.join(COMPARE)}" in error_of(*compare)

    environment.pip("install", f"nerscore[compare] @ {GIT_URL}#subdirectory=scorer")
    output_of(*compare, "--sections", "results,overlap", "--html", "report.html", "--kit", "kit.zip")
    assert "Plotly" in Path("report.html").read_text()
    with zipfile.ZipFile("kit.zip") as kit:
        assert any(name.endswith(".pdf") for name in kit.namelist())


def test_the_root_distribution_requires_what_the_extra_does():
    root, scorer = (
        tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        for folder in (ROOT, ROOT / "scorer")
    )
    extra = scorer["optional-dependencies"]["compare"]
    assert set(extra) <= set(root["dependencies"])
    assert tuple(each.partition(">")[0] for each in extra) == COMPARE
    assert (ROOT / "scorer" / "LICENSE").read_text() == (ROOT / "LICENSE").read_text()
