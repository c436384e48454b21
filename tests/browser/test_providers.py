from playwright.sync_api import expect


def test_the_button_leads_to_the_provider_and_back_under_the_content_security_policy(chromium, site):
    page = chromium.new_page(base_url=site.url)
    page.goto("/accounts/")
    page.get_by_role("button", name="Continue with your institution").click()
    expect(page.get_by_role("heading", name="Your account")).to_be_visible()
    expect(page.get_by_text(site.provider.address)).to_be_visible()
    page.close()
