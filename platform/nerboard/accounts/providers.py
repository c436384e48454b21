"""Signing in through GitHub, ORCID or an institution's OpenID Connect."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.account.models import EmailAddress
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.views import SignupView
from django.db import IntegrityError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from jwt import PyJWTError
from requests import RequestException

from nerboard.accounts.forms import ProviderSignUpForm
from nerboard.accounts.models import User

log = logging.getLogger(__name__)
View = Callable[..., HttpResponse]


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def authenticate_by_email(self, login: SocialLogin) -> tuple[User, str] | None:
        """The account that a new identity joins: one with an address that both sides have verified.

        Without the provider's word, anyone could claim the address there. Without ours, anyone could have
        signed up with it here, and wait for its owner.
        """
        if login.state.get("process") == "connect":
            return None
        verified = [address.email.lower() for address in login.email_addresses if address.verified]
        matches = list(EmailAddress.objects.filter(email__in=verified, verified=True))
        return (matches[0].user, matches[0].email) if len({each.user_id for each in matches}) == 1 else None

    def pre_social_login(self, request: HttpRequest, login: SocialLogin) -> None:
        # The first address becomes the account's own. Others are kept only if they are verified.
        addresses = login.email_addresses
        login.email_addresses = addresses[:1] + [address for address in addresses[1:] if address.verified]

    def on_authentication_error(self, request: HttpRequest, provider: Any, **details: Any) -> None:
        exception = details.get("exception")
        cause = type(exception).__name__ if exception else details.get("error")
        log.warning("a sign-in through %s failed (%s)", provider.name, cause)


def provider_view(view: View) -> View:
    """One of allauth's views, made to bear a provider that is not set up or is down, and our own policy."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: str) -> HttpResponse:
        try:
            response = view(request, **arguments)
        except SocialApp.DoesNotExist:
            raise Http404 from None
        except (RequestException, PyJWTError) as error:
            log.warning("a sign-in provider did not answer as it should (%s)", type(error).__name__)
            return render(request, "socialaccount/authentication_error.html", status=502)
        if request.method != "POST" or "Location" not in response:
            return response
        # The content security policy lets no form lead to another site, not even by a redirect.
        page = render(request, "socialaccount/leaving.html", {"target": response["Location"]})
        page["Refresh"] = f"0; url={response['Location']}"
        return page

    return guarded


class ProviderSignUp(SignupView):  # type: ignore[misc]
    """Asks for what the provider did not tell."""

    form_class = ProviderSignUpForm

    def form_valid(self, form: Any) -> Any:
        try:
            return super().form_valid(form)
        except IntegrityError:  # sent twice: the account exists, and the provider's button now signs in
            return redirect("account_login")
