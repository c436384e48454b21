"""The script's guards, for every form."""

from playwright.sync_api import expect

from tests.browser import steps
from tests.live.servers import site_on
from tests.texts import GOLD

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


def test_a_form_is_sent_once_and_asks_before_it_discards_text_in_another(tmp_path, browse):
    with site_on("embedded", tmp_path) as site:
        site.start().command("createtask", "t", "--scheme", "germeval", "--gold", site.file("gold.tsv", GOLD))
        page = steps.sign_in(browse(site), "admin", site.password)
        questions = []
        page.on("dialog", lambda dialog: questions.append(dialog.message))

        def type_announcement():
            page.goto("/tasks/t/manage/announcements/")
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
