"""Every link within the manual, and every mention of one of its pages in the code, leads somewhere."""

import re
from functools import cache

from tests.manual.examples import DOCS, parse
from tests.needs import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *DOCS.rglob("*.md"), *ROOT.glob("scorer/*.md")]
SOURCES = ("scorer", "baselines", "platform", "templates", "deploy", "benchmarks")


@cache
def anchors_of(page):
    """As GitHub makes them from the headings."""
    tokens = parse(page)
    titles = [tokens[index + 1].content for index, each in enumerate(tokens) if each.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links_of(page):
    """The path and anchor of each link or image that stays within the project."""
    parts = [child for token in parse(page) for child in token.children or []]
    for target in filter(None, (each.attrs.get("href") or each.attrs.get("src") for each in parts)):
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def leads_somewhere(path, anchor):
    return path.exists() and (not anchor or anchor in anchors_of(path))


def test_every_link_leads_somewhere_and_every_page_and_image_has_one():
    links = [(page, *link) for page in PAGES for link in links_of(page)]
    assert [link for link in links if not leads_somewhere(*link[1:])] == []
    linked = {path for page, path, _ in links if path != page}
    assert [path for path in DOCS.rglob("*.*") if path not in linked] == []


def test_every_page_that_the_code_names_exists():
    files = [path for folder in SOURCES for path in (ROOT / folder).rglob("*")]
    mentions = [
        (path, ROOT / page, anchor)
        for path in files
        if path.suffix in (".py", ".html", ".txt", ".toml", ".yaml", ".conf")
        for page, anchor in re.findall(r"(docs/[\w/-]+\.md)(?:#([\w-]+))?", path.read_text())
    ]
    assert mentions
    assert [mention for mention in mentions if not leads_somewhere(*mention[1:])] == []
