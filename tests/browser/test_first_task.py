"""From sign-up to heatmap and export, on the real GermEval data."""

import csv
import io
import re

from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import click, follow
from tests.live.servers import site_on
from tests.texts import GOLD, HOSTILE_NAMES, run_missing


def test_from_sign_up_to_heatmap_and_export(browse, corpora, tmp_path):
    folder = corpora / "germeval2014"
    with site_on("embedded", tmp_path) as site:
        site.start()
        organizer = steps.sign_up(browse(site), "organizer")
        steps.allow_to_create_tasks(steps.sign_in(browse(site), "admin", site.password), "organizer")
        organizer.goto("/")
        follow(organizer, "Create a task")
        organizer.get_by_label("Show detail while open").check()
        steps.choose_file(organizer, "Test gold", (folder / "NER-de-test.tsv").read_bytes(), "gold.tsv")
        organizer.get_by_label("Title").fill("New")
        click(organizer, "Create and open the task")
        expect(organizer.get_by_text("taken by the site")).to_be_visible()
        expect(organizer.get_by_text("gold.tsv")).to_be_visible()  # the chosen file outlives the mistake
        organizer.get_by_label("Title").fill("GermEval")
        click(organizer, "Create and open the task")
        follow(organizer, "Test")
        expect(organizer.locator(".figures")).to_have_text(
            re.compile(r"5,100\s*Tokens\s*96,499\s*Entities\s*6,693")
        )
        expect(organizer.locator("#statistics tfoot")).to_have_text(re.compile(r"6,178\s*515"))

        team = steps.sign_up(browse(site), "participant")
        steps.register_team(team, "germeval", "microNER")
        steps.submit_run(team, (folder / "runs/stanford-conll-labels.tsv").read_bytes(), "Rejected")
        expect(team.locator("#problems tbody tr").first).to_have_text(re.compile(r"^\s*\d+.*MISC"))

        (worker,) = site.processes("worker", "score")
        worker.suspend()
        steps.submit_run(team, (folder / "runs/microner.tsv").read_bytes(), "Queued")
        team.evaluate("window.notReloaded = true")
        worker.resume()
        expect(team.locator("#headline")).to_have_text("80.46")
        assert team.evaluate("window.notReloaded")
        expect(team.locator("#classes tbody tr")).to_have_count(12)
        expect(team.locator(".plot[data-drawn] .bars").first).to_be_visible()

        site.submit(
            "germeval", site.new_team("germeval", "GermaNER"), (folder / "runs/germaner.tsv").read_bytes()
        )
        visitor = browse(site)
        visitor.goto("/tasks/germeval/leaderboard/")
        assert steps.board(visitor) == [["1", "microNER", "80.46"], ["2", "GermaNER", "66.32"]]
        click(visitor, "Precision")
        assert [team for _, team, _ in steps.board(visitor)] == ["GermaNER", "microNER"]
        follow(visitor, "Inner")
        expect(visitor.locator(".board .main").first).to_have_text("55.85")
        name, content = steps.download(visitor, "CSV")
        best = next(csv.DictReader(io.StringIO(content.decode())))
        assert name == "germeval-test-main-live.csv"
        assert [best[f"{metric}_f1"] for metric in ("strict", "loose", "outer")] == [
            "80.46",
            "81.49",
            "82.46",
        ]

        follow(visitor, "Analysis")
        follow(visitor, "Overlap")
        expect(visitor.locator(".plot[data-drawn]").first).to_be_visible()
        assert re.search(r"7,?015 ?/ ?9,?591", visitor.content())


def test_hostile_names_stay_text_in_pages_and_plots_and_a_phone_needs_no_sideways_scrolling(browse, tmp_path):
    script, link = HOSTILE_NAMES[:2]
    with site_on("embedded", tmp_path) as site:
        site.start()
        gold = site.file("gold.tsv", GOLD)
        site.command("createtask", "names", "--scheme", "germeval", "--gold", gold, "--title", script)
        site.python(f"Phase.objects.update(name={link!r})")
        for count, name in enumerate(HOSTILE_NAMES[1:]):
            site.submit("names", site.new_team("names", name), run_missing(count + 1), name=script)
        page = steps.sign_in(browse(site, viewport={"width": 360, "height": 700}), "admin", site.password)
        steps.register_team(page, "names", script)
        steps.submit_run(page, GOLD, name=link)
        follow(page, "Our runs")
        expect(page.locator(".plot[data-drawn] .legendtext")).to_have_text(link)
        follow(page, "Leaderboard")
        assert [team for _, team, _ in steps.board(page)] == HOSTILE_NAMES
        paths = "leaderboard history team data submit runs/1 manage manage/teams manage/phases/test"
        for path in ["", *(f"{each}/" for each in paths.split())]:
            page.goto(f"/tasks/names/{path}")
            expect(page.get_by_role("heading", level=1)).to_have_text(script)
            assert page.locator("[href*='example.org']").count() == 0
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
