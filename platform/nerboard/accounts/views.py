from allauth.account.views import password_reset
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from nerboard.accounts.models import ApiToken, LegalPage, User
from nerboard.accounts.tokens import issue_token
from nerboard.pages.forms import bound


class TokenForm(forms.ModelForm[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["name"]
        labels = {"name": "What is the new token for?"}


def signed_in(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


@login_required
def account(request: HttpRequest) -> HttpResponse:
    form, token = bound(TokenForm, request), None
    if form.is_valid():
        form, token = TokenForm(), issue_token(signed_in(request), form.cleaned_data["name"])
    return render(request, "accounts/account.html", {"form": form, "new_token": token})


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
