"""The examples of a page of the manual, read from the page itself so that they cannot drift."""

import doctest
import re
from dataclasses import dataclass

from markdown_it import MarkdownIt

from tests.needs import ROOT

DOCS = ROOT / "docs"


@dataclass
class Example:
    command: str
    output: str

    def assert_printed(self, printed):
        """In the page, `...` stands for anything, and lines may be wrapped."""
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(self.output, printed, flags), f"{self.command}\n{printed}"


def parse(path):
    return MarkdownIt("commonmark").enable("table").parse(path.read_text())


def examples_of(page):
    """Each `$ ` command of the console blocks. A TOML block that starts `# NAME.toml` counts as its `cat`."""
    found = []
    for block in parse(DOCS / page):
        if block.info == "console":
            for text in re.split(r"^\$ ", block.content.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                command, _, output = text.partition("\n")
                found.append(Example(command, output))
        elif block.info == "toml" and (name := re.match(r"# (\S+\.toml)\n", block.content)):
            found.append(Example(f"cat {name[1]}", block.content))
    return found
