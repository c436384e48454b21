"""docs/tutorial.md, followed from the first command to the last click.

Commands, their output and the ranking are read from the page, and every name that it sets in bold must be
used. To retake the manual's screenshots, run this test with SCREENSHOTS=1.
"""

import csv
import io
import os
import re
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from tests.browser import steps
from tests.live.servers import site_on
from tests.live.site import paused, wait_until
from tests.manual.examples import DOCS, examples_of

TEXT = (DOCS / "tutorial.md").read_text()
ADDRESS = "http://127.0.0.1:8000"
RANKING = [list(row) for row in re.findall(r"^\| (\d) \| (\w+) \| ([\d.]+) \|$", TEXT, re.MULTILINE)]
TAKES_SCREENSHOTS = bool(os.environ.get("SCREENSHOTS"))
WINDOW = {"width": 1000, "height": 700}


class Reader:
    """Does what the page says, and keeps track of what is left."""

    def __init__(self, site):
        self.site, self.commands = site, examples_of("tutorial.md")
        self.unused = set(re.findall(r"\*\*(.+?)\*\*", TEXT))
        activate = site.folder / ".venv/bin/activate"
        activate.parent.mkdir(parents=True)
        activate.write_text(f'export PATH="{Path(sys.executable).parent}:$PATH"')

    def start_the_site(self):
        """As `make run` does. The demo tasks take long to load, and only a screenshot needs them."""
        example = self.commands.pop(0)
        assert example.command == "make run"
        self.site.start(*["--demo"] * TAKES_SCREENSHOTS)
        notices = [line for line in self.site.log.splitlines() if not re.match(r"\d{4}-", line)]
        example.assert_printed("\n".join(["Setting up\n", *notices, ""]).replace(self.site.url, ADDRESS))

    def type_commands(self, count):
        """The page's next commands. Variables last from one to the next, as in a terminal."""
        for _ in range(count):
            example = self.commands.pop(0)
            command = example.command.replace(ADDRESS, self.site.url)
            done = subprocess.run(
                ["bash", "-ec", f"touch variables; . ./variables; {command} 2>&1; export -p > variables"],
                env=self.site.environment,
                cwd=self.site.folder,
                capture_output=True,
                text=True,
            )
            assert done.returncode == 0, done.stdout + done.stderr
            example.assert_printed(done.stdout.replace(self.site.url, ADDRESS))

    def bold(self, name):
        assert f"**{name}**" in TEXT
        self.unused.discard(name)
        return name

    def press(self, page, *names):
        for name in map(self.bold, names):
            link, button = (page.get_by_role(role, name=name, exact=True) for role in ("link", "button"))
            link.or_(button).first.click()

    def field(self, page, name):
        return page.get_by_label(re.compile(rf"^\s*{self.bold(name)}"))

    def choose_file(self, page, label, path):
        assert f"`{path}`" in TEXT
        page.get_by_label(label, exact=True).set_input_files(self.site.folder / path)


def screenshot(page, name, height):
    if TAKES_SCREENSHOTS:
        page.mouse.move(0, 0)
        png = page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": 10_000, "height": height})
        Image.open(io.BytesIO(png)).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(
            DOCS / name, optimize=True
        )


def wait_for_intervals(page):
    """They are computed in the background, and a screenshot should have them."""
    if TAKES_SCREENSHOTS:
        wait_until(lambda: page.reload() and page.get_by_text("95% interval").count())


def create_the_task(reader, organizer):
    reader.press(organizer, "Create a task")
    reader.field(organizer, "Title").fill("New")  # a slip that the page does not make
    reader.field(organizer, "CoNLL").check()
    reader.field(organizer, "Blind").check()
    reader.choose_file(organizer, reader.bold("Test gold"), "tutorial/gold.conll")
    reader.choose_file(organizer, reader.bold("Training data"), "tutorial/train.conll")
    reader.press(organizer, "Create and open the task")
    expect(organizer.get_by_text("taken by the site")).to_be_visible()
    expect(organizer.get_by_text("gold.conll")).to_be_visible()  # the chosen file outlives the slip
    reader.field(organizer, "Title").fill("Town News")
    reader.press(organizer, "Create and open the task")
    expect(organizer.get_by_text("300 sentences, 3,066 tokens, 618 entities")).to_be_visible()
    screenshot(organizer, "tutorial/created.png", 655)
    reader.press(organizer, "Data and baselines")
    expect(organizer.get_by_role("heading", name="Files for teams")).to_be_visible()
    expect(organizer.get_by_text("held back")).to_have_count(0)
    reader.press(organizer, "Train a baseline")


def take_part(reader, team):
    def submit(path):
        reader.press(team, "Submit")
        reader.choose_file(team, "File", path)
        reader.press(team, "Submit the run")

    reader.bold("Sign up")
    steps.sign_up(team, "participant")
    team.get_by_role("heading", name=reader.bold("Town News")).click()
    reader.press(team, "Register a team")
    reader.field(team, "Team name").fill("Steady")
    reader.press(team, "Register")
    expect(team.get_by_role("heading", name="Team Steady")).to_be_visible()
    submit("tutorial/broken.conll")
    expect(team.locator("#problems tbody tr")).to_have_text(re.compile(r"^\s*40.*missing token", re.DOTALL))
    screenshot(team, "tutorial/rejected.png", 498)
    (worker,) = reader.site.processes("worker", "score")
    with paused([worker]):
        submit("tutorial/steady.conll")
        expect(team.locator("#status")).to_contain_text("Queued")
        team.evaluate("window.notReloaded = true")
    expect(team.locator("#status")).to_contain_text("Valid")
    assert team.evaluate("window.notReloaded")
    assert RANKING[0][2] not in team.content()


def publish(reader, organizer):
    reader.press(organizer, "Manage", "Test", "Dates and rules")
    reader.field(organizer, "Time zone").select_option("UTC")
    reader.field(organizer, "Deadline").fill(f"{reader.site.now():%Y-%m-%dT%H:%M}")
    reader.press(organizer, "Save the phase")
    expect(organizer.get_by_text("saved")).to_be_visible()
    reader.press(organizer, "Publishing", "Publish the results")
    reader.site.move_clock(timedelta(minutes=1))
    wait_until(lambda: reader.site.rows("town-news"))


def use_the_results(reader, team):
    def ranked():
        return [row for row in steps.board(team) if row[0].isdigit()]

    team.reload()
    assert ranked() == RANKING
    expect(team.locator(".board tbody tr", has_text="Baseline")).to_have_count(1)
    wait_for_intervals(team)
    screenshot(team, "tutorial/published.png", 622)
    name, content = steps.download(team, reader.bold("CSV"))
    rows = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert name == "town-news-test-main-revision-1.csv"
    assert [[row["rank"], row["team"], row["conll_f1"]] for row in rows if row["rank"]] == RANKING
    reader.press(team, "Precision")
    assert [name for _, name, _ in ranked()] == ["Cautious", "Steady", "Eager"]
    reader.press(team, "Analysis", "Significance")
    expect(team.locator(".plot[data-drawn]").first).to_be_visible()
    screenshot(team, "tutorial/analysis.png", 900)


def test_the_tutorial_leads_from_make_run_to_a_published_result(browse, tmp_path):
    with site_on("embedded", tmp_path, settings="tests.browser.settings") as site:
        reader = Reader(site)
        reader.start_the_site()
        reader.type_commands(4)
        organizer, team = browse(site, viewport=WINDOW), browse(site, viewport=WINDOW)
        create_the_task(reader, steps.sign_in(organizer, "admin", site.password))
        take_part(reader, team)
        reader.type_commands(4)
        expect(organizer.locator("#baselines .badge.done")).to_be_visible(timeout=90_000)
        for page in (organizer, team):
            reader.press(page, "Leaderboard")
        expect(organizer.locator(".board tbody tr")).to_have_count(len(RANKING) + 1)
        expect(team.get_by_text("This phase is blind")).to_be_visible()
        publish(reader, organizer)
        use_the_results(reader, team)
        assert (reader.commands, reader.unused) == ([], set())
        if TAKES_SCREENSHOTS:
            visitor = browse(site, viewport={"width": 1200, "height": 700})
            visitor.goto("/tasks/demo-german/leaderboard/")
            wait_for_intervals(visitor)
            screenshot(visitor, "leaderboard.png", 1020)
        assert "Traceback" not in site.log
