"""A whole shared task, from the call for participation to the export, on a clock that the test moves."""

import csv
import io
import re
import zipfile
from datetime import timedelta

from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import click, follow
from tests.live.site import wait_until
from tests.texts import GOLD, OTHER_GOLD, run_missing

DAY, WEEK = timedelta(days=1), timedelta(weeks=1)


def manage(organizer, *links):
    organizer.goto("/tasks/autumn/manage/")
    for link in links:
        follow(organizer, link)


def set_up(organizer):
    organizer.goto("/tasks/new/")
    organizer.get_by_label("Title").fill("Autumn")
    organizer.get_by_label("A full shared task").check()
    organizer.get_by_label("Registration").select_option("approval")
    steps.choose_file(organizer, "Test gold", GOLD)
    click(organizer, "Save as a draft")
    follow(organizer, "Upload the gold for Development")
    steps.choose_file(organizer, "File", OTHER_GOLD)
    click(organizer, "Upload")
    click(organizer, "Use this gold")
    expect(organizer.get_by_text("The gold is in place")).to_be_visible()
    manage(organizer, "Settings")
    organizer.get_by_label("Terms").fill("For **research** only.")
    click(organizer, "Save the settings")
    manage(organizer)
    click(organizer, "Publish the task")
    expect(organizer.get_by_text("Anyone can see it now")).to_be_visible()


def test_a_whole_task(browse, site):
    organizer = steps.become(browse(site), site, "organizer")
    visitor = browse(site, timezone_id="Asia/Tokyo")
    set_up(organizer)
    visitor.goto("/tasks/autumn/")
    expect(visitor.get_by_text(re.compile(r"23:59 AoE \(.*20:59 your time\)")).first).to_be_visible()

    # Registration and development
    full, sparse = (steps.sign_up(browse(site), name) for name in ("full", "sparse"))
    for team, name in [(full, "Full"), (sparse, "Sparse")]:
        steps.register_team(team, "autumn", name, accept_terms=True)
        expect(team.get_by_text("waiting for approval")).to_be_visible()
        manage(organizer, "Teams")
        click(organizer, "Approve")
        expect(organizer.get_by_text(f"Team {name} is approved")).to_be_visible()
    follow(full, "Data")
    expect(full.get_by_text("Test: text to label")).to_have_count(0)
    assert b"Lumo" in steps.download(full, "Development: text to label")[1]
    steps.submit_run(full, OTHER_GOLD)
    expect(full.get_by_text("Per-class figures appear once the phase has closed")).to_be_visible()
    follow(visitor, "Leaderboard")
    assert steps.board(visitor) == [["1", "Full", "100.00"]]

    # The blind test
    site.move_clock(8 * WEEK + DAY)
    follow(full, "Data")
    text = steps.download(full, "Test: text to label")[1]
    assert (b"Tovi" in text, b"B-" in text) == (True, False)
    steps.submit_run(full, GOLD, "Valid")
    steps.submit_run(full, run_missing(7), "Valid")
    follow(full, "Our runs")
    full.get_by_role("button", name="Make it count").last.click()
    expect(full.get_by_text("now counts for your team")).to_be_visible()
    visitor.reload()
    expect(visitor.get_by_text("This phase is blind")).to_be_visible()

    # The deadline, with an extension for one team
    site.move_clock(WEEK + DAY)
    follow(sparse, "Submit")
    expect(sparse.get_by_text("No phase is open")).to_be_visible()
    manage(organizer, "Test", "Extensions")
    organizer.get_by_label("Team").select_option(label="Sparse")
    organizer.get_by_label("New deadline").fill(f"{site.now() + timedelta(days=2):%Y-%m-%dT%H:%M}")
    click(organizer, "Extend")
    expect(organizer.get_by_text("deadline is extended")).to_be_visible()
    steps.submit_run(sparse, run_missing(4), "Valid")

    # A gold fix that turns the ranking round
    manage(organizer, "Test")
    steps.choose_file(organizer, "File", run_missing(3))
    click(organizer, "Upload")
    expect(organizer.locator("#changed")).to_have_text(re.compile(r"Entities removed\s*3"))
    click(organizer, "Apply and rescore all runs")
    follow(organizer, "Who moved")
    expect(organizer.locator(".moves tbody tr").first).to_have_text(re.compile(r"Sparse\s*▲ 1"))

    # Publication waits for the extension
    manage(organizer, "Test", "Publishing")
    click(organizer, "Publish the results")
    expect(organizer.get_by_text("waits for the last extension")).to_be_visible()
    visitor.reload()
    expect(visitor.get_by_text("This phase is blind")).to_be_visible()
    site.move_clock(WEEK)
    wait_until(lambda: site.rows("autumn"))
    final = [["1", "Sparse", "92.31"], ["2", "Full", "82.35"]]
    visitor.reload()
    assert steps.board(visitor) == final

    # Post-evaluation leaves the final ranking as it was
    steps.submit_run(full, run_missing(3))
    expect(full.locator("#headline")).to_have_text("100.00")
    visitor.reload()
    assert steps.board(visitor) == final

    name, content = steps.download(visitor, "CSV")
    rows = [
        [row["rank"], row["team"], row["strict_f1"]]
        for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    ]
    assert (name, rows) == ("autumn-test-main-revision-1.csv", final)
    manage(organizer, "Exports")
    assert len(zipfile.ZipFile(io.BytesIO(steps.download(organizer, "ZIP")[1])).namelist()) == 6
