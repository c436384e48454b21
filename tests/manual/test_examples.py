"""The scorer's pages print what `nerscore` prints, and the recipes give the tasks' known figures."""

import json
import shlex
from pathlib import Path

import pytest

import nerscore
from nerscore.cli import main
from tests.manual.examples import examples_of


@pytest.fixture
def follow(tmp_path, monkeypatch, capsys):
    """Runs a page's commands and returns their arguments. A file that the page shows first is created."""
    monkeypatch.chdir(tmp_path)

    def follow_page(page):
        calls = []
        for example in examples_of(page):
            program, *arguments = shlex.split(example.command)
            if program == "nerscore":
                main(arguments)
                printed = capsys.readouterr()
                example.assert_printed(printed.err + printed.out)
                calls.append(arguments)
                continue
            assert program == "cat"
            (path,) = map(Path, arguments)
            if path.exists():
                example.assert_printed(path.read_text())
            else:
                path.parent.mkdir(exist_ok=True)
                path.write_text(example.output)
        return calls

    return follow_page


@pytest.fixture
def with_corpora(corpora, tmp_path):
    for folder in corpora.iterdir():
        (tmp_path / folder.name).symlink_to(folder)


@pytest.mark.parametrize("page", ["formats.md", "offsets.md", "metrics.md", "schemes.md", "scorer.md"])
def test_a_page_shows_what_its_commands_print(follow, page):
    assert follow(page)


def test_the_analysis_page_shows_what_a_comparison_of_real_runs_prints(follow, with_corpora):
    assert follow("analysis.md")


def test_each_recipe_gives_the_expected_figures_of_a_real_run(follow, with_corpora, corpora):
    known = {
        (entry["gold"], entry["run"]): entry.get("metrics")
        for name in ("expected.json", "expected-schemes.json")
        for entry in json.loads((corpora / name).read_text())
    }
    calls = follow("recipes.md")
    assert len(calls) == 8
    for _, gold, run, *rest in calls:
        options = dict(zip(rest[::2], rest[1::2], strict=True))
        scheme, encoding = Path(options["--scheme"]), options.get("--run-encoding")
        metrics = nerscore.score(gold, run, scheme=scheme, run_encoding=encoding).to_json()["metrics"]
        for name, found in metrics.items():
            expected = known[gold, run][name]
            assert {key: round(found[key], 2) for key in expected} == expected, (scheme, name)
