"""Fields for times in a phase's zone."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils import timezone


class ZonedTime(forms.DateTimeField):
    """A wall-clock time in the zone that its form sets."""

    widget = forms.DateTimeInput({"type": "datetime-local", "class": "short"}, format="%Y-%m-%dT%H:%M")
    zone = ZoneInfo("UTC")

    def prepare_value(self, value: Any) -> Any:
        with timezone.override(self.zone):
            return super().prepare_value(value)

    def to_python(self, value: Any) -> datetime | None:
        with timezone.override(self.zone):
            moment = super().to_python(value)
        if moment and not 2000 <= moment.year <= 2200:
            raise forms.ValidationError("Check the year.")
        return moment


class Deadline(ZonedTime):
    """Teams read "23:59" as that whole minute."""

    def to_python(self, value: Any) -> datetime | None:
        moment = super().to_python(value)
        return moment and moment.replace(second=59)


def use_zone(form: forms.BaseForm, zone: ZoneInfo) -> None:
    for field in form.fields.values():
        if isinstance(field, ZonedTime):
            # A hidden initial would be read in the new zone, and so hide a change of zone.
            field.zone, field.show_hidden_initial = zone, False
