from collections.abc import Iterator
from contextlib import contextmanager

from django import forms

import nerscore
from nerboard.competitions.forms import UploadForm
from nerboard.competitions.models import Dataset
from nerboard.competitions.models.tasks import one_line
from nerboard.competitions.uploads import Incoming
from nerboard.pages.forms import refusal_as_error
from nerboard.training.baselines import recode_gazetteer


@contextmanager
def problems_on(form: UploadForm) -> Iterator[None]:
    """Show a refused file's problems under the form's file field."""
    try:
        yield
    except nerscore.Refusal as refusal:
        form.add_error("file", refusal_as_error(refusal))


class GoldForm(UploadForm):
    note = forms.CharField(
        label="What was corrected",
        help_text="Everyone who sees the board will see this, so quote no labels.",
        required=False,
        max_length=240,
        validators=[one_line],
    )

    field_order = ["file", "note", "encoding"]


class DatasetForm(UploadForm):
    kind = forms.ChoiceField(
        choices=[("", "Choose…"), *Dataset.Kind.choices],
        help_text="New training or development data replaces the old. A gazetteer has one name per line.",
    )

    field_order = ["file", "kind", "encoding"]

    def incoming(self) -> Incoming:
        file = super().incoming()
        return recode_gazetteer(file) if self.cleaned_data["kind"] == Dataset.Kind.GAZETTEER else file
