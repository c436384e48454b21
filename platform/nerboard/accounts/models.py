from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class User(AbstractUser):
    may_create_tasks = models.BooleanField(default=False)

    @property
    def can_create_tasks(self) -> bool:
        return self.may_create_tasks or self.is_superuser


class ApiToken(models.Model):
    """Only the token's hash is kept. Revoking it deletes the row."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class LegalPage(models.Model):
    class Kind(models.TextChoices):
        PRIVACY = "privacy", "Privacy"
        LEGAL = "legal", "Legal notice"
        CONTACT = "contact", "Contact the administrator"

    kind = models.CharField(max_length=10, choices=Kind, unique=True)
    text = models.TextField(help_text="Markdown.")

    def __str__(self) -> str:
        return self.get_kind_display()
