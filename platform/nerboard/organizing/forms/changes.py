from datetime import datetime
from typing import Any

from django import forms

from nerboard.pages.zones import format_moment

LONGEST_QUOTE = 60


def save_changes(form: forms.ModelForm[Any]) -> str:
    """Save only the form's own fields, which jobs never write, and describe the changes for the audit log."""
    changed = [name for name in form.changed_data if name in (form._meta.fields or [])]
    columns = {field.name for field in form.instance._meta.fields}
    form.save(commit=False).save(update_fields=columns.intersection(changed))
    return "; ".join(_described(name, form.cleaned_data[name]) for name in changed)


def _described(name: str, value: object) -> str:
    text = (
        format_moment(value) if isinstance(value, datetime) else "none" if value in (None, "") else str(value)
    )
    label = name.replace("_", " ")
    return label if len(text) > LONGEST_QUOTE or "\n" in text else f"{label} to {text}"
