import html
import re

import pytest
import requests
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from allauth.socialaccount.providers.github.views import GitHubOAuth2Adapter
from allauth.socialaccount.providers.orcid.views import OrcidOAuth2Adapter
from django.contrib.auth import get_user
from django.test import Client

from nerboard.accounts.administration import delete_account
from nerboard.accounts.models import User
from nerboard.environment import read_environment, sign_in_providers
from tests.live.identity_provider import CLIENT, SECRET, identity_provider
from tests.platform.world import client_of, new_user

OIDC = "oidc/127.0.0.1"
EACH = pytest.mark.parametrize("way", [OIDC, "github", "orcid"])


@pytest.fixture
def provider(settings, monkeypatch):
    """All three ways to sign in, each led to the stand-in."""
    with identity_provider() as server:
        shared = {"authorize_url": "authorize", "access_token_url": "token"}
        for adapter, paths in {
            GitHubOAuth2Adapter: {**shared, "profile_url": "github/user", "emails_url": "github/emails"},
            OrcidOAuth2Adapter: {**shared, "profile_url": "orcid/%s"},
        }.items():
            for name, path in paths.items():
                monkeypatch.setattr(adapter, name, f"{server.url}/{path}")
        variables = server.variables
        for name in ("GITHUB", "ORCID"):
            variables |= {f"NERBOARD_{name}_ID": CLIENT, f"NERBOARD_{name}_SECRET": SECRET}
        settings.SOCIALACCOUNT_PROVIDERS = sign_in_providers(read_environment(variables))
        yield server


def way_back(client, way, process="login"):
    target = client.post(f"/accounts/{way}/login/?process={process}").context["target"]
    assert target.startswith("http://127.0.0.1:")
    return requests.get(target, allow_redirects=False).headers["Location"]


def sign_in(way, client=None, process="login"):
    client = client or Client()
    client.page = client.get(way_back(client, way, process), follow=True)
    return client


def owner_of_the_address(is_confirmed):
    user = new_user("tovi")
    EmailAddress.objects.create(user=user, email=user.email, primary=True, verified=is_confirmed)
    return user


@EACH
def test_a_newcomer_gets_an_account_and_finds_it_again_under_a_new_address(provider, way):
    assert f'action="/accounts/{way}/login/' in Client().get("/accounts/login/").text
    user = get_user(sign_in(way))
    assert (user.email, user.has_usable_password()) == ("tovi@example.org", False)
    provider.address = "moved@example.org"
    assert get_user(sign_in(way)) == user == User.objects.get()
    delete_account(user)
    assert not SocialAccount.objects.exists()


@EACH
@pytest.mark.parametrize("is_verified", [False, True])
@pytest.mark.parametrize("is_confirmed", [False, True])
def test_an_address_joins_two_accounts_only_if_both_sides_have_verified_it(
    provider, way, is_verified, is_confirmed
):
    owner, provider.is_verified = owner_of_the_address(is_confirmed), is_verified
    client = sign_in(way)
    if is_verified and is_confirmed and way != "orcid":  # allauth takes no address of ORCID's as verified
        assert get_user(client) == owner == SocialAccount.objects.get().user
        return
    assert "This makes a new account" in client.page.text
    assert (
        "already exists"
        in client.post("/accounts/providers/signup/", {"username": "x", "email": owner.email}).text
    )
    client.post("/accounts/providers/signup/", {"username": "newcomer", "email": "new@example.org"})
    assert get_user(client) == SocialAccount.objects.get().user != owner
    assert EmailAddress.objects.get(email=owner.email).user == owner


def test_an_address_that_another_account_only_claims_gives_a_new_account(provider):
    squatter = new_user("squatter")
    EmailAddress.objects.create(user=squatter, email=provider.address)
    client = sign_in("github")
    client.post("/accounts/providers/signup/", {"username": "tovi", "email": provider.address})
    address = EmailAddress.objects.get(email=provider.address, verified=True)
    assert get_user(client) == address.user == SocialAccount.objects.get().user != squatter
    assert not squatter.emailaddress_set.exists()


def test_an_invitee_who_signs_up_through_a_provider_is_back_at_the_invitation(provider, client):
    invitation = "/tasks/task/join/code/"
    page = client.get("/accounts/signup/", {"next": invitation}).text
    button = html.unescape(re.search(r'action="(/accounts/github/[^"]+)"', page)[1])
    target = client.post(button).context["target"]
    assert client.get(requests.get(target, allow_redirects=False).headers["Location"]).url == invitation


def test_someone_whose_provider_tells_no_address_is_asked_for_one(provider):
    provider.address = ""
    client = sign_in("orcid")
    client.post("/accounts/providers/signup/", {"username": "tovi", "email": "typed@example.org"})
    assert get_user(client).emailaddress_set.get().verified is False


@EACH
def test_a_user_adds_a_way_to_sign_in_and_removes_it(provider, way):
    owner = owner_of_the_address(is_confirmed=True)
    user = new_user("someone", password="a long one")
    client = sign_in(way, client_of(user), "connect")
    assert "Remove" in client.page.text
    assert get_user(sign_in(way)) == user
    assert "already connected" in sign_in(way, client_of(owner), "connect").page.text
    client.post("/accounts/providers/", {"account": SocialAccount.objects.get().pk})
    assert not SocialAccount.objects.exists()


def test_no_one_is_signed_in_by_anothers_link_a_token_for_another_site_or_a_blocked_account(provider):
    victim = Client()
    assert "did not confirm" in victim.get(way_back(Client(), OIDC)).text
    assert Client(enforce_csrf_checks=True).post(f"/accounts/{OIDC}/login/").status_code == 403
    provider.audience = "another site"
    assert "did not confirm" in sign_in(OIDC).page.text
    assert not User.objects.exists()
    sign_in("github")
    User.objects.update(is_active=False)
    assert get_user(sign_in("github")).is_anonymous


def test_a_provider_that_is_down_gives_a_page_that_says_so(provider, client):
    provider.shutdown()
    provider.server_close()
    assert client.get("/accounts/login/").status_code == 200
    assert "may be down" in client.post(f"/accounts/{OIDC}/login/").text


@EACH
def test_a_provider_that_is_not_set_up_is_not_there(client, way):
    assert "Continue with" not in client.get("/accounts/login/").text
    assert client.post(f"/accounts/{way}/login/").status_code == 404
    assert client.get(f"/accounts/{way}/login/callback/").status_code == 404
