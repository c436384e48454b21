from allauth.socialaccount.providers.github import views as github
from allauth.socialaccount.providers.openid_connect import views as oidc
from allauth.socialaccount.providers.orcid import views as orcid
from django.urls import include, path, re_path

from nerboard.accounts import entering, views
from nerboard.accounts.providers import ProviderSignUp, provider_view

PROVIDER_VIEWS = {
    "github": ("github", github.oauth2_login, github.oauth2_callback),
    "orcid": ("orcid", orcid.oauth2_login, orcid.oauth2_callback),
    "openid_connect": ("oidc/<provider_id>", oidc.login, oidc.callback),
}

account_patterns = [
    path("", views.account, name="account"),
    path("tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("password/reset/", views.forgotten_password, name="forgotten-password"),
    # These four take the place of allauth's views, under the same names.
    path("login/", entering.SignIn.as_view(), name="account_login"),
    path("signup/", entering.SignUp.as_view(), name="account_signup"),
    re_path(
        r"^password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        entering.NewPassword.as_view(),
        name="account_reset_password_from_key",
    ),
    path("providers/signup/", ProviderSignUp.as_view(), name="socialaccount_signup"),
    path("", include("allauth.account.urls")),
    path("providers/", include("allauth.socialaccount.urls")),
]
for name, (prefix, login, callback) in PROVIDER_VIEWS.items():
    account_patterns += [
        path(f"{prefix}/login/", provider_view(login), name=f"{name}_login"),
        path(f"{prefix}/login/callback/", provider_view(callback), name=f"{name}_callback"),
    ]

urlpatterns = [
    path("accounts/", include(account_patterns)),
    path("privacy/", views.legal_page, {"kind": "privacy"}, name="privacy"),
    path("legal/", views.legal_page, {"kind": "legal"}, name="legal"),
    path("contact/", views.legal_page, {"kind": "contact"}, name="contact"),
]
