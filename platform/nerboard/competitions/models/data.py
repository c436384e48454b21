import hashlib
from functools import lru_cache

from django.db import models
from django.utils import timezone

import nerscore
from nerboard import storage
from nerboard.competitions.models.phases import Phase
from nerboard.competitions.models.tasks import Task


@lru_cache(maxsize=8)
def stored_corpus(name: str) -> nerscore.Corpus:
    """Stored files never change, so a process may keep the few that it uses."""
    return nerscore.Corpus.from_bytes(storage.load(name))


@lru_cache(maxsize=8)
def stored_text(name: str) -> nerscore.Corpus:
    return stored_corpus(name).without_labels()


@lru_cache(maxsize=64)
def _text_digest(name: str) -> bytes:
    return hashlib.sha256(stored_text(name).to_bytes()).digest()


class Upload(models.Model):
    """A file as it was uploaded."""

    file = storage.StoredName()
    file_name = models.CharField(max_length=255, blank=True)
    encoding = models.CharField(max_length=40, blank=True)
    sha256 = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField()
    received_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class Gold(Upload):
    """One version of a phase's gold. It is a preview until an organizer applies it."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="golds")
    version = models.PositiveIntegerField()
    note = models.CharField(max_length=240, blank=True)
    arrays = storage.StoredName()
    statistics = models.JSONField()
    warnings = models.JSONField(default=list)
    text_columns = models.JSONField(default=list, help_text="Further columns of the unlabelled test file.")
    same_text = models.ManyToManyField("self")
    shown_since = models.DateTimeField(null=True)
    released_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["version"]
        constraints = [models.UniqueConstraint(fields=["phase", "version"], name="one_gold_per_version")]

    def __str__(self) -> str:
        return f"gold version {self.version}"

    def text(self) -> nerscore.Corpus:
        """The corpus without its labels."""
        return stored_text(self.arrays)

    def has_text_of(self, other: "Gold") -> bool:
        return _text_digest(self.arrays) == _text_digest(other.arrays)

    def corpus(self) -> nerscore.Corpus:
        return stored_corpus(self.arrays)


class Dataset(Upload):
    """A file that teams download."""

    class Kind(models.TextChoices):
        TRAIN = "train", "Training data"
        DEV = "dev", "Development data"
        GAZETTEER = "gazetteer", "Gazetteer"
        OTHER = "other", "Other file"

    LABELLED = (Kind.TRAIN, Kind.DEV)

    task = models.ForeignKey(Task, models.CASCADE, related_name="datasets")
    kind = models.CharField(max_length=10, choices=Kind)
    arrays = storage.StoredName(blank=True, help_text="Empty if the file holds no labelled text.")
    statistics = models.JSONField(null=True)
    unchecked = models.BooleanField(
        default=False, help_text="Held back, since it may hide gold, as in a zip."
    )

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.file_name

    def corpus(self) -> nerscore.Corpus:
        return stored_corpus(self.arrays)


class Overlap(models.Model):
    """A download holds sentences of a gold. While that is hidden, teams get the download only if `waived`."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="overlaps")
    gold = models.ForeignKey(Gold, models.CASCADE, related_name="overlaps")
    sentences = models.PositiveIntegerField()
    waived = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.dataset} shares {self.sentences} sentences with {self.gold}"
