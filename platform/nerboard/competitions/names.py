"""Names that have to tell a task's teams, phases, subtasks or tracks apart."""

from typing import Any
from unicodedata import normalize

from django import forms
from django.db.models import QuerySet


def is_same_name(one: str, other: str) -> bool:
    """Whether a reader would confuse the two: case, spacing and the encoding of accents do not count."""
    return normalize("NFKC", one).casefold().split() == normalize("NFKC", other).casefold().split()


def validate_name(form: forms.ModelForm[Any], siblings: QuerySet[Any]) -> str:
    """The form's name, unless it is new and a sibling has it. Stored twins can so still be edited."""
    name: str = form.cleaned_data["name"]
    taken = siblings.exclude(pk=form.instance.pk).values_list("name", flat=True)
    is_new = form.instance.pk is None or name != form.instance.name
    if is_new and any(is_same_name(name, each) for each in taken):
        raise forms.ValidationError(f"Another {form.instance._meta.verbose_name} of this task has that name.")
    return name
