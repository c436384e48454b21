from django.db import models
from django.db.models import F, Q
from django.utils import timezone


class Queue(models.TextChoices):
    """Three queues, so that nothing long delays a new run's score."""

    SCORE = "score"
    BULK = "bulk"
    TRAIN = "train"


class JobQuerySet(models.QuerySet["Job"]):
    def ready(self) -> "JobQuerySet":
        """The jobs that a worker may claim now. A new one is ready whatever the clocks say."""
        return self.filter(Q(attempts=0) | Q(due_at__lte=timezone.now()), state=Job.State.WAITING)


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
    owner = models.CharField(max_length=30, default="", help_text="A team or a task. Owners take turns.")
    turn = models.BigIntegerField(default=0, help_text="Workers take the lowest first.")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0, help_text="Attempts that did not end in an outage.")
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(help_text="When its back-off or its lease ends.")
    error = models.TextField(blank=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["state", "queue", "turn"]), models.Index(fields=["kind", "subject"])]

    def __str__(self) -> str:
        return f"job {self.pk} ({self.kind} {self.subject})"


class Heartbeat(models.Model):
    """When a worker of this queue last showed that it is alive."""

    queue = models.CharField(max_length=10, choices=Queue, primary_key=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.queue


class Backlog(models.Model):
    """A web process that is behind with its requests."""

    process = models.CharField(max_length=32, primary_key=True)
    since = models.DateTimeField(help_text="When its oldest unanswered request arrived.")
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.process


class Timing(models.Model):
    """One bar of a histogram: the finished jobs of a kind that took up to so many seconds."""

    BUCKETS = ["0.1", "0.25", "0.5", "1.0", "2.5", "5.0", "15.0", "60.0", "300.0", "1800.0", "+Inf"]

    kind = models.CharField(max_length=40)
    bucket = models.CharField(max_length=10)
    count = models.BigIntegerField(default=0)
    seconds = models.FloatField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "bucket"], name="one_timing_per_bucket")]

    def __str__(self) -> str:
        return f"{self.kind} up to {self.bucket} s"

    @classmethod
    def record(cls, kind: str, seconds: float) -> None:
        bucket = next(each for each in cls.BUCKETS if seconds <= float(each))
        timing, _ = cls.objects.get_or_create(kind=kind, bucket=bucket)
        cls.objects.filter(pk=timing.pk).update(count=F("count") + 1, seconds=F("seconds") + seconds)


class Mail(models.Model):
    """A message that waits for its job. It is deleted once sent."""

    to = models.EmailField()
    subject = models.TextField()
    body = models.TextField()

    def __str__(self) -> str:
        return f"mail {self.pk}"
