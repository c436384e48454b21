from playwright.sync_api import expect

from tests.live.identity_provider import identity_provider
from tests.live.servers import site_on


def test_the_button_leads_to_the_provider_and_back_under_the_content_security_policy(chromium, tmp_path):
    with identity_provider() as provider, site_on("embedded", tmp_path, **provider.variables) as site:
        page = chromium.new_page(base_url=site.start().url)
        page.goto("/accounts/")
        page.get_by_role("button", name="Continue with your institution").click()
        expect(page.get_by_role("heading", name="Your account")).to_be_visible()
        expect(page.get_by_text(provider.address)).to_be_visible()
        page.close()
