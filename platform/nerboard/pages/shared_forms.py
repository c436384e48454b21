"""Forms for things that several people edit, such as a task's settings or a team's system description."""

import hashlib
from datetime import datetime
from typing import Any, TypeVar

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from django.db.models import Model
from django.http import QueryDict
from django.utils.functional import cached_property
from django.utils.text import normalize_newlines

Edited = TypeVar("Edited", bound=Model)

CHANGED_MEANWHILE = (
    "Someone else saved this form after you opened it, so nothing was saved yet. "
    "What you typed is kept, and their changes are marked below. Check them, then save again."
)
THEIRS_FILLED_IN = "Someone else changed this. It now shows their version."
BOTH_CHANGED = "Someone else changed this too. Saving again replaces their version, which is:\n{}"


class SharedForm(forms.ModelForm[Edited]):
    """Saving an old tab must not undo what another person has saved since, such as a switch to blind.

    The page carries a digest of each value that it showed. If the stored values differ by now, the form comes
    back with both people's changes and with new digests, so that the next save goes through.
    """

    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["seen"].initial = self._digests  # called later, once a subclass has settled its fields

    @property
    def stored_fields(self) -> list[str]:
        return [name for name in self._meta.fields or [] if name in self.fields]

    @cached_property
    def changed_data(self) -> list[str]:
        """Without the texts that differ only in their line ends, which a browser changes by itself."""
        texts = [name for name in self.stored_fields if self[name].widget_type == "textarea"]
        same = [name for name in texts if _as_texts(self[name].data) == self._stored(name)]
        return [name for name in super().changed_data if name not in same]

    def full_clean(self) -> None:
        notes = self._merge() if self.instance.pk and self.data.get("seen") else {}
        super().full_clean()
        for name, note in notes.items():
            self.add_error(name, note)

    def _merge(self) -> dict[str, str]:
        """A note for each field that another person has changed. Fills in those that this one left alone."""
        seen, notes = self.data["seen"].split(), {}
        assert isinstance(self.data, QueryDict)
        merged = self.data.copy()
        for name in self.stored_fields:
            stored, typed = self._stored(name), _as_texts(self[name].data)
            if typed == stored or _digest(name, stored) in seen:
                continue
            if _digest(name, typed) in seen:
                merged.setlist(name, stored)
                notes[name] = THEIRS_FILLED_IN
            elif self.fields[name].has_changed(self[name].initial, self[name].data):  # "71.50" is 71.5
                notes[name] = BOTH_CHANGED.format(", ".join(stored) or "(empty)")
        merged["seen"] = self._digests()
        self.data = merged
        return {NON_FIELD_ERRORS: CHANGED_MEANWHILE, **notes} if notes else {}

    def _stored(self, name: str) -> list[str]:
        field = self.fields[name]
        value = field.prepare_value(self[name].initial)
        return _as_texts(field.widget.format_value(value) if isinstance(value, datetime) else value)

    def _digests(self) -> str:
        return " ".join(_digest(name, self._stored(name)) for name in self.stored_fields)


def _as_texts(value: Any) -> list[str]:
    """A field's value as a browser posts it, the same whether it was stored or typed."""
    values = value if isinstance(value, list) else [value]
    texts = (normalize_newlines(each).strip() for each in values if each is not None and each is not False)
    return sorted(filter(None, texts))


def _digest(name: str, texts: list[str]) -> str:
    return hashlib.sha256(repr((name, texts)).encode()).hexdigest()[:16]
