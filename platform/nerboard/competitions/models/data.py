import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from django.db import models
from django.urls import reverse
from django.utils import timezone

import nerscore
from nerboard import memory, storage
from nerboard.competitions.models.caches import SizedCache
from nerboard.competitions.models.phases import Phase
from nerboard.competitions.models.subtasks import Subtask, WithScheme
from nerboard.competitions.models.tasks import Task

if TYPE_CHECKING:
    from nerboard.competitions.models.evaluations import Evaluation

log = logging.getLogger(__name__)

# Tokens or, of raw text, characters.
MOST_POSITIONS_KEPT, MOST_POSITIONS_WHEN_IDLE = 4_000_000, 400_000
MOST_BYTES_KEPT = 40_000_000
MOST_FORMATS_KEPT = 1000

corpora = SizedCache[nerscore.Corpus](lambda corpus: corpus.text.size, MOST_POSITIONS_KEPT)
_texts = SizedCache[nerscore.Corpus](lambda corpus: corpus.text.size, MOST_POSITIONS_KEPT)
memory.shrinkers += [partial(each.shrink_to, MOST_POSITIONS_WHEN_IDLE) for each in (corpora, _texts)]
# Every team asks for them in the minute that a phase opens.
_text_files = SizedCache[bytes](len, MOST_BYTES_KEPT)


def load_corpus(name: str) -> nerscore.Corpus:
    return nerscore.Corpus.from_bytes(storage.load(name))


def cached_corpus(name: str) -> nerscore.Corpus:
    return corpora.get(name, lambda: load_corpus(name))


def load_or_rebuild(
    name: str, load: Callable[[str], nerscore.Corpus], rebuild: Callable[[], nerscore.Corpus | None]
) -> nerscore.Corpus:
    """Stored arrays, made again from their upload if they fail their checksum or are lost.

    `rebuild` gives None if the installed scorer no longer reads the upload as the arrays had it.
    """
    try:
        return load(name)
    except (storage.DamagedFile, ValueError):
        log.warning("the arrays in %s are damaged, and are read again from the upload", name)
    try:
        corpus = rebuild()
    except nerscore.Refusal:
        corpus = None
    if corpus is None:
        raise storage.DamagedFile(name)
    storage.repair(name, corpus.to_bytes())
    return load(name)


class TextFormat(NamedTuple):
    """What kind of file the text to label is."""

    name: str
    ending: str
    is_raw: bool


_text_formats = SizedCache[TextFormat](lambda _: 1, MOST_FORMATS_KEPT)


def _text_format(gold: nerscore.Corpus, columns: tuple[int, ...]) -> TextFormat:
    ending = nerscore.text_file_ending(gold, columns)
    # Teams' scripts know a text of plain columns as .txt.
    return TextFormat(gold.text.format, ".txt" if ending == ".conll" else ending, gold.text.is_raw)


def _text(gold: nerscore.Corpus, text_file: Callable[[], bytes]) -> nerscore.Corpus:
    if gold.text.tokens is None:  # raw text, or the tags alone that release 0.1.0 took
        return gold.without_labels()
    with suppress(nerscore.Refusal):
        text = nerscore.read_text(text_file(), scheme=gold.scheme)
        if text.tokens() == gold.tokens() and np.array_equal(text.sentence_starts, gold.sentence_starts):
            return text
    # The file cannot hold some token as it is. Runs must align with the gold's own tokens, so no lines here.
    return nerscore.Corpus.unlabelled(replace(gold.text, lines=None, columns=()).compact(), gold.scheme)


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

    def content(self) -> bytes:
        """The file's bytes. Raises `storage.DamagedFile` unless they are those that were uploaded."""
        return storage.load(self.file, self.sha256)


class Reading(models.Model):
    """What one scorer version made of a labelled file."""

    scorer_version = models.CharField(max_length=20)
    arrays = storage.StoredName(blank=True, help_text="Empty if the file holds no labelled text.")
    statistics = models.JSONField(default=dict)
    warnings = models.JSONField(default=list)

    class Meta:
        abstract = True

    def corpus(self) -> nerscore.Corpus:
        return load_or_rebuild(self.arrays, cached_corpus, self._rebuild)

    @property
    def counts(self) -> str:
        sentences = nerscore.counted(self.statistics["sentences"], "sentence")
        return f"{sentences}, {self.tokens_and_entities('token')}"

    def tokens_and_entities(self, unit: str) -> str:
        """Both counts in words. `unit` is what to call a token."""
        tokens = nerscore.counted(self.statistics["tokens"], unit)
        return f"{tokens}, {nerscore.counted(self.statistics['entities'], 'entity', 'entities')}"

    def read_upload(self) -> nerscore.Corpus:
        """The upload as the installed scorer reads it."""
        raise NotImplementedError

    def _rebuild(self) -> nerscore.Corpus | None:
        corpus = self.read_upload()
        found = nerscore.statistics(corpus).to_json()
        is_same = all(found[key] == self.statistics[key] for key in ("sentences", "tokens", "classes"))
        return corpus if is_same else None


class TaskFile(Upload, Reading, WithScheme):
    """An organizer's file, with its newest reading and the scheme that it is read under."""

    problems = models.JSONField(default=list, help_text="Why the scorer kept an earlier version's reading.")

    if TYPE_CHECKING:
        task: Task
        subtask: Subtask

    class Meta:
        abstract = True

    @property
    def text_key(self) -> tuple[object, ...]:
        """Equal for files that were read alike, as the copies of a gold in several phases were."""
        return self.sha256, self.encoding, self.scorer_version, self.scheme

    @property
    def download_name(self) -> str:
        """Its file's name, made to tell the subtask: each may have a "train.tsv"."""
        slug, name = self.subtask.slug, self.file_name
        return f"{slug}-{name}" if self.task.has_subtasks and not name.startswith(slug) else name

    def read_upload(self) -> nerscore.Corpus:
        return nerscore.read_gold(
            self.content(), scheme=self.scheme, encoding=self.encoding or None, name=self.file_name
        )


class GoldQuerySet(models.QuerySet["Gold"]):
    def in_use(self) -> "GoldQuerySet":
        """Those that a board shows or is moving to."""
        return self.filter(models.Q(shown_in__isnull=False) | models.Q(coming_in__isnull=False))

    def applied(self) -> "GoldQuerySet":
        """Those that a board shows, has shown or is moving to."""
        return self.filter(models.Q(shown_since__isnull=False) | models.Q(coming_in__isnull=False))

    def first_previews(self) -> "GoldQuerySet":
        """Those that wait to become the first gold of their subtask and phase."""
        return self.filter(phase__evaluations__subtask=models.F("subtask"), phase__evaluations__gold=None)


class Gold(TaskFile):
    """One version of a subtask's gold in a phase. It is a preview until an organizer applies it."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="golds")
    subtask = models.ForeignKey(Subtask, models.CASCADE, related_name="golds")
    version = models.PositiveIntegerField()
    note = models.CharField(max_length=240, blank=True)
    text_columns = models.JSONField(default=list, help_text="Further columns of the unlabelled test file.")
    same_text = models.ManyToManyField("self")
    needs_check = models.BooleanField(default=False, help_text="The leak guard has to compare it again.")
    shown_since = models.DateTimeField(null=True)
    released_at = models.DateTimeField(null=True)
    is_reminded = models.BooleanField(default=False, help_text="Organizers were told that it still waits.")

    objects = GoldQuerySet.as_manager()

    class Meta:
        ordering = ["version"]
        constraints = [
            models.UniqueConstraint(fields=["phase", "subtask", "version"], name="one_gold_per_number")
        ]

    def __str__(self) -> str:
        return f"gold version {self.version}"

    def get_absolute_url(self) -> str:
        return (
            reverse("gold-version", args=[self.task.slug, self.phase.slug, self.version]) + self.subtask.query
        )

    @property
    def title(self) -> str:
        return f"{self} of {self.subtask.qualify(self.phase)}"

    @property
    def evaluation(self) -> "Evaluation":
        return self.phase.evaluation_of(self.subtask_id)

    @property
    def task(self) -> Task:  # type: ignore[override]
        return self.phase.task

    def reading_by(self, scorer_version: str) -> Reading:
        """The reading that this scorer version's scores were made on."""
        if scorer_version == self.scorer_version:
            return self
        return self.earlier_readings.filter(scorer_version=scorer_version).first() or self

    def text_file(self) -> bytes:
        """The file that teams download and label."""
        columns = tuple(self.text_columns)
        return _text_files.get((self.arrays, *columns), lambda: nerscore.write_text(self.corpus(), columns))

    @property
    def text_format(self) -> TextFormat:
        columns = tuple(self.text_columns)
        return _text_formats.get((self.arrays, *columns), lambda: _text_format(self.corpus(), columns))

    def text(self) -> nerscore.Corpus:
        """`text_file` as a corpus: its lines and columns are the teams', and it has no labels."""
        return _texts.get((self.arrays, *self.text_columns), lambda: _text(self.corpus(), self.text_file))

    def stored_names(self) -> list[str]:
        return [self.file, self.arrays, *self.earlier_readings.values_list("arrays", flat=True)]


class EarlierReading(Reading):
    """A gold as an earlier scorer version read it. That version's scores and revisions rest on it."""

    gold = models.ForeignKey(Gold, models.CASCADE, related_name="earlier_readings")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["gold", "scorer_version"], name="one_reading_per_scorer_version")
        ]

    def __str__(self) -> str:
        return f"{self.gold} as scorer {self.scorer_version} read it"

    def read_upload(self) -> nerscore.Corpus:
        return self.gold.read_upload()


class Dataset(TaskFile):
    """A file that teams download."""

    class Kind(models.TextChoices):
        TRAIN = "train", "Training data"
        DEV = "dev", "Development data"
        GAZETTEER = "gazetteer", "Gazetteer"
        OTHER = "other", "Other file"

    LABELLED = (Kind.TRAIN, Kind.DEV)

    task = models.ForeignKey(Task, models.CASCADE, related_name="datasets")
    subtask = models.ForeignKey(Subtask, models.CASCADE, related_name="datasets")
    kind = models.CharField(max_length=10, choices=Kind)
    unchecked = models.BooleanField(
        default=False, help_text="Held back, since it may hide gold, as in a zip."
    )

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.file_name

    def get_absolute_url(self) -> str:
        return reverse("manage-data", args=[self.task.slug]) + self.subtask.query

    @property
    def title(self) -> str:
        return self.subtask.qualify(f"{self.get_kind_display().lower()} {self}")


class GoldLeakQuerySet(models.QuerySet["GoldLeak"]):
    def for_display(self) -> "GoldLeakQuerySet":
        """With all that their messages name, in a fixed number of queries."""
        return self.select_related("dataset", "gold__phase", "gold__subtask").prefetch_related(
            "gold__subtask__task__subtasks"
        )

    def holding_back(self) -> "GoldLeakQuerySet":
        """Those that keep their download from teams while the gold is hidden."""
        return self.filter(is_substantial=True, waived=False)


class GoldLeak(models.Model):
    """A download holds a share of a gold's text or, if it is a list, of its names."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="leaks")
    gold = models.ForeignKey(Gold, models.CASCADE, related_name="leaks")
    share = models.FloatField()
    of_names = models.BooleanField(default=False)
    is_substantial = models.BooleanField()
    waived = models.BooleanField(default=False)

    objects = GoldLeakQuerySet.as_manager()

    def __str__(self) -> str:
        part = "names in" if self.of_names else "text of"
        place = self.gold.subtask.qualify(self.gold.phase)
        return f"{self.dataset} holds {self.share:.0%} of the {part} the hidden gold of {place}"
