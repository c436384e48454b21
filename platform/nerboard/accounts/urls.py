from django.urls import include, path

from nerboard.accounts import views

urlpatterns = [
    path("accounts/", views.account, name="account"),
    path("accounts/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("accounts/password/reset/", views.forgotten_password, name="forgotten-password"),
    path("accounts/", include("allauth.urls")),
    path("privacy/", views.legal_page, {"kind": "privacy"}, name="privacy"),
    path("legal/", views.legal_page, {"kind": "legal"}, name="legal"),
]
