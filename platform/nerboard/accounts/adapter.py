from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.http import HttpRequest

from nerboard.accounts.addresses import drop_claims
from nerboard.accounts.models import User
from nerboard.jobs.work import queue_mail


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "email_taken": "A user is already registered with this address. If the address is yours and that "
        "account is not, ask the site's administrator to delete it: the page Contact says how."
    }

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Queue it like every other mail, so that it outlasts a mail server that is down."""
        site = {"site_name": settings.SITE_NAME, "site_url": settings.SITE_URL}
        message = self.render_mail(template_prefix, email, {"email": email, **context, **site})
        queue_mail([email], message.subject, message.body)

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        super().save_user(request, user, form, commit)
        drop_claims(user.email)  # or allauth would give the new account no address to confirm
        return user

    def get_reset_password_from_key_url(self, key: str) -> str:
        return _on_this_site(super().get_reset_password_from_key_url(key))

    def get_email_confirmation_url(self, request: HttpRequest, confirmation: Any) -> str:
        return _on_this_site(super().get_email_confirmation_url(request, confirmation))


def _on_this_site(link: str) -> str:
    """The link under the site's own address. allauth trusts the request's host, which anyone can forge."""
    return f"{settings.SITE_URL}{urlsplit(link).path}"
