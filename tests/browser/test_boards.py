"""Boards and lists of runs, on a phone and while they renew themselves."""

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.names import LINK, LONG_TEAM_NAME, SCRIPT, TEAMS
from tests.browser.steps import PHONE, click, follow

# As a board renews itself while runs are scored.
RENEW = "htmx.ajax('GET', location.href, {target: '#live', select: '#live', swap: 'outerHTML'})"


@pytest.mark.parametrize("board", ["subtask=main", "overall=all"])
def test_names_stay_beside_their_figures(browse, site, board):
    page = browse(site, viewport=PHONE | {"height": 1600})
    page.goto(f"/tasks/task/leaderboard/?{board}")
    box, row = page.locator(".scroll"), page.locator("#board tbody tr").first
    name, last = row.locator("th"), row.locator("td").last
    expect(name).to_contain_text(LONG_TEAM_NAME)
    expect(row.locator(".main")).to_be_in_viewport(ratio=0.99)
    expect(last).not_to_be_in_viewport()
    assert steps.hint(box) == "›"

    box.focus()  # so keys can scroll it
    expect(box).to_be_focused()
    box.evaluate("box => box.scrollTo(9999, 0)")
    page.evaluate(RENEW)
    expect(last).to_be_in_viewport(ratio=0.9)
    expect(name).to_be_in_viewport(ratio=0.99)
    expect(box).not_to_have_attribute("data-more-after", "")
    assert steps.hint(box) == ""


def test_an_overall_board_shows_that_it_goes_on_below(browse, site):
    page = browse(site, viewport=PHONE | {"height": 300})
    page.goto("/tasks/task/leaderboard/?overall=all")
    box = page.locator("#overall")
    expect(box).not_to_have_css("mask-image", "none")
    box.evaluate("box => box.scrollTo(0, 9999)")
    expect(box).to_have_css("mask-image", "none")


def test_a_sorting_outlasts_updates_and_reloads_but_not_a_link(browse, site):
    page = browse(site)
    page.goto("/tasks/task/leaderboard/?subtask=main")
    names = page.locator("#board tbody tr:not(.unranked) th a")
    expect(names).to_have_text(TEAMS)
    for _ in range(2):
        click(page, "Recall")
    for refresh in (lambda: page.evaluate(RENEW), page.reload):
        expect(names).to_have_text(TEAMS[::-1])
        refresh()
    expect(names).to_have_text(TEAMS[::-1])
    expect(page.locator("[aria-sort=ascending]")).to_have_text("Recall")
    follow(page, "Loose")
    expect(names).to_have_text(TEAMS)


def test_a_long_run_name_hides_no_button_and_tabs_show_that_they_go_on(browse, site):
    page = steps.become(browse(site, viewport=PHONE), site, "team")
    page.goto("/tasks/task/history/")
    tabs = page.get_by_role("navigation", name="Task", exact=True)
    expect(tabs).to_have_attribute("data-more-before", "")
    assert (steps.hint(tabs, "::before"), steps.hint(tabs)) == ("‹", "›")
    expect(page.get_by_role("button", name="Make it count")).to_have_count(1)
    expect(page.get_by_role("button", name="Keep it counting")).to_have_count(1)
    for width in (360, 700, 1000, 1070, 1280):
        page.set_viewport_size({"width": width, "height": 700})
        assert page.locator(".scroll").evaluate("box => box.scrollWidth - box.clientWidth") == 0, width
    expect(tabs).not_to_have_attribute("data-more-before", "")


def test_a_name_stays_text_in_a_chart_that_follows_the_windows_width(browse, site):
    page = steps.become(browse(site), site, "team")
    page.goto("/tasks/task/history/?subtask=main")
    expect(page.locator(".plot[data-drawn] .legendtext")).to_have_text(["Test", LINK])
    page.set_viewport_size(PHONE)
    page.wait_for_function("() => document.querySelector('.plot .main-svg').clientWidth < 360")
    expect(page.locator(".plot")).not_to_have_attribute("data-more-after", "")


def test_from_the_form_of_an_overall_board_to_its_heatmap(browse, site):
    page = steps.become(browse(site), site, "organizer")
    page.goto("/tasks/task/manage/subtasks/")
    follow(page, "All")
    expect(page.locator("[name=points]")).to_be_hidden()
    click(page, "Save the overall board")
    follow(page, "Leaderboard")
    expect(page.locator("#board tbody .main").first).to_have_text("94.74")
    follow(page, "Heatmap of teams by subtasks")
    expect(page.locator(".plot[data-drawn] .ytick")).to_contain_text([SCRIPT, "007"])
    expect(page.get_by_role("columnheader", name="95% from")).to_be_visible()
