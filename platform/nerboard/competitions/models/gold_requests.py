from django.conf import settings
from django.db import models
from django.urls import reverse

from nerboard import storage
from nerboard.competitions.models.data import Gold
from nerboard.competitions.models.evaluations import Evaluation
from nerboard.competitions.models.tasks import Task


class GoldRequestQuerySet(models.QuerySet["GoldRequest"]):
    def waiting(self) -> "GoldRequestQuerySet":
        return self.filter(state=GoldRequest.State.WAITING)

    def unsettled(self) -> "GoldRequestQuerySet":
        """Those that wait, or whose problems nobody has seen."""
        return (self.waiting() | self.filter(needs_attention=True)).defer("difference")

    def changing_boards(self) -> "GoldRequestQuerySet":
        """Those that are about to give a board another gold. An upload only makes a preview."""
        return self.waiting().exclude(kind=GoldRequest.Kind.UPLOAD)


class GoldRequest(models.Model):
    """Work on golds that an organizer has asked for. A job does it: see `organizing.gold_requests`."""

    class Kind(models.TextChoices):
        UPLOAD = "upload"
        APPLY = "apply"
        COPY = "copy"
        SCHEME = "scheme"

    class State(models.TextChoices):
        WAITING = "waiting"
        DONE = "done"
        STOPPED = "stopped"

    task = models.ForeignKey(Task, models.CASCADE, related_name="gold_requests")
    organizer = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    title = models.TextField()
    evaluations = models.ManyToManyField(Evaluation, related_name="gold_requests")
    arguments = models.JSONField(default=dict)
    file = storage.StoredName(blank=True, help_text="An upload that has yet to be read.")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    problems = models.JSONField(default=list, help_text="Why it was stopped.")
    needs_attention = models.BooleanField(default=False, help_text="No organizer has seen its problems.")

    preview = models.OneToOneField(Gold, models.CASCADE, null=True, related_name="upload")
    difference = models.JSONField(default=dict, help_text="What the preview changes, ready to show.")

    objects = GoldRequestQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("gold-request", args=[self.task.slug, self.pk])
