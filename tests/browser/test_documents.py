"""MEDDOCAN, set up from its zips without a scheme file."""

import re

from playwright.sync_api import expect

import nerscore
from tests.browser import steps
from tests.browser.steps import click, follow


def test_from_brat_zips_to_an_error_in_the_browser(browse, site, corpora):
    folder = corpora / "meddocan"
    files = nerscore.read_members(folder / "test.zip")
    run = {name: content for name, content in files.items() if name.endswith(".ann")}
    last = max(run)
    dropped, run[last] = run[last].split(b"\n", 1)
    page = steps.become(browse(site), site, "organizer")
    page.goto("/tasks/new/")
    page.get_by_label("Title").fill("MEDDOCAN")
    page.get_by_role("radio", name="Your own").check()
    page.get_by_role("radio", name=re.compile("^Nested")).check()
    page.get_by_role("checkbox", name=re.compile("^Span")).check()
    page.get_by_label("The metric that ranks").select_option("exact")
    page.get_by_label("Test gold").set_input_files(folder / "test.zip")
    page.get_by_label("Training data").set_input_files(folder / "train.zip")
    click(page, "Create and check the gold")
    gold = page.locator(".reading").first
    expect(gold.locator(".layout")).to_contain_text("brat")
    expect(gold.locator(".figures")).to_have_text(re.compile(r"Entities\s*5,661\s*Documents\s*250"))
    expect(gold.locator(".sample i.first").first).to_be_visible()
    assert site.get("/tasks/meddocan/").status_code == 404
    click(page, "Open the task")

    steps.register_team(page, "meddocan", "Nearly")
    follow(page, "Data")
    name, text = steps.download(page, "Test: text to label")
    assert name == "meddocan-test-unlabelled.zip"
    assert sorted(nerscore.read_members(text).values()) == sorted(files[n] for n in files.keys() - run.keys())
    steps.submit_run(page, nerscore.pack_members(run))
    expect(page.locator("#headline")).to_have_text("99.99")
    follow(page, "Error analysis")
    follow(page, "Browse its errors in the text")
    expect(page.locator(".faults li")).to_contain_text(["Missed"])
    expect(page.locator(".faults bdi")).to_contain_text(dropped.decode().split("\t")[2].strip())
    expect(page.locator(".sentences")).to_contain_text(last.rpartition("/")[2].removesuffix(".ann"))
