import hashlib
from datetime import datetime
from typing import Any

from django import forms

from nerboard.pages.zones import written

LONGEST_QUOTE = 60


def refuse_if_stale(form: forms.ModelForm[Any]) -> None:
    """Saving an old tab must not undo what a co-organizer has set since, such as a switch to blind."""
    shown = hashlib.sha256(repr(sorted(form.initial.items())).encode()).hexdigest()

    def require_unchanged(seen: str) -> None:
        if seen != shown:
            raise forms.ValidationError(
                "Someone changed these settings since you opened the page. Reload it."
            )

    if form.instance.pk:
        form.fields["seen"] = forms.CharField(
            required=False, initial=shown, widget=forms.HiddenInput, validators=[require_unchanged]
        )


def save_changes(form: forms.ModelForm[Any]) -> str:
    """Save only the form's own fields, which jobs never write, and describe the changes for the audit log."""
    changed = [name for name in form.changed_data if name in (form._meta.fields or [])]
    form.save(commit=False).save(update_fields=changed)
    return "; ".join(_described(name, form.cleaned_data[name]) for name in changed)


def _described(name: str, value: object) -> str:
    text = written(value) if isinstance(value, datetime) else "none" if value in (None, "") else str(value)
    label = name.replace("_", " ")
    return label if len(text) > LONGEST_QUOTE or "\n" in text else f"{label} to {text}"
