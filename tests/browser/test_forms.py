"""The script's guards, for every form."""

import re

from playwright.sync_api import expect

from tests.browser import steps

CLICK_TWICE = """button => {
    const prevented = [];
    addEventListener("submit", (event) => {
        prevented.push(event.defaultPrevented);
        event.preventDefault();
    });
    button.click();
    button.click();
    return prevented;
}"""


def test_a_form_is_sent_once_and_asks_before_it_discards_text_in_another(browse, site):
    page = steps.become(browse(site), site, "organizer")
    questions = []
    page.on("dialog", lambda dialog: questions.append(dialog.message))

    def type_announcement():
        page.goto("/tasks/task-bare/manage/announcements/")
        page.get_by_label("Title").fill("News")
        page.get_by_label("Text").fill("The data is out.")
        return page.get_by_role("button", name="Announce", exact=True)

    assert type_announcement().evaluate(CLICK_TWICE) == [False, True]
    type_announcement().click()
    expect(page.locator("article")).to_have_count(1)
    assert questions == []
    type_announcement()
    steps.click(page, "Delete")
    expect(page.locator("article")).to_have_count(0)
    assert "will be lost" in questions[-1]


def test_a_drop_zone_says_what_it_takes_and_what_it_has(browse, site):
    page = steps.become(browse(site), site, "organizer")
    page.goto("/tasks/new/import/")
    zone = page.locator(".drop-zone")
    expect(zone).to_have_text(re.compile(r"Drop the zip here, or choose one\s+Up to"), use_inner_text=True)
    steps.choose_file(page, "Bundle", b"", "task.zip")
    expect(zone).to_have_text(re.compile(r"^task.zip\s+Up to"), use_inner_text=True)
