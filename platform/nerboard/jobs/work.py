"""Mail goes out through a job, so a slow or absent mail server holds up nothing."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.template.loader import render_to_string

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
    waiting = Mail.objects.filter(pk=attempt.subject)
    for each in waiting:
        send_mail(each.subject, each.body, None, [each.to])
    with attempt.finishing():
        waiting.delete()


MAIL = JobKind("mail", Queue.BULK, _send, retry_after=timedelta(minutes=10))
