"""How forms are bound and drawn."""

from typing import Any, TypeVar

from django import forms
from django.conf import settings
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest

import nerscore

Form = TypeVar("Form", bound=forms.BaseForm)


def bound(form_class: type[Form], request: HttpRequest, **arguments: Any) -> Form:
    """The form, filled in if the request posts it."""
    if request.method == "POST":
        return form_class(request.POST, request.FILES, **arguments)
    return form_class(**arguments)


def refusal_as_error(refusal: nerscore.Refusal) -> forms.ValidationError:
    return forms.ValidationError([str(problem) for problem in refusal.problems])


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class DropZone(forms.FileInput):
    template_name = "forms/drop_zone.html"

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        return super().get_context(name, value, attrs) | {"limit_mb": settings.UPLOAD_LIMIT_MB}


class DescribedChoices(forms.RadioSelect):
    """Radio buttons as cards. A label's second line explains the choice."""

    option_template_name = "forms/described_choice.html"

    def create_option(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(*args, **kwargs)
        option["label"], _, option["description"] = str(option["label"]).partition("\n")
        return option


class DescribedTicks(DescribedChoices, forms.CheckboxSelectMultiple):
    """The same as checkboxes."""


class LinesField(forms.CharField):
    """A list of short texts, typed one per line."""

    widget = forms.Textarea(attrs={"rows": 6})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return _lines_of(super().clean(value))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return (initial or []) != _lines_of(data or "")


def _lines_of(text: str) -> list[str]:
    lines = (" ".join(line.split()) for line in text.splitlines())
    return list(dict.fromkeys(filter(None, lines)))
