from django.db import models
from django.utils import timezone


class Queue(models.TextChoices):
    """Three queues, so that nothing long delays a new run's score."""

    SCORE = "score"
    BULK = "bulk"
    TRAIN = "train"


class Job(models.Model):
    """Work that is still to do, or that failed. A job that succeeds is deleted with its result's commit."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        FAILED = "failed"

    kind = models.CharField(max_length=40)
    subject = models.BigIntegerField(help_text="The id of what the job works on; the kind says what that is.")
    task = models.ForeignKey("competitions.Task", models.CASCADE, null=True, related_name="jobs")
    queue = models.CharField(max_length=10, choices=Queue)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0, help_text="Attempts that did not end in an outage.")
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(help_text="When the sweep steps in: to send it again, or to end its lease.")
    error = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["state", "queue"]), models.Index(fields=["kind", "subject"])]

    def __str__(self) -> str:
        return f"job {self.pk} ({self.kind} {self.subject})"


class Heartbeat(models.Model):
    """When a worker of this queue last showed that it is alive."""

    queue = models.CharField(max_length=10, choices=Queue, primary_key=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.queue


class Mail(models.Model):
    """A message that waits for its job. It is deleted once sent."""

    to = models.EmailField()
    subject = models.TextField()
    body = models.TextField()

    def __str__(self) -> str:
        return f"mail {self.pk}"
