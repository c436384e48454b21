from dataclasses import replace
from functools import lru_cache
from typing import Any

from django.db import models

import nerscore
from nerboard.competitions.models.tasks import Task, one_line

MOST_SUBTASKS = 100


@lru_cache(maxsize=4 * MOST_SUBTASKS)
def _load_scheme(name: str, classes: tuple[str, ...], file: str) -> nerscore.Scheme:
    if file:
        return replace(nerscore.read_scheme(file.encode()), name=name)
    return nerscore.SCHEMES[name].with_classes(classes) if classes else nerscore.SCHEMES[name]


def _dump_scheme(scheme: nerscore.Scheme) -> dict[str, Any]:
    """A built-in scheme by name, so that it follows the installed scorer. Any other as its file."""
    preset = nerscore.SCHEMES.get(scheme.name)
    if scheme == preset:
        return {"name": scheme.name}
    if preset and scheme == replace(preset, classes=scheme.classes, other_classes="refuse"):
        return {"name": scheme.name, "classes": list(scheme.classes)}
    return {"name": scheme.name, "file": nerscore.write_scheme(scheme).decode()}


class WithScheme(models.Model):
    scheme_definition = models.JSONField(help_text="Read and set it through `scheme`.")

    class Meta:
        abstract = True

    @property
    def scheme(self) -> nerscore.Scheme:
        stored = self.scheme_definition
        return _load_scheme(stored["name"], tuple(stored.get("classes", ())), stored.get("file", ""))

    @scheme.setter
    def scheme(self, scheme: nerscore.Scheme) -> None:
        self.scheme_definition = _dump_scheme(scheme)


class Subtask(WithScheme):
    """One test set of a task, such as a language or a domain. New files are read under its scheme.

    A gold keeps the scheme that it was read under, so another scheme reaches a board as a new gold version.
    """

    task = models.ForeignKey(Task, models.CASCADE, related_name="subtasks")
    slug = models.SlugField("short name", default="main")
    name = models.CharField(max_length=60, default="Main", validators=[one_line])
    ranking_metric = models.CharField(max_length=40)
    language = models.CharField(max_length=10, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["task", "slug"], name="one_subtask_per_slug")]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def under(cls, scheme: nerscore.Scheme, **fields: Any) -> "Subtask":
        """An unsaved one with this scheme."""
        return cls(scheme_definition=_dump_scheme(scheme), **fields)

    @property
    def query(self) -> str:
        """The query string that chooses it on a page. A task with one subtask needs none."""
        return f"?subtask={self.slug}" if self.task.has_subtasks else ""

    @property
    def parameter(self) -> str:
        """`query`, to append to a query string."""
        return self.query.replace("?", "&")

    def qualify(self, text: object) -> str:
        """The text, followed by the subtask's name if the task has several."""
        return f"{text} ({self})" if self.task.has_subtasks else str(text)

    def stem(self, *slugs: str) -> str:
        """The start of a file's name: the task's slug, the subtask's if there are several, and these."""
        return "-".join([self.task.slug, *([self.slug] if self.task.has_subtasks else []), *slugs])


class Overall(models.Model):
    """A board over the counting runs of several subtasks, in each phase and track."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="overalls")
    slug = models.SlugField("short name")
    name = models.CharField(max_length=60, validators=[one_line])
    subtasks = models.ManyToManyField(Subtask, related_name="overalls")
    points = models.JSONField(default=list, blank=True, help_text="What each rank earns. Empty for the mean.")

    class Meta:
        verbose_name = "overall board"
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["task", "slug"], name="one_overall_per_slug")]

    def __str__(self) -> str:
        return self.name
