"""Fields for times in a phase's zone."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils import timezone


class ZonedTime(forms.DateTimeField):
    """A wall-clock time in the zone that its form sets. Left as it is shown, it stays the same moment."""

    widget = forms.DateTimeInput({"type": "datetime-local", "class": "short"}, format="%Y-%m-%dT%H:%M")
    shown_zone = typed_zone = ZoneInfo("UTC")
    stored: datetime | None = None

    def prepare_value(self, value: Any) -> Any:
        with timezone.override(self.shown_zone):
            return super().prepare_value(value)

    def to_python(self, value: Any) -> datetime | None:
        if self.stored and value == self.widget.format_value(self.prepare_value(self.stored)):
            return self.stored
        return self.parse(value)

    def parse(self, value: Any) -> datetime | None:
        with timezone.override(self.typed_zone):
            moment = super().to_python(value)
        if moment and not 2000 <= moment.year <= 2200:
            raise forms.ValidationError("Check the year.")
        return moment


class Deadline(ZonedTime):
    """Teams read "23:59" as that whole minute."""

    def parse(self, value: Any) -> datetime | None:
        moment = super().parse(value)
        return moment and moment.replace(second=59)


def use_zone(form: forms.BaseForm, zone: ZoneInfo, new_zone: ZoneInfo | None = None) -> None:
    """Show the form's times in `zone`. Those that the user edits are read in `new_zone`, if there is one."""
    for name, field in form.fields.items():
        if isinstance(field, ZonedTime):
            field.shown_zone, field.typed_zone, field.stored = zone, new_zone or zone, form[name].initial
            field.show_hidden_initial = False  # it would be read in the new zone
