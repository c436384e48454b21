"""Signing in, signing up and setting a new password, where a form that is sent twice ends as if sent once.

After a double click the browser shows the answer to the second request, and may never have seen the first.
"""

import contextlib
from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.utils import perform_login, url_str_to_user_pk
from allauth.account.views import LoginView, PasswordResetFromKeyView, SignupView
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.decorators import method_decorator
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from nerboard.accounts.forms import SignUpForm
from nerboard.accounts.models import User


def _with_posted_password(request: HttpRequest, candidates: QuerySet[User]) -> User | None:
    """The account, if the form's password is its password. A wrong one counts as a failed sign-in."""
    user: User | None = None
    if candidate := candidates.first():
        with contextlib.suppress(ValidationError):  # too many failures
            password = request.POST.get("password1", "")
            user = get_adapter().authenticate(request, username=candidate.username, password=password)
    return user if user == candidate else None


# Signing in renews the CSRF token. `dispatch` sends whoever is signed in onwards, so the check follows it.
@method_decorator(csrf_exempt, name="dispatch")
@method_decorator(csrf_protect, name="post")
class SignIn(LoginView):  # type: ignore[misc]
    pass


@method_decorator(csrf_exempt, name="dispatch")
@method_decorator(csrf_protect, name="post")
class SignUp(SignupView):  # type: ignore[misc]
    form_class = SignUpForm

    def form_valid(self, form: Any) -> Any:
        try:
            return super().form_valid(form)
        except IntegrityError:  # the name was taken since the form was checked
            return self.form_invalid(self.get_form())

    def form_invalid(self, form: Any) -> Any:
        name, address = (form.data.get(key, "").replace("\0", "").strip() for key in ("username", "email"))
        same = User.objects.filter(username=name, email__iexact=address)
        if user := _with_posted_password(self.request, same):
            return perform_login(self.request, user, redirect_url=self.get_success_url())
        return super().form_invalid(form)


class NewPassword(PasswordResetFromKeyView):  # type: ignore[misc]
    def dispatch(self, request: HttpRequest, uidb36: str, key: str, **arguments: Any) -> Any:
        response = super().dispatch(request, uidb36=uidb36, key=key, **arguments)
        is_used_up = getattr(response, "context_data", {}).get("token_fail")
        if is_used_up and request.method == "POST":
            with contextlib.suppress(ValueError):  # no user's id
                if _with_posted_password(request, User.objects.filter(pk=url_str_to_user_pk(uidb36))):
                    return redirect(self.get_success_url())
        return response
