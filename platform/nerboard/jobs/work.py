"""Mail goes out through a job, so a slow or absent mail server holds up nothing."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.template.loader import render_to_string
from django.utils.crypto import salted_hmac

from nerboard.environment import url_host
from nerboard.jobs.attempts import Attempt
from nerboard.jobs.kinds import JobKind
from nerboard.jobs.models import Mail, Queue


def mail(addresses: Iterable[str], template: str, **context: Any) -> None:
    """Send each address its own copy. The template's first line is the subject."""
    text = render_to_string(f"mails/{template}.txt", {"site_url": settings.SITE_URL, **context})
    subject, _, body = text.strip().partition("\n")
    queue_mail(addresses, f"[{settings.SITE_NAME}] {subject}", body)


@transaction.atomic
def queue_mail(addresses: Iterable[str], subject: str, body: str) -> None:
    if not settings.HAS_MAIL:
        return
    subject = " ".join(subject.split())
    mails = Mail.objects.bulk_create(
        Mail(to=address, subject=subject, body=body.strip()) for address in sorted(set(addresses)) if address
    )
    MAIL.enqueue([each.pk for each in mails], task_id=None)


def _send(attempt: Attempt) -> None:
    for each in Mail.objects.filter(pk=attempt.subject):
        EmailMessage(each.subject, each.body, to=[each.to], headers={"Message-ID": _message_id(each)}).send()
        each.delete()  # even if this attempt has lost the job: the next must not send it again
    attempt.finish()


def _message_id(waiting: Mail) -> str:
    """The same for each attempt, so that a mailbox can drop a mail that is repeated after a crash."""
    identity = repr((waiting.pk, waiting.to, waiting.subject, waiting.body))
    domain = url_host(str(urlsplit(settings.SITE_URL).hostname))
    return f"<{salted_hmac('message id', identity).hexdigest()}@{domain}>"


MAIL = JobKind("mail", Queue.BULK, _send, retry_after=timedelta(minutes=10))
