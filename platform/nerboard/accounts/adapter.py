import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter

log = logging.getLogger(__name__)


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        # A mail server that is down must not turn a sign-up into an error page.
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            log.error("the mail server did not take %s (%s)", template_prefix, type(error).__name__)
