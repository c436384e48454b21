import secrets
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.db.models.signals import m2m_changed, post_save
from django.dispatch import receiver
from django.utils import timezone

from nerboard.competitions.models.tasks import Task, one_line


def new_code() -> str:
    return secrets.token_urlsafe(18)


class Team(models.Model):
    class Kind(models.TextChoices):
        PARTICIPANT = "participant"
        BASELINE = "baseline"
        TRIAL = "trial"  # holds the organizers' trial runs, which no board shows

    class Status(models.TextChoices):
        PENDING = "pending", "Waiting for approval"
        APPROVED = "approved", "Approved"
        DECLINED = "declined", "Declined"

    task = models.ForeignKey(Task, models.CASCADE, related_name="teams")
    name = models.CharField("team name", max_length=60, validators=[one_line])
    kind = models.CharField(max_length=12, choices=Kind, default=Kind.PARTICIPANT)
    status = models.CharField(max_length=10, choices=Status, default=Status.APPROVED)
    invitation = models.CharField(max_length=40, blank=True, db_index=True)
    alias_seed = models.CharField(max_length=40, default=new_code)
    accepted_terms = models.CharField(max_length=64, blank=True)
    had_organizer = models.BooleanField(default=False, help_text="A member could see the gold, so no rank.")
    created_at = models.DateTimeField(default=timezone.now)

    system_name = models.CharField(max_length=80, blank=True, validators=[one_line])
    institution = models.CharField(max_length=160, blank=True, validators=[one_line])
    paper_url = models.URLField("link to the paper", blank=True)
    code_url = models.URLField("link to the code", blank=True)
    methods = models.JSONField(default=list, blank=True)
    features = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["name", "pk"]
        constraints = [models.UniqueConstraint(fields=["task", "kind", "name"], name="one_team_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_approved(self) -> bool:
        return self.status == self.Status.APPROVED

    @property
    def has_accepted_terms(self) -> bool:
        """Acceptance is of one wording: a change of the terms asks again."""
        return not self.task.terms.strip() or self.accepted_terms == self.task.terms_digest

    @property
    def has_submitted(self) -> bool:
        """Whether it has sent a file that was not rejected."""
        return self.runs.exclude(status="rejected").exists()

    @property
    def is_described(self) -> bool:
        return any(
            [self.system_name, self.institution, self.paper_url, self.code_url, self.methods, self.features]
        )

    def addresses(self) -> list[str]:
        return list(self.memberships.values_list("user__email", flat=True))


class MembershipQuerySet(models.QuerySet["Membership"]):
    def of_organizers(self) -> "MembershipQuerySet":
        return self.filter(Q(user__organized_tasks=F("task")) | Q(user__is_superuser=True))


class Membership(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="memberships")
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    wants_announcements = models.BooleanField(default=True, help_text="By mail.")

    objects = MembershipQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["task", "user"], name="one_team_per_person")]

    def __str__(self) -> str:
        return f"member of {self.team}"


@receiver(post_save, sender=Membership)
@receiver(post_save, sender=settings.AUTH_USER_MODEL)
@receiver(m2m_changed, sender=Task.organizers.through)
def _mark_organizers_teams(instance: models.Model, **signal: Any) -> None:
    """The mark outlasts the membership, the role and the account: the team may still know the gold."""
    lookup = {Membership: "pk", Task: "task"}.get(type(instance), "user")
    organizers = Membership.objects.filter(**{lookup: instance.pk}).of_organizers()
    Team.objects.filter(pk__in=organizers.values("team"), had_organizer=False).update(had_organizer=True)
