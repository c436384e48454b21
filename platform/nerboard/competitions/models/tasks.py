import hashlib
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator, URLValidator, validate_email
from django.db import models
from django.urls import reverse
from django.utils import timezone

from nerboard.accounts.models import User

if TYPE_CHECKING:
    from nerboard.competitions.models.subtasks import Subtask

one_line = RegexValidator(
    r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]",
    "Use one line of text, without control characters.",
    inverse_match=True,
)
not_reserved = RegexValidator(r"\Anew\Z", "This address is taken by the site itself.", inverse_match=True)


def _is_link(contact: str) -> bool:
    return contact.lower().startswith(("http://", "https://"))


def address_or_link(contact: str) -> None:
    validate = URLValidator() if _is_link(contact) else validate_email
    try:
        validate(contact)
    except ValidationError:
        raise ValidationError("Give one email address, or a link that starts with https://.") from None


def usual_methods() -> list[str]:
    return [
        "handcrafted rules",
        "gazetteer queries",
        "naive Bayes",
        "maximum entropy",
        "SVM",
        "CRF",
        "neural network",
        "language model",
    ]


def usual_features() -> list[str]:
    return [
        "gazetteers",
        "POS",
        "tokens",
        "lemmas",
        "capitalisation",
        "n-grams",
        "characters and affixes",
        "word shape",
        "keywords",
        "semantic classes",
        "clusters",
        "embeddings",
    ]


class Task(models.Model):
    class Registration(models.TextChoices):
        OPEN = "open", "Open to anyone with an account"
        APPROVAL = "approval", "An organizer approves each team"

    slug = models.SlugField("address", unique=True, validators=[not_reserved])
    title = models.CharField(max_length=120, validators=[one_line])
    summary = models.CharField(max_length=240, blank=True, validators=[one_line])
    organized_by = models.CharField(max_length=400, blank=True, validators=[one_line])
    contact = models.CharField(max_length=200, blank=True, validators=[one_line, address_or_link])
    description = models.TextField(blank=True)
    rules = models.TextField(blank=True)
    terms = models.TextField(blank=True)
    methods = models.JSONField(default=usual_methods, blank=True)
    features = models.JSONField(default=usual_features, blank=True)
    registration = models.CharField(max_length=10, choices=Registration, default=Registration.OPEN)
    organizers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="organized_tasks")
    published = models.BooleanField(default=False)
    hidden = models.BooleanField(default=False, help_text="An administrator has unpublished it.")
    synthetic = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("task", args=[self.slug])

    def refresh_from_db(self, *args: Any, **kwargs: Any) -> None:
        vars(self).pop("subtask_list", None)
        super().refresh_from_db(*args, **kwargs)

    @property
    def is_draft(self) -> bool:
        """Whether it has never been open to teams."""
        return not self.published and not self.hidden

    @cached_property
    def subtask_list(self) -> "list[Subtask]":
        """Its subtasks, in one query. There is always at least one."""
        return list(self.subtasks.all())

    @property
    def has_subtasks(self) -> bool:
        """Whether it has several. A task with one never shows the word."""
        return len(self.subtask_list) > 1

    @property
    def terms_digest(self) -> str:
        return hashlib.sha256(" ".join(self.terms.split()).encode()).hexdigest()

    @property
    def organizer_names(self) -> str:
        """Who runs it, for anyone to read. A user name that may be an address is left out."""
        if self.organized_by:
            return self.organized_by
        named = self.organizers.exclude(username__contains="@").order_by("pk")
        return ", ".join(named.values_list("username", flat=True))

    @property
    def contact_url(self) -> str:
        return self.contact if _is_link(self.contact) else f"mailto:{quote(self.contact, safe='@')}"

    def lock(self) -> None:
        """One change to the task's teams, organizers or baselines at a time, until the transaction ends."""
        Task.objects.select_for_update(no_key=True).get(pk=self.pk)

    def addresses(self) -> list[str]:
        """The email addresses of its organizers or, if it has none, of the administrators."""
        organizers = self.organizers.all() or User.objects.filter(is_superuser=True, is_active=True)
        return [each.email for each in organizers]

    def log(self, actor: User | None, text: str, about: User | None = None) -> None:
        """Add to the audit log. A person goes in `about`, never in `text`, so that deletion reaches them."""
        self.audit_log.create(actor=actor, text=text, about=about, automatic=actor is None)


class LoadedDemo(models.Model):
    """A demo task that this site has had. The row outlives the task, so that a deleted demo stays away."""

    slug = models.SlugField(unique=True)

    def __str__(self) -> str:
        return self.slug


class Track(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="tracks")
    slug = models.SlugField()
    name = models.CharField(max_length=60, validators=[one_line])
    description = models.CharField(max_length=240, blank=True, validators=[one_line])

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["task", "slug"], name="one_track_per_slug")]

    def __str__(self) -> str:
        return self.name


class Announcement(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="announcements")
    title = models.CharField(max_length=120, validators=[one_line])
    text = models.TextField(help_text="Markdown.")
    created_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(null=True, blank=True)
    mailed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title


class AuditEntry(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="audit_log")
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    automatic = models.BooleanField(default=False)
    text = models.TextField()
    about = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.text
