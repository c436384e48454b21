"""Installs the project as a user would. It downloads packages, so CI runs it and `make test` does not."""

import subprocess
import sys

import pytest

from tests.live.site import Site, wait_until
from tests.needs import ROOT
from tests.texts import GOLD


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_clean_installation_serves_the_demo_and_scores_a_run(tmp_path, source):
    def run(*command):
        subprocess.run(command, check=True, cwd=tmp_path)

    programs = tmp_path / "environment" / "bin"
    run(sys.executable, "-m", "venv", programs.parent)
    if source == "wheel":
        run(programs / "pip", "wheel", "--quiet", "--no-deps", ROOT)
    package = next(tmp_path.glob("nerboard-*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    run(programs / "pip", "install", "--quiet", "--no-compile", package)

    with Site(tmp_path, program=[programs / "nerboard"]) as site:
        site.start("--demo")
        wait_until(lambda: len(site.rows("demo-german")) == 9)
        for path in [
            "/",
            "/tasks/demo-czech/leaderboard/",
            "/static/nerboard/site.css",
            "/static/nerscore/plots.js",
        ]:
            assert site.get(path).status_code == 200
        gold = site.file("gold.tsv", GOLD)
        site.command("createtask", "own", "--scheme", "germeval", "--gold", gold)
        assert site.submit("own", site.new_team("own", "A"), GOLD).json()["metrics"]["strict"]["f1"] == 100
        run(programs / "nerscore", "score", gold, gold)
