"""Sending an announcement to a task's teams."""

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from nerboard.accounts.models import User
from nerboard.competitions.models import Announcement, Task, Team
from nerboard.errors import NotAllowed
from nerboard.jobs.work import mail


def why_no_mail(task: Task) -> str:
    """Why the task's announcements cannot be mailed, or nothing if they can."""
    if not settings.HAS_MAIL:
        return "This site sends no mail, so teams read announcements only on the task’s first page."
    if not task.published:
        return "Teams cannot see this task now, so an announcement cannot be mailed to them."
    return ""


@transaction.atomic
def mail_announcement(announcement: Announcement, organizer: User) -> None:
    """Queue one message for each member who wants it. An announcement is mailed only once."""
    task = announcement.task
    if reason := why_no_mail(task):
        raise NotAllowed(reason)
    if not task.announcements.filter(pk=announcement.pk, mailed_at=None).update(mailed_at=timezone.now()):
        return
    readers = task.memberships.filter(wants_announcements=True, user__is_active=True)
    addresses = readers.exclude(team__status=Team.Status.DECLINED).values_list("user__email", flat=True)
    mail(addresses, "announcement", announcement=announcement)
    task.log(organizer, f"Mailed an announcement to the teams: {announcement}")
