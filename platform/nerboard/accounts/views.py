from allauth.account.utils import has_verified_email
from allauth.account.views import password_reset
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from nerboard.accounts.forms import TokenForm
from nerboard.accounts.models import LegalPage, User
from nerboard.accounts.tokens import collect_token, order_token
from nerboard.pages.forms import bound


def signed_in(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


@login_required
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), bound(TokenForm, request)
    if form.is_valid():
        if order_token(user, form.cleaned_data["name"]):
            return redirect("account")
        form.add_error("name", "You already have a token of this name. Revoke it, or choose another name.")
    context = {
        "form": form,
        "new_token": collect_token(user),
        "is_confirmed": has_verified_email(user, user.email),
        "lacks_contact": user.is_superuser and not LegalPage.objects.filter(kind="contact").exists(),
    }
    return render(request, "accounts/account.html", context)


@login_required
@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    if signed_in(request).tokens.filter(pk=token_id).delete()[0]:
        messages.success(request, "The token no longer works.")
    return redirect("account")


def forgotten_password(request: HttpRequest) -> HttpResponse:
    if not settings.HAS_MAIL:
        return render(request, "accounts/ask_for_reset.html")
    response: HttpResponse = password_reset(request)
    return response


def legal_page(request: HttpRequest, kind: str) -> HttpResponse:
    page = LegalPage.objects.filter(kind=kind).first() or LegalPage(kind=kind)
    return render(request, "accounts/legal_page.html", {"page": page})
