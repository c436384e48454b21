from django.conf import settings
from django.db import models
from django.utils import timezone

from nerboard.competitions.models.tasks import Task
from nerboard.competitions.models.teams import Team


class Question(models.Model):
    """A question to a task's organizers. If they publish it, others read `public_text` and `answer` only."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="questions")
    asker = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="questions")
    team = models.ForeignKey(Team, models.SET_NULL, null=True, related_name="questions")
    text = models.TextField(help_text="Empty once the asker's account is deleted.")
    asked_at = models.DateTimeField(default=timezone.now)

    answer = models.TextField(blank=True)
    answered_at = models.DateTimeField(null=True)
    is_answer_unread = models.BooleanField(default=False)
    is_public = models.BooleanField(default=False)
    public_text = models.TextField(blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"question {self.pk}"

    def addresses(self) -> list[str]:
        """The email addresses of those who read its private answer."""
        if self.team:
            return self.team.addresses()
        return [self.asker.email] if self.asker else []
