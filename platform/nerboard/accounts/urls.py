from django.urls import include, path, re_path

from nerboard.accounts import entering, views

urlpatterns = [
    path("accounts/", views.account, name="account"),
    path("accounts/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("accounts/password/reset/", views.forgotten_password, name="forgotten-password"),
    # These three take the place of allauth's views, under the same names.
    path("accounts/login/", entering.SignIn.as_view(), name="account_login"),
    path("accounts/signup/", entering.SignUp.as_view(), name="account_signup"),
    re_path(
        r"^accounts/password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        entering.NewPassword.as_view(),
        name="account_reset_password_from_key",
    ),
    path("accounts/", include("allauth.urls")),
    path("privacy/", views.legal_page, {"kind": "privacy"}, name="privacy"),
    path("legal/", views.legal_page, {"kind": "legal"}, name="legal"),
]
