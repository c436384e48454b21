from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings

from nerboard.jobs.work import queue_mail


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Queue it like every other mail, so that it outlasts a mail server that is down."""
        site = {"name": settings.SITE_NAME, "domain": settings.SITE_URL}
        message = self.render_mail(template_prefix, email, {"email": email, **context, "current_site": site})
        queue_mail([email], message.subject, message.body)
