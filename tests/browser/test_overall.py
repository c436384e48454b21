"""An overall board on a phone, from the organizer's form to the heatmap."""

import pytest
from playwright.sync_api import expect

import nerscore
from tests.browser.steps import click, follow, sign_in
from tests.live.servers import site_on
from tests.platform.overall.cup import text_of

SUBTASKS = ["de", "en", "fi", "fr", "it", "sv"]


@pytest.fixture
def site(tmp_path):
    task = 'slug = "task"\ntitle = "Task"\nscheme = "germeval"\n[[phase]]\nslug = "test"\ndetail = true\n'
    task += "".join(f'[[subtask]]\nslug = "{each}"\ngold.test = "{each}.tsv"\n' for each in SUBTASKS)
    bundle = {"task.toml": task.encode(), **{f"{each}.tsv": text_of(each) for each in SUBTASKS}}
    with site_on("embedded", tmp_path) as site:
        site.start()
        site.command("importtask", site.file("task.zip", nerscore.pack_members(bundle)))
        for name, missing in (("Avocet", 2), ("Bunting", 0)):
            runs = nerscore.pack_members({f"{each}.tsv": text_of(each, missing) for each in SUBTASKS})
            site.submit("task", site.new_team("task", name), runs)
        yield site


def test_names_stay_beside_their_figures(browse, site):
    page = sign_in(browse(site, viewport={"width": 390, "height": 900}), "admin", site.password)
    page.goto("/tasks/task/manage/subtasks/")
    follow(page, "Add an overall board")
    page.get_by_label("Name", exact=True).fill("All")
    expect(page.locator("[name=points]")).to_be_hidden()
    click(page, "Save the overall board")
    follow(page, "Leaderboard")
    expect(page.locator("#overall tbody :is(th, .main)")).to_have_text(
        ["Bunting", "100.00", "Avocet", "88.89"]
    )

    follow(page, "Heatmap of teams by subtasks")
    expect(page.locator(".plot[data-drawn] .ytick")).to_have_text(["Bunting", "Avocet"])
    expect(page.get_by_role("columnheader", name="95% from")).to_be_visible()

    follow(page, "Leaderboard")
    team, last = (
        page.locator("#overall tbody th").first,
        page.locator("#overall tbody tr td:last-child").first,
    )
    expect(last).not_to_be_in_viewport()
    last.scroll_into_view_if_needed()
    # The board renews itself like this while runs are scored.
    page.evaluate("htmx.ajax('GET', location.href, {target: '#live', select: '#live', swap: 'outerHTML'})")
    expect(last).to_be_in_viewport()
    expect(team).to_be_in_viewport(ratio=1)
