"""Things that people do on the site, by the words that they see."""

from playwright.sync_api import expect

PASSWORD = "a long test password"
PHONE = {"width": 360, "height": 740}


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def become(page, site, reader):
    """Sign in as one of the readers of `scene.py`, without the form."""
    key = "" if reader == "visitor" else site.scene["sessions"][reader]
    page.context.add_cookies([{"name": "sessionid", "value": key, "url": site.url}])
    return page


def sign_up(page, name):
    page.goto("/")
    follow(page, "Sign up")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Email").fill(f"{name}@example.org")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password (again)").fill(PASSWORD)
    click(page, "Sign Up")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    return page


def sign_in(page, name, password=PASSWORD):
    page.goto("/accounts/login/")
    page.get_by_label("Login").fill(name)
    page.get_by_label("Password").fill(password)
    click(page, "Sign In")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    return page


def choose_file(page, label, content, name="file.tsv"):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    page.get_by_label(label, exact=True).set_input_files(file)


def register_team(page, slug, name, accept_terms=False):
    page.goto(f"/tasks/{slug}/")
    follow(page, "Register a team")
    page.get_by_label("Team name").fill(name)
    if accept_terms:
        page.get_by_label("I accept the terms").check()
    click(page, "Register")
    expect(page.get_by_role("heading", name=f"Team {name}")).to_be_visible()


def submit_run(page, content, status="Scored", name=""):
    follow(page, "Submit")
    choose_file(page, "File", content)
    page.get_by_label("Name of the run").fill(name)
    click(page, "Submit the run")
    expect(page.locator("#status")).to_contain_text(status)


def board(page):
    """Rank, team and the main figure of each row."""
    page.wait_for_selector(".board")
    rows = page.locator(".board tbody tr").all()
    return [[row.locator(part).first.inner_text() for part in ("td", "th a", ".main")] for row in rows]


def download(page, name):
    with page.expect_download() as started:
        follow(page, name)
    return started.value.suggested_filename, started.value.path().read_bytes()


def hint(box, side="::after"):
    """The arrow with which a box shows that it goes on, or nothing."""
    content = box.evaluate("(box, side) => getComputedStyle(box, side).content", side)
    return "" if content == "none" else content.split('"')[1]
