"""The browser shows the answer to the second request, with or without the cookies of the first."""

import re
from copy import deepcopy

import pytest
from django.test import Client

from nerboard.accounts.administration import reset_path
from nerboard.accounts.models import User
from tests.platform.accounts.test_accounts import SIGN_UP
from tests.platform.world import client_of, new_user

NEW_PASSWORD = {"password1": "a new long one", "password2": "a new long one"}


def post_twice(path, fields, keeps_cookies):
    client = Client(enforce_csrf_checks=True)
    page = client.get(path, follow=True)
    fields = {**fields, "csrfmiddlewaretoken": page.context["csrf_token"]}
    url, before = page.redirect_chain[-1][0] if page.redirect_chain else path, deepcopy(client.cookies)
    client.post(url, fields)
    if not keeps_cookies:
        client.cookies = before
    return client.post(url, fields, follow=True)


@pytest.mark.parametrize("keeps_cookies", [False, True])
def test_signing_up_or_in_twice_signs_in(keeps_cookies):
    sign_in = {"login": "newcomer", "password": SIGN_UP["password1"]}
    for path, fields in [("/accounts/signup/", SIGN_UP), ("/accounts/login/", sign_in)]:
        page = post_twice(path, fields, keeps_cookies)
        assert (page.status_code, page.context["user"]) == (200, User.objects.get())


def test_signing_up_is_no_way_around_the_password_its_limit_or_the_csrf_check(client):
    Client().post("/accounts/signup/", SIGN_UP)
    assert Client(enforce_csrf_checks=True).post("/accounts/signup/", SIGN_UP).status_code == 403
    assert Client(enforce_csrf_checks=True).post("/accounts/login/", {}).status_code == 403
    for fields in [SIGN_UP | NEW_PASSWORD] * 5 + [SIGN_UP]:
        assert "already exists" in client.post("/accounts/signup/", fields).text


def test_a_reset_that_is_sent_twice_says_that_it_worked():
    user = new_user("forgetful")
    link = reset_path(user)
    assert "Your password is now changed" in post_twice(link, NEW_PASSWORD, keeps_cookies=True).text
    assert "no longer works" in Client().post(link, {"password1": "another long one"}).text
    user.refresh_from_db()
    assert user.check_password("a new long one")


def test_the_one_blue_button_sets_the_password(client):
    page = client.get(reset_path(new_user("forgetful")), follow=True).text.partition("<main")[2]
    assert re.findall(r'class="button primary"[^>]*>\s*([^<]*?)\s*<', page) == ["Change Password"]


def test_a_token_is_made_once_after_a_double_click_or_a_reload():
    user = new_user("scripter")
    client = client_of(user)
    assert [client.post("/accounts/", {"name": "cluster"}).status_code for _ in range(2)] == [302, 302]
    token = client.get("/accounts/").context["new_token"]
    assert not client.get("/accounts/").context["new_token"]
    assert "already have a token" in client.post("/accounts/", {"name": "cluster"}).text
    assert user.tokens.get(name="cluster").ending == token[-4:]
