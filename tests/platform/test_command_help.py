import re
import sys
from importlib.metadata import version

import pytest
from django.core.management import get_commands

from nerboard import cli, installation


@pytest.mark.parametrize("arguments", [[], ["--help"], ["-h"], ["help"]])
def test_help_has_a_line_for_each_of_our_commands(monkeypatch, capsys, arguments):
    monkeypatch.setattr(sys, "argv", ["nerboard", *arguments])
    cli.main()
    listed = set(re.findall(r"^  (\w+) +\w", capsys.readouterr().out, re.MULTILINE))
    assert listed == {name for name, app in get_commands().items() if app == "nerboard"} | {"changepassword"}


def test_the_site_does_not_start_beside_the_scorer_of_another_release(monkeypatch, tmp_path):
    (folder := tmp_path / "nerscore-0.0.1.dist-info").mkdir()
    (folder / "METADATA").write_text("Name: nerscore\nVersion: 0.0.1\n")
    assert installation.why_broken() == ""
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(
        SystemExit, match=f"nerscore 0.0.1 is installed beside nerboard {version('nerboard')}"
    ):
        cli.main()
